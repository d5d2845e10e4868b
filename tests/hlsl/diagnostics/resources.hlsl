// Resources, registers and offsets.
// RUN: %{messages}

//---
Texture2D a : register(u0);
//            ^ error: 'Texture2D<float4>' needs a 't' register
Texture2D b : register(q0);
//                     ^ error: 'q0' is not a register, such as t0, or a space, such as space1
cbuffer C : register(t0) { float c : packoffset(x1); }
//          ^ error: this buffer needs a 'b' register
//                                              ^ error: a packoffset is a register and perhaps a component, as in c1.y
float d : packoffset(c0);
//        ^ error: only a variable in a constant buffer has a packoffset
ConstantBuffer<float> e;
//<< error: 'float' cannot be the element of ConstantBuffer: it must be a struct
StructuredBuffer<Texture2D> f;
//<< error: 'Texture2D<float4>' cannot be the element of StructuredBuffer: it holds an object
Buffer<float2x2> g;
//<< error: 'float2x2' cannot be the element of Buffer: it must be a scalar or a vector
Buffer<double3> h;
//<< error: 'double3' cannot be the element of Buffer: it is larger than four 32-bit values
StructuredBuffer i;
//<< error: 'StructuredBuffer' takes one type
Texture2DMS<float, 1, 2> j;
//<< error: 'Texture2DMS' takes a type and a count
static RayQuery<float> k;
//     ^ error: 'RayQuery' takes constant ray flags
static RayQuery<0, 1> l;
//     ^ error: 'RayQuery' takes flags of its own from shader model 6.9 on

//--- -T lib_6_9
static RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> query;
//     ^ error: 'RayQuery' needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS for RAY_FLAG_FORCE_OMM_2_STATE

//--- -T ps_6_0
cbuffer C {
  float3 a : packoffset(c0);
  float b : packoffset(c0.z);
//      ^ error: 'b' overlaps another member of its constant buffer
  float2 c : packoffset(c1.w);
//       ^ error: 'c' would cross a register's boundary at this offset
}
float main() : SV_Target { return a.x + b + c.x; }

//--- -T ps_6_0
Buffer<float> a[2] : register(t0);
Buffer<float> b : register(t1);
//            ^ error: resource 'b' at register 1 overlaps 'a' at register 0 in space 0
float main() : SV_Target { return a[0][0] + b[0]; }

//--- -T ps_6_5
float main() : SV_Target {
  Buffer<float> b = ResourceDescriptorHeap[0];
//                  ^ error: 'ResourceDescriptorHeap' needs shader model 6.6
  return b[0];
}

//---
void f() {
  auto a = ResourceDescriptorHeap[0];
//     ^ error: 'a' needs a resource's type to hold a heap's descriptor
  SamplerState s = ResourceDescriptorHeap[0];
//                                       ^ error: cannot convert 'heap descriptor' to 'SamplerState'
  Buffer<float> b = (0, ResourceDescriptorHeap[0]);
//                    ^ warning: only the last of these values counts; a constructor needs its type [-Wcomma-in-init]
//                    ^ error: a heap's descriptor must be given a resource's type where it is indexed
}

//--- -T ps_6_0
Buffer<float> pair[2];
float main() : SV_Target {
  Buffer<float> own[2] = {pair[1], pair[0]};
  int at = 2;
  float value = own[at][0];
//      ^ error: index 2 is out of the range of 'Buffer<float>[2]'
  return value;
}

//--- -T ps_6_0
struct Material { Buffer<float> layers[2]; };
Material loose;
ConstantBuffer<Material> viewed;
float main(uint at : AT) : SV_Target {
  float sum = loose.layers[at][0];
//      ^ error: an array of resources in a struct or cbuffer needs a constant index
  ConstantBuffer<Material> copy = viewed;
  sum += copy.layers[0][0];
//^ error: a resource inside a ConstantBuffer must be reached through the global variable
  return sum;
}

//--- -T ps_6_0
Buffer<float> first, second;
float main(uint which : WHICH) : SV_Target {
  Buffer<float> chosen = first;
  if (which)
//^ error: a local resource must refer to the same global resource on every path
    chosen = second;
  return chosen[0];
}

//--- -T ps_6_0
Buffer<float> bound : register(t0);
Buffer<float> unbound : register(t1);
//            ^ error: the root signature does not bind all of 'unbound' (t1 in space 0) for this stage
[RootSignature("DescriptorTable(SRV(t0))")] float main() : SV_Target { return bound[0] + unbound[0]; }
