// As in DXC, the attribute counts only from shader model 6.7 on.
// RUN: dxkiln -T ps_6_7 %s | FileCheck %s
// RUN: dxkiln -T ps_6_6 %s | not FileCheck %s

// CHECK: "waveops-include-helper-lanes"
[WaveOpsIncludeHelperLanes]
uint main() : SV_Target { return WaveActiveCountBits(true); }
