// Methods change the object that they are called on, wherever it lives.
// RUN: %{values}
#include "values.hlsli"

struct Counter {
  int value;
  void add(int n) { value += n; }
  int next() {
    this.add(step());
    return value;
  }
  int twice() { return 2 * value; }
  static int step() { return 10; }
  int later(int value);
  Counter copy() { return this; }
  void addTwice(Counter other) {
    add(other.value);
    add(other.value);
  }
};
int Counter::later(int value) { return this.value - value; }

class Stack {
  int items[4];
  uint size;
  void push(int x) { items[size++] = x; }
  int pop() { return items[--size]; }
};

static Counter global;
groupshared Counter inGroup;
RWStructuredBuffer<Counter> inBuffer;
ConstantBuffer<Counter> inConstants;

[numthreads(1, 1, 1)]
void main() {
  Counter c = {I(1)};
  for (int i = 0; i < I(2); ++i)
    show(c.next()); // is 11 21
  show(int3(c.twice(), c.later(1), Counter::step())); // is 42 20 10
  show(c.copy().next()); // is 31
  c.addTwice(c);
  show(c.value); // is 63

  Counter many[2] = {1, 2};
  many[U(1)].add(5);
  global.add(6);
  inGroup.value = 1;
  inGroup.add(7);
  inBuffer[3].add(8);
  show(int4(many[1].value, global.value, inGroup.value, inBuffer[3].value)); // is 7 6 8 11
  show(inConstants.later(I(4))); // is -4

  Stack stack = (Stack)0;
  for (int i = 0; i < I(3); ++i)
    stack.push(i * 2);
  while (stack.size)
    show(stack.pop()); // is 4 2 0
}
