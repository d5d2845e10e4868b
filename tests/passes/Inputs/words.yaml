# Two buffers of words for the tests that check values.
---
Shaders:
  - Stage: Compute
    Entry: main
Buffers:
  - { Name: In, Format: UInt32, Stride: 4, Data: [0, 1, 2, 3, 40, 50, 60, 70] }
  - { Name: Out, Format: Int32, Stride: 4, FillSize: 64 }
DescriptorSets:
  - Resources:
    - { Name: In, Kind: RWStructuredBuffer, DirectXBinding: { Register: 0, Space: 0 } }
    - { Name: Out, Kind: RWStructuredBuffer, DirectXBinding: { Register: 1, Space: 0 } }
...
