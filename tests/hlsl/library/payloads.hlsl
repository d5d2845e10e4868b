// Access qualifiers reach the metadata, and are checked against their use.
// RUN: dxkiln -T lib_6_7 %s -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=warning:
// RUN: dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln -T lib_6_6 %s -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=IGNORED
// RUN: %exits 1 dxkiln -T lib_6_7 -DPLAIN %s 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: dxkiln -T lib_6_7 -DPLAIN -disable-payload-qualifiers %s -Fo %t.dxil
// RUN: %exits 1 dxkiln -T lib_6_7 -DUNREAD %s 2>&1 | FileCheck %s --check-prefix=UNREAD

// CHECK: !dx.dxrPayloadAnnotations
// CHECK-DAG: = !{i32 0, i32 545}
// CHECK-DAG: = !{i32 0, i32 18}
// IGNORED: :[[@LINE+1]]:{{.*}} warning: access qualifiers are ignored
struct [raypayload] Payload {
  float4 color : read(caller) : write(closesthit, miss);
  uint depth : read(closesthit) : write(caller);
#ifdef UNREAD
  // UNREAD: :[[@LINE+1]]:{{.*}} error: 'lost' is written by a stage after which none reads it
  uint lost : read(anyhit) : write(caller, miss);
#endif
};

[shader("miss")] void miss(inout Payload payload) {
  // WARN: :[[@LINE+1]]:{{.*}} warning: this stage may not read 'depth'
  payload.color = payload.depth;
  // WARN: :[[@LINE+1]]:{{.*}} warning: this stage may not write 'depth'
  payload.depth = payload.color.x;
}

#ifdef PLAIN
struct Plain {
  float value;
};
// PLAIN: :[[@LINE+1]]:{{.*}} error: the payload's type 'Plain' needs the attribute 'raypayload'
[shader("miss")] void plain(inout Plain payload) {}
#endif
