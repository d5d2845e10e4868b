// Names are found from the innermost scope outwards.
// RUN: %{values}
#include "values.hlsli"

static const int depth = 0;
namespace outer {
static const int depth = 1;
int get() { return depth; }
namespace inner {
static const int depth = 2;
int3 all() { return int3(::depth, outer::depth, depth); }
struct Key {
  int code;
};
int open(Key key) { return key.code; }
} // namespace inner
int declared(int x);
float abs(float x) { return 42; }
float hidden() { return abs(-1.0f); }
} // namespace outer

namespace outer {
int reopened() { return get() + inner::depth; }
} // namespace outer
int outer::declared(int x) { return x + depth; }

namespace tools {
typedef int2 Pair;
int sum(Pair p) { return p.x + p.y; }
} // namespace tools
using namespace tools;
using Three = int3;

[numthreads(1, 1, 1)]
void main() {
  show(outer::inner::all()); // is 0 1 2
  show(Three(outer::reopened(), outer::declared(I(5)), sum(Pair(3, 4)))); // is 3 6 7
  outer::inner::Key key = {I(8)};
  show(open(key)); // is 8
  show(float2(outer::hidden(), abs(F(-1)))); // is 42.0 1.0
  int depth = 3;
  {
    int depth = 4;
    show(int2(depth, ::depth)); // is 4 0
  }
  show(depth); // is 3
}
