// A lit, textured pixel shader with its root signature: dxkiln -T ps_6_0 -E main textured.hlsl -Fo textured.dxil
#define ROOT_SIGNATURE "CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR)"

cbuffer Light : register(b0) {
  float3 lightDirection;
  float ambient;
  float3 lightColor;
};

Texture2D<float4> albedo : register(t0);
SamplerState linearWrap : register(s0);

[RootSignature(ROOT_SIGNATURE)]
float4 main(float4 position : SV_Position, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
  float4 color = albedo.Sample(linearWrap, uv);
  float diffuse = saturate(dot(normalize(normal), -lightDirection));
  return float4(color.rgb * (ambient + diffuse * lightColor), color.a);
}
