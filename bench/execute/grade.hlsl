// A full-screen pass of about 200 instructions: it lights a procedural surface, and grades the result.
RWTexture2D<unorm float4> picture : register(u0);

float hash(uint2 cell) {
  uint bits = cell.x * 0x9E3779B1 ^ cell.y * 0x85EBCA77;
  bits = (bits ^ bits >> 15) * 0xC2B2AE3D;
  return (bits >> 8) / 16777216.0;
}

// The height of smooth noise, and its slope.
float3 noise(float2 p) {
  uint2 cell = p;
  float2 f = frac(p);
  float2 weight = f * f * (3 - 2 * f);
  float a = hash(cell), b = hash(cell + uint2(1, 0)), c = hash(cell + uint2(0, 1)), d = hash(cell + 1);
  float height = lerp(lerp(a, b, weight.x), lerp(c, d, weight.x), weight.y);
  return float3(height, 6 * f * (1 - f) * float2(lerp(b - a, d - c, weight.y), lerp(c - a, d - b, weight.x)));
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  float2 uv = (pixel + 0.5) / float2(1920, 1080);
  float3 surface = noise(pixel / 60.0);
  float3 normal = normalize(float3(-surface.yz, 1));
  float3 toLight = normalize(float3(0.5 - uv, 0.4));
  float gloss = pow(saturate(dot(normal, normalize(toLight + float3(0, 0, 1)))), 40);
  float3 color = lerp(float3(0.1, 0.2, 0.6), float3(0.9, 0.5, 0.2), surface.x) * saturate(dot(normal, toLight)) + gloss;
  float luma = dot(color, float3(0.2126, 0.7152, 0.0722));
  color = lerp(luma, color, 1.2) * smoothstep(1, 0.3, length(uv - 0.5));
  color = max(color + 0.02 * (hash(pixel) - 0.5), 0);
  color *= 1 + 0.05 * sin(300 * uv.y);
  color = saturate(color * (2.5 * color + 0.03) / (color * (2.4 * color + 0.6) + 0.14));
  picture[pixel] = float4(pow(color, 1 / 2.2), 1);
}
