// Operators that structs define.
// RUN: %{values}
#include "values.hlsli"

struct Complex {
  int re, im;
  Complex operator+(Complex other) {
    Complex sum = {re + other.re, im + other.im};
    return sum;
  }
  Complex operator*(Complex other) {
    Complex product = {re * other.re - im * other.im, re * other.im + im * other.re};
    return product;
  }
  Complex operator*(int scale) {
    Complex product = {re * scale, im * scale};
    return product;
  }
  bool operator==(Complex other) { return re == other.re && im == other.im; }
  bool operator<(Complex other) { return re < other.re; }
  int operator%(int by) { return re % by; }
  int operator[](uint at) { return at ? im : re; }
  int operator()(int a, int b) { return re += a * b; }
};

template <typename T> T square(T x) { return x * x; }

[numthreads(1, 1, 1)]
void main() {
  Complex a = {I(1), 2}, b = {3, I(4)};
  show((int2)(a + a * b)); // is -4 12
  show((int2)(b * 2)); // is 6 8
  show((int2)square(b)); // is -7 24
  show(bool3(a == a, a == b, a < b)); // is true false true
  show(int3(b % 2, b[U(1)], a.operator[](0))); // is 1 4 1
  for (int i = 0; i < I(2); ++i)
    show(a(2, 5)); // is 11 21
}
