// Function and struct templates: deduction, defaults and specialisation.
// RUN: %{values}
#include "values.hlsli"

template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <typename T, int N> T total(vector<T, N> v) {
  T sum = 0;
  for (int i = 0; i < N; ++i)
    sum += v[i];
  return sum;
}
template <typename T, uint N> uint lengthOf(T items[N]) { return N; }
template <typename To, typename From> To as(From x) { return (To)x; }
template <typename T> void exchange(inout T a, inout T b) {
  T old = a;
  a = b;
  b = old;
}
template <typename T> int code(T) { return 0; }
template <> int code<float>(float) { return 1; }
template <> int code(bool) { return 2; }
template <int Id> int calls() {
  static int count = 0;
  return ++count;
}

template <uint N> struct Factorial {
  static const uint value = N * Factorial<N - 1>::value;
};
template <> struct Factorial<0> {
  static const uint value = 1;
};

template <typename T> struct Traits {
  static const int width = 1;
  using Scalar = T;
};
template <typename T, int N> struct Traits<vector<T, N> > {
  static const int width = N;
  using Scalar = T;
};
// A full specialisation wins, however its arguments are spelled, and also if it comes after other instances.
static const int earlyWidth = Traits<bool2>::width;
template <> struct Traits<uint2> {
  static const int width = 20;
};
template <> struct Traits<vector<uint, Traits<uint2>::width / 5> > {
  static const int width = 40;
};
template <typename T> typename Traits<T>::Scalar firstOf(T x) { return x.x; }

template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> {
  using Type = T;
};
template <typename T> typename EnableIf<sizeof(T) == 4, int>::Type words(T) { return 1; }
template <typename T> typename EnableIf<sizeof(T) != 4, int>::Type words(T) { return 2; }

template <typename T, int N = 2> struct List {
  T items[N];
  T last();
  template <typename V> V firstAs() { return (V)items[0]; }
};
template <typename T, int N> T List<T, N>::last() { return items[N - 1]; }

[numthreads(1, 1, 1)]
void main() {
  show(larger(I(-1), I(2))); // is 2
  show(larger<uint>(I(-1), I(2))); // is 0xffffffff
  show(total(float3(F(1), 2, 3.5))); // is 6.5
  float five[5] = (float[5])0;
  show(lengthOf(five)); // is 5
  show(as<int2>(F(2.5))); // is 2 2
  show(int3(code(I(0)), code(F(0)), code(B(false)))); // is 0 1 2
  show(int3(calls<1>(), calls<1>(), calls<2>())); // is 1 2 1
  show(Factorial<5>::value); // is 120
  show(int2(Traits<float>::width, Traits<int3>::width)); // is 1 3
  show(int3(earlyWidth, Traits<vector<uint, 2> >::width, Traits<uint4>::width)); // is 2 20 40
  show(firstOf(float2(F(1.5), 2))); // is 1.5
  show(int2(words(F(0)), words(F(0).xx))); // is 1 2

  List<float> a = {F(1.5), 2.5}, b = {3.5, 4.5};
  exchange(a, b);
  show(float2(a.last(), b.firstAs<int>())); // is 4.5 1.0
  List<List<float>, (4 > 3) + 1> nested = {a, b};
  show(nested.last().last()); // is 2.5
}
