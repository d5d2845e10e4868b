// Enumerations, plain and scoped.
// RUN: %{values}
#include "values.hlsli"

enum Color { Red, Green = 5, Blue, Both = Green | Blue, Below = -2 };
enum class Side : uint { Left = 1, Right = 0x80000000 };
enum { Count = 3 };
struct Light {
  enum Kind { Point, Spot };
  Kind kind;
};

int rank(Color) { return 1; }
int rank(int) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  show(int4(Red, Color::Blue, Both, Below)); // is 0 6 7 -2
  Color c = (Color)I(5);
  show(bool2(c == Green, c < Red)); // is true false
  show((int)(c + 1)); // is 6
  show(int2(rank(c), rank(I(5)))); // is 1 2
  Side side = B(true) ? Side::Right : Side::Left;
  show((uint)side); // is 0x80000000
  show(side != Side::Left); // is true
  switch (side) {
  case Side::Left:
    break;
  case Side::Right:
    show(true); // is true
  }
  int items[Count] = {7, 8, 9};
  Light light = {Light::Spot};
  show(items[light.kind]); // is 8
}
