// Modifiers and types that a variable cannot have.
// RUN: %{messages}

//---
inout int a;
//<< error: a global variable cannot be 'inout'
static uniform int b;
//     ^ error: 'uniform' cannot be combined with 'static'
void c;
//   ^ error: 'c' has the incomplete type 'void'
int d[];
//  ^ error: 'd' needs a length: only arrays of resources may have none
groupshared Texture2D e;
//                    ^ error: 'e' holds an object, which groupshared memory cannot
RayQuery<0> query;
//          ^ error: 'query' must be static to hold this type
struct Ahead;
Ahead ahead;
//    ^ error: 'ahead' has the incomplete type 'Ahead'
interface Face {};
Face face;
//   ^ error: 'face' cannot have the interface type 'Face'
struct Holder { Texture2D t; };
ConstantBuffer<Holder> holders[2];
//                     ^ error: 'holders' is an array of buffers that hold objects, which cannot be bound
void f(TriangleStream<Holder> stream) {
//     ^ error: 'Holder' cannot be the element of TriangleStream: it holds an object
//                            ^ error: 'stream' is a stream, so it must be 'inout'
  groupshared int g;
//^ error: a local variable cannot be 'groupshared'
  string s = "text";
//       ^ error: 's' is a string, which only a global variable can be
  int r : register(t0);
//    ^ error: 'r' is local, so it has no register or offset
  int m : COLOR;
//    ^ error: 'm' is local, so it has no semantic
  auto n;
//     ^ error: 'auto' needs an initial value
}

//---
row_major float a;
//<< error: only a matrix is row_major or column_major, and not both
row_major column_major float2x2 b;
//<< error: only a matrix is row_major or column_major, and not both
unorm int c;
//<< error: only floats are snorm or unorm, and not both
globallycoherent Texture2D d;
//<< error: only a writable resource can be coherent
unsigned float e;
//<< error: 'float' cannot be unsigned
int f[0];
//   ^ error: an array's length must be from 1 to 4294967295
int g[2][];
//      ^ error: only an array's first length may be left out
int h[1.5];
//    ^ error: an array's length must be a constant integer
vector<float, 5> i;
//<< error: 'vector' takes sizes from 1 to 4
vector<float2, 2> j;
//<< error: 'vector' takes a scalar type and a length
matrix<float, 2, 2, 2> k;
//<< error: 'matrix' takes a scalar type, rows and columns
static const uint l = sizeof(Texture2D);
//                    ^ error: 'Texture2D<float4>' has no size
_Static_assert(sizeof(int) == 8, "too narrow");
//<< error: the assertion fails: too narrow
_Static_assert();
//<< error: an assertion needs a condition

//--- -T lib_6_9
vector<float, 8> uniformVector;
//               ^ error: 'uniformVector' has a vector of more than four components, which a constant buffer cannot hold
Buffer<vector<float, 8> > typed;
//<< error: 'vector<float, 8>' cannot be the element of Buffer: it has a vector of more than four components
