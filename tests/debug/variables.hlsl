// Variables at -Od: their types, values in registers, and arrays in memory.
// RUN: dxkiln -T cs_6_0 -Od -Zi -verify-each %s -Fo %t -Fc - | FileCheck %s
// RUN: dxkiln validate %t
// RUN: %if dxv %{ dxv %t %}
struct Base { bool on; };
struct Item : Base {
  double weight;
  float2 corners[2];
  uint low : 4;
  uint high : 12;
  float area() { return corners[1].x * corners[1].y; }
};
RWBuffer<float> o;
groupshared float totals[8];

[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
  // CHECK: dbg.declare(metadata [3 x float]* {{.*}} var:"row" !DIExpression() func:"main"
  float row[3];
  // CHECK: dbg.declare(metadata [6 x float]* {{.*}} !dx.dbg.varlayout ![[X:[0-9]+]] ; var:"items" !DIExpression(DW_OP_bit_piece, 128, 32)
  // CHECK: dbg.declare(metadata [6 x float]* {{.*}} var:"items" !DIExpression(DW_OP_bit_piece, 160, 32)
  Item items[3];
  for (uint at = 0; at < 3; ++at) {
    row[at] = o[at];
    items[at].corners[i] = o[at + 4];
  }
  // CHECK: dbg.value(metadata float 2.000000e+00, {{.*}} var:"m" !DIExpression(DW_OP_bit_piece, 32, 32)
  float2x2 m = {1, 2, 3, 4};
  // CHECK: [[LOADED:%[0-9]+]] = load float
  // CHECK-NEXT: dbg.value(metadata float [[LOADED]], {{.*}} var:"m" !DIExpression(DW_OP_bit_piece, 64, 32)
  m._21 = row[i];
  // Nothing reads this, so the code does not compute it.
  // CHECK: dbg.value(metadata float undef, {{.*}} var:"unused"
  float unused = sin(m._21);
  totals[i] = m._21;
  GroupMemoryBarrierWithGroupSync();
  // CHECK: fmul {{.*}} line:11 col:38
  o[0] = totals[1] + items[i].area();
}
// CHECK-DAG: ![[X]] = !{i32 128, i32 320, i32 3, i32 64, i32 2}
// CHECK-DAG: !DISubprogram(name: "Item::area"
// CHECK-DAG: !DICompositeType(tag: DW_TAG_structure_type, name: "Item", {{.*}} size: 320, align: 64
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_inheritance
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "weight", {{.*}} size: 64, align: 64, offset: 64
// CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "high", {{.*}} size: 12, align: 32, offset: 260
// CHECK-DAG: !DICompositeType(tag: DW_TAG_class_type, name: "matrix<float, 2, 2>"
// CHECK-DAG: !DIGlobalVariable(name: "totals", {{.*}} variable: [8 x float] addrspace(3)* @totals)
