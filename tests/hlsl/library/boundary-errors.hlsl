// RUN: %exits 1 dxkiln -T lib_6_9 -DCASE=1 %s 2>&1 | FileCheck %s --check-prefix=OBJECT
// RUN: %exits 1 dxkiln -T lib_6_9 -DCASE=2 %s 2>&1 | FileCheck %s --check-prefix=RAY
// RUN: %exits 1 dxkiln -T lib_6_9 -DCASE=3 %s 2>&1 | FileCheck %s --check-prefix=REORDER
// RUN: %exits 1 dxkiln -T lib_6_9 -DCASE=4 %s 2>&1 | FileCheck %s --check-prefix=RECURSIVE
// RUN: %exits 1 dxkiln -T lib_6_9 -DCASE=5 %s 2>&1 | FileCheck %s --check-prefix=STATIC

#if CASE == 1
// OBJECT: :[[@LINE+1]]:{{.*}} error: 'Buffer<float>' holds an object
export float load(Buffer<float> buffer) { return buffer[0]; }
#elif CASE == 2
struct Data {
  float value;
};
// RAY: :[[@LINE+1]]:{{.*}} error: 'data' must be an 'inout' struct
[shader("callable")] void call(Data data) {}
// RAY: :[[@LINE+1]]:{{.*}} error: an entry point of this stage returns nothing and has 2 parameters
[shader("anyhit")] void hit(inout Data data) {}
#elif CASE == 4
// RECURSIVE: :[[@LINE+1]]:{{.*}} error: 'again' calls itself
uint again(uint x) { return false ? again(x) : x; }
export uint start() { return again(1); }
#elif CASE == 5
Buffer<float> first, second;
// STATIC: :[[@LINE+1]]:{{.*}} error: 'current' holds an object and changes
static Buffer<float> current = first;
export void advance() { current = second; }
export float read() { return current[0]; }
#else
// REORDER: :[[@LINE+1]]:{{.*}} error: 'MaybeReorderThread' is not available in this stage
void reorder() { dx::MaybeReorderThread(1, 1); }
// REORDER: :[[@LINE+1]]:{{.*}} note: this entry point reaches it
[shader("intersection")] void intersect() { reorder(); }
#endif
