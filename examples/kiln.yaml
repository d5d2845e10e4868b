# The pipeline of kiln.hlsl: one 800x320 picture, in groups of 8x8 pixels.
Shaders:
  - {Stage: Compute, Entry: main}
DispatchParameters:
  DispatchGroupCount: [100, 40, 1]
Buffers:
  - Name: Picture
    Format: UNorm8
    Channels: 4
    FillSize: 1024000
    OutputProps: {Width: 800, Height: 320, Depth: 1}
DescriptorSets:
  - Resources:
      - {Name: Picture, Kind: RWTexture2D, DirectXBinding: {Register: 0, Space: 0}}
