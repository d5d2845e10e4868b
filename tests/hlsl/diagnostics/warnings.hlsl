// Each warning, and the options and pragmas that silence it or make it an error.
// RUN: %{messages}

//---
void f(float4 v, double d, int64_t wide) {
  float3 a = v;
//           ^ warning: 'float4' is cut down to 'float3' [-Wconversion]
  float b = d;
//          ^ warning: converting 'double' to 'float' may lose data [-Wconversion]
  int c = wide;
//        ^ warning: converting 'int64_t' to 'int' may lose data [-Wconversion]
  a = a + v;
//        ^ warning: 'float4' is cut down to 'float3' [-Wconversion]
  a = (float3)v + (float)d;
}

//--- -WX
float4 rows[2];
Texture2D images[2];
float f(bool never) {
  return never ? rows[2].x : images[3].Load(0).x;
//                    ^ warning: index 2 is out of range: there are 2 elements [-Warray-bounds]
//                                  ^ warning: index 3 is out of range: there are 2 elements [-Warray-bounds]
}

//---
Texture2D image < string name = "image"; >;
//              ^ warning: this annotation of the effect framework is ignored [-Weffects-syntax]
sampler old = sampler_state { Filter = LINEAR; };
//          ^ warning: this state block of the effect framework is ignored [-Weffects-syntax]
technique Main { pass First {} }
//<< warning: this technique of the effect framework is ignored [-Weffects-syntax]

//---
#define A 1
//      ^ note: previous definition is here
#define A 2
//      ^ warning: 'A' macro redefined [-Wmacro-redefined]
#warning Mind the gap.
//< warning: Mind the gap. [-W#warnings]
#pragma message("Compiling.")
//      ^ warning: Compiling. [-W#pragma-messages]
#ifdef A extra
//       ^ warning: extra tokens at end of #ifdef directive [-Wextra-tokens]
#endif
/* /* */
// ^ warning: '/*' within block comment [-Wcomment]

//---
const int count = 3;
//        ^ warning: 'count' is a uniform, so its initial value is ignored; a 'static' variable keeps it [-Wignored-initializer]
void unwritten(out int x) {}
//                         ^ warning: the 'out' parameter 'x' can have no value here [-Wparameter-usage]
int f(int n) {
  int whole = 1.5;
//            ^ warning: converting this number to 'int' drops its fraction [-Wliteral-conversion]
  return 1 << n;
//         ^ warning: a literal without a suffix is shifted as 'int'; write 1u or 1ll to choose [-Wambig-lit-shift]
}

//--- -Wno-return-type
int f() {}

//--- -WX
float f(float2 v) { return v; }
//                         ^ error: 'float2' is cut down to 'float' [-Werror,-Wconversion]

//--- -Werror=conversion
float f(float2 v) { return v; }
//                         ^ error: 'float2' is cut down to 'float' [-Werror,-Wconversion]

//--- -WX -Wno-error=conversion
float f(float2 v) { return v; }
//                         ^ warning: 'float2' is cut down to 'float' [-Wconversion]

//--- -WX -Wno-conversion
float f(float2 v) { return v; }

//--- -Wno-everything -Wconversion
technique Main {}
float f(float2 v) { return v; }
//                         ^ warning: 'float2' is cut down to 'float' [-Wconversion]

//--- -no-warnings
float f(float2 v) { return v; }

//---
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
float a(float2 v) { return v; }
#pragma dxc diagnostic push
#pragma dxc diagnostic error "-Wconversion"
float b(float2 v) { return v; }
//                         ^ error: 'float2' is cut down to 'float' [-Werror,-Wconversion]
#pragma dxc diagnostic pop
float c(float2 v) { return v; }
#pragma dxc diagnostic pop
float d(float2 v) { return v; }
//                         ^ warning: 'float2' is cut down to 'float' [-Wconversion]

//--- -T ps_6_0
#pragma warning(disable : 3206)
#pragma unknown to us
float main() : SV_Target { return 0; }
