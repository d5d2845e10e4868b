// The shader's side of values.py. It is written in HLSL 2016, so that tests of every version can use it.
RWStructuredBuffer<uint> Log : register(u0, space9);
StructuredBuffer<uint> Zero : register(t0, space9);

// A record is a line, a type and a value's two words. The first word of the log counts the words that follow.
void logWords(uint at, uint type, uint low, uint high) {
  uint end;
  InterlockedAdd(Log[0], 4, end);
  Log[end + 1] = at;
  Log[end + 2] = type;
  Log[end + 3] = low;
  Log[end + 4] = high;
}

void logValue(uint at, bool x) { logWords(at, 0, x, 0); }
void logValue(uint at, uint x) { logWords(at, 1, x, 0); }
void logValue(uint at, int x) { logWords(at, 2, x, x >> 31); }
void logValue(uint at, float x) { logWords(at, 3, asuint(x), 0); }
void logValue(uint at, uint64_t x) { logWords(at, 1, (uint)x, (uint)(x >> 32)); }
void logValue(uint at, int64_t x) { logWords(at, 2, (uint)x, (uint)(x >> 32)); }
void logValue(uint at, double x) {
  uint low, high;
  asuint(x, low, high);
  logWords(at, 4, low, high);
}

#define LOG_VECTORS(T) \
  void logValue(uint at, T##2 v) { logValue(at, v.x); logValue(at, v.y); } \
  void logValue(uint at, T##3 v) { logValue(at, v.xy); logValue(at, v.z); } \
  void logValue(uint at, T##4 v) { logValue(at, v.xy); logValue(at, v.zw); }
LOG_VECTORS(bool)
LOG_VECTORS(uint)
LOG_VECTORS(int)
LOG_VECTORS(float)

#define show(...) logValue(__LINE__, (__VA_ARGS__))

// Numbers that the compiler knows in one build of a test, and cannot know in the others.
#ifdef KNOWN
uint U(uint x) { return x; }
#else
uint U(uint x) { return x ^ Zero[0]; }
#endif
int I(int x) { return U(x); }
float F(float x) { return asfloat(U(asuint(x))); }
bool B(bool x) { return U(x) != 0; }
