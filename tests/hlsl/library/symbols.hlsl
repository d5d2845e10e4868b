// Exported and imported functions have DXC's symbols and signatures.
// RUN: dxkiln -T lib_6_6 %s -Fo %t.dxil
// RUN: dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=hidden
// RUN: %if dxv %{ dxv %t.dxil %}

struct S {
  float2x3 m;
  bool2 b;
};
// CHECK-DAG: %class.matrix.float.2.3 = type { [2 x <3 x float>] }
// CHECK-DAG: %struct.S = type { %class.matrix.float.2.3, <2 x i32> }

// CHECK-DAG: define float @"\01?scalars@@YAMH_NAIA_N@Z"(i32{{[^,]*}}, i1{{[^,]*}}, i32*
export float scalars(int a, bool b, out bool c) {
  c = !b;
  return a;
}

// CHECK-DAG: define %class.matrix.float.2.3 @"\01?matrices@@YA?AV?$matrix@M$01$02@@V1@AIAV1@@Z"(%class.matrix.float.2.3{{[^,*]*}}, %class.matrix.float.2.3*
export float2x3 matrices(float2x3 a, inout float2x3 b) { return b += a; }

// CHECK-DAG: define void @"\01?structs@N@@YA?AUS@@U2@U2@0@Z"(%struct.S* sret
namespace N {
export S structs(S a, inout S b, S c) {
  b = c;
  return a;
}
}

// CHECK-DAG: define i32 @"\01?arrays@@YA?BHY01$$CAIY01$$CBM@Z"([2 x i32]*{{[^,]*}}, [2 x float]*
export const int arrays(out uint a[2], const float b[2]) {
  a[0] = a[1] = 1;
  return b[1];
}

// CHECK-DAG: declare <3 x float> @"\01?imported@@YA?AV?$vector@M$02@@Y111M@Z"([2 x [2 x float]]*
float3 imported(float a[2][2]);
float hidden(float x) {
  float a[2][2] = {x, 1, 2, 3};
  return imported(a).y;
}
export float caller(float x) { return hidden(x); }
