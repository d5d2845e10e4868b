// A variable that is copied from another keeps its value when the other changes.
// RUN: %{values}
#include "values.hlsli"

struct Box {
  int items[3];
  int2 size;
};
static Box stored = {1, 2, 3, 4, 5};
groupshared int sharedItems[2];
RWStructuredBuffer<Box> boxes;

Box take() { return stored; }
int sumWhileClearing(Box box) {
  boxes[0].items[1] = 0;
  return box.items[0] + box.items[1];
}
int sumWhileClearingShared(int items[2]) {
  sharedItems[1] = 0;
  return items[0] + items[1];
}
int itemOf(Box box, uint at) { return box.items[at]; }

[numthreads(1, 1, 1)]
void main() {
  Box a = stored;
  const Box b = take();
  stored.items[U(1)] = 20;
  stored.size.y = 50;
  show(int4(a.items[U(1)], a.size.y, b.items[U(1)], b.size.y)); // is 2 5 2 5
  show(take().items[U(1)]); // is 20

  Box loaded = boxes[1];
  boxes[1].items[2] = 70;
  show(loaded.items[U(2)]); // is 7
  show(sumWhileClearing(boxes[0])); // is 1

  sharedItems[0] = 1;
  sharedItems[1] = 2;
  int kept[2] = sharedItems;
  sharedItems[0] = 10;
  show(kept[U(0)]); // is 1
  show(sumWhileClearingShared(sharedItems)); // is 12

  for (int i = 0; i < I(3); ++i) {
    const int trip[2] = {i, i * 10};
    Box before = stored;
    stored.items[0] += 100;
    show(trip[U(1)] + itemOf(before, U(0))); // is 1 111 221
  }
  Box pair[2] = {a, b};
  pair[1].items[0] = 8;
  pair[U(0)] = pair[U(1)];
  pair[1].items[0] = 9;
  show(pair[0].items[0]); // is 8
}
