# One pass of grade.hlsl over 1920x1080 pixels.
Shaders:
  - {Stage: Compute, Entry: main}
DispatchParameters:
  DispatchGroupCount: [240, 135, 1]
Buffers:
  - Name: Picture
    Format: UNorm8
    Channels: 4
    FillSize: 8294400
    OutputProps: {Width: 1920, Height: 1080, Depth: 1}
DescriptorSets:
  - Resources:
      - {Name: Picture, Kind: RWTexture2D, DirectXBinding: {Register: 0, Space: 0}}
