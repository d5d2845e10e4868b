// Arrays of arrays, of structs and of vectors, with indices that are known only at run time.
// RUN: %{values}
#include "values.hlsli"

struct Node {
  int2 links[2];
  float weight;
  bool seen;
};
typedef int Row[3];
static const float2 Corners[] = {float2(0, 1), {2, 3}, 4, 5};
static const Node Nodes[2] = {{1, 2, 3, 4, 0.5, true}, {5, 6, 7, 8, 1.5, false}};

Row counted(int from) {
  Row row = {from, from + 1, from + 2};
  return row;
}
void negate(inout Row row) {
  for (int i = 0; i < I(3); ++i)
    row[i] = -row[i];
}

[numthreads(1, 1, 1)]
void main() {
  int grid[2][3];
  for (int i = 0; i < I(6); ++i)
    grid[i / 3][i % 3] = i * i;
  show(grid[U(1)][U(1)]); // is 16
  negate(grid[U(1)]);
  show(int3(grid[1])); // is -9 -16 -25
  grid[U(0)] = counted(I(7));
  show(int3(grid[0])); // is 7 8 9
  show(counted(I(3))[U(2)]); // is 5

  show(Corners[U(2)]); // is 4.0 5.0
  show(Corners[U(1)][U(1)]); // is 3.0
  show(Corners[F(1.9)].x); // is 2.0
  show(Corners[B(true)].y); // is 3.0
  show(Nodes[U(1)].links[U(0)].yx); // is 6 5
  show(Nodes[U(0)].seen); // is true
  Node picked = Nodes[U(1)];
  show(picked.links[U(1)][U(0)]); // is 7

  Node nodes[2] = Nodes;
  nodes[U(1)].links[U(1)][U(0)] = 70;
  nodes[U(0)].links[1].yx = int2(40, 30);
  nodes[U(1)].seen = !nodes[U(1)].seen;
  show(int4(nodes[1].links)); // is 5 6 70 8
  show(int4(nodes[0].links)); // is 1 2 30 40
  show(nodes[1].seen); // is true

  int2x2 turns[2] = {1, 2, 3, 4, 5, 6, 7, 8};
  turns[U(1)][U(0)][U(1)] = 60;
  show(turns[U(1)]._12_21); // is 60 7
  int order[3] = {2, 0, 1};
  show(order[order[order[U(0)]]]); // is 0
  show(sizeof(Corners) / sizeof(Corners[0])); // is 3
}
