// Matrices in buffers, in both orientations. Word n holds n, so a value shows its own position.
// RUN: %{values}
#include "values.hlsli"

cbuffer Matrices {
  uint2x3 byDefault;
  row_major uint2x3 byRows;
  uint afterRows;
  column_major uint3x2 byColumns[2];
#pragma pack_matrix(row_major)
  uint2x2 byPragma;
#pragma pack_matrix(column_major)
  uint2x2 byLaterPragma;
};
struct Both {
  row_major uint2x3 rows;
  column_major uint2x3 columns;
};
RWStructuredBuffer<Both> both;
StructuredBuffer<uint2x2> plain;
RWByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() {
  show(byDefault[1]); // is 1 5 9
  show(byDefault[U(1)][U(2)]); // is 9
  show(uint4(byRows[U(1)], afterRows)); // is 16 17 18 19
  show(byColumns[U(1)][U(2)]); // is 30 34
  show((uint4)byPragma); // is 36 37 40 41
  show((uint4)byLaterPragma); // is 44 48 45 49

  show(both[U(1)].rows[U(1)]); // is 15 16 17
  show(both[U(1)].columns[U(1)]); // is 19 21 23
  show(both[0].columns[1][U(2)]); // is 11
  show(both[0].columns[U(1)][U(1)]); // is 9
  show(both[0].rows[U(1)][U(1)]); // is 4
  show(both[0].columns._13_21); // is 10 7
  show((uint4)plain[1]); // is 4 6 5 7
  both[0].columns = both[0].rows;
  both[0].columns[U(1)].zx = uint2(50, 30);
  show(both[0].columns[0]); // is 0 1 2
  show(both[0].columns[1]); // is 30 4 50
  bytes.Store(0, both[0]);
  show(bytes.Load4(24)); // is 0 30 1 4
}
