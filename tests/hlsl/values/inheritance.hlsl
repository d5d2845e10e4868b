// A derived struct starts with its base, and converts to it.
// RUN: %{values}
#include "values.hlsli"

interface Named {
  int name();
};
struct Shape {
  int2 size;
  int area() { return size.x * size.y; }
  void grow() { ++size; }
};
struct Tile : Shape {
  int area() { return Shape::area() + 500; }
};
class Sprite : Tile, Named {
  int frame;
  int name() { return frame + size.x; }
};

int widerArea(Tile t) {
  t.size.x += 1;
  return t.area();
}
void clear(inout Shape s) { s.size = 0; }
int which(Shape) { return 1; }
int which(Sprite) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  Sprite s = {I(6), 7, 9};
  show(int4(widerArea(s), s.area(), s.Shape::area(), s.name())); // is 549 542 42 15
  for (int i = 0; i < I(2); ++i)
    s.grow();
  Shape sliced = s;
  show(sliced.size); // is 8 9
  clear((Shape)s);
  show((int3)s); // is 0 0 9
  (Shape)s = sliced;
  show((int3)s); // is 8 9 9
  show(int2(which(sliced), which(s))); // is 1 2
}
