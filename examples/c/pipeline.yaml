---
Shaders:
  - Stage: Compute
    Entry: main
Buffers:
  - { Name: Numbers, Format: UInt32, Stride: 4, Data: [1, 6, 7, 27] }
  - { Name: Steps, Format: UInt32, Stride: 4, FillSize: 16 }
DescriptorSets:
  - Resources:
    - { Name: Numbers, Kind: StructuredBuffer, DirectXBinding: { Register: 0, Space: 0 } }
    - { Name: Steps, Kind: RWStructuredBuffer, DirectXBinding: { Register: 0, Space: 0 } }
...
