// Draws glazed pots in the glow of a kiln, by marching rays through a distance field.
//   dxkiln -T cs_6_0 kiln.hlsl -Fo kiln.dxil
//   dxkiln run kiln.yaml kiln.dxil -r Picture -o kiln.png
RWTexture2D<unorm float4> picture : register(u0);

static const float3 Fire = float3(3.2, 3.1, -2.7);
static const float3 Glazes[3] = {float3(0.05, 0.35, 0.42), float3(0.75, 0.68, 0.55), float3(0.55, 0.1, 0.05)};

// The three pots stand in a row, and a point belongs to the nearest.
float nearestPot(float3 p) { return clamp(round(p.x / 1.7), -1, 1); }

float potDistance(float3 p) {
  float pot = nearestPot(p);
  float height = 1.6 - 0.45 * abs(pot) + 0.15 * pot;
  float along = p.y / height;
  float radius = 0.4 + (0.2 - 0.04 * pot) * sin(5.6 * along - 0.5 + 0.5 * pot) + 0.002 * sin(60 * p.y);
  float2 outside = float2(abs(length(p.xz - float2(1.7 * pot, 0)) - radius), max(p.y - height, 0));
  return 0.7 * (length(outside) - 0.03);
}

float sceneDistance(float3 p) { return min(p.y, potDistance(p)); }

float3 normalAt(float3 p) {
  const float2 e = float2(0.002, -0.002);
  return normalize(e.xyy * sceneDistance(p + e.xyy) + e.yyx * sceneDistance(p + e.yyx) +
                   e.yxy * sceneDistance(p + e.yxy) + e.xxx * sceneDistance(p + e.xxx));
}

float softShadow(float3 p, float3 toLight) {
  float light = 1;
  for (float t = 0.06; t < 4 && light > 0.01;) {
    float gap = potDistance(p + t * toLight);
    light = min(light, 14 * gap / t);
    t += max(gap, 0.03);
  }
  return smoothstep(0, 1, light);
}

float3 shade(float3 origin, float3 direction) {
  float3 haze = lerp(float3(0.012, 0.008, 0.012), float3(0.3, 0.07, 0.012), smoothstep(-0.4, 0.9, direction.x - direction.y));
  float t = 3;
  for (uint i = 0; i < 96 && t < 14; ++i) {
    float gap = sceneDistance(origin + t * direction);
    if (gap < 0.002)
      break;
    t += gap;
  }
  float3 p = origin + t * direction;
  float3 normal = normalAt(p);
  float3 toFire = normalize(Fire - p);
  bool isFloor = p.y < 0.01;
  float2 brick = abs(frac(float2(p.x + 0.5 * floor(2 * p.z), 2 * p.z)) - 0.5);
  float mortar = smoothstep(0.44, 0.5, max(brick.x * 2 - 0.5, brick.y));
  float3 albedo = isFloor ? float3(0.3, 0.17, 0.11) * (1 - 0.6 * mortar) : Glazes[int(nearestPot(p)) + 1];
  float gloss = isFloor ? 0 : pow(saturate(dot(normal, normalize(toFire - direction))), 90);
  float3 fire = float3(2.4, 1.45, 0.8) * softShadow(p + 0.02 * normal, toFire);
  float3 color = fire * (albedo * saturate(dot(normal, toFire)) + gloss) + albedo * float3(0.09, 0.11, 0.17) * (1.2 + normal.y);
  return lerp(color, haze, smoothstep(6, 13, t));
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  float2 size;
  picture.GetDimensions(size.x, size.y);
  float2 screen = (pixel + 0.5 - size / 2) / size.y;
  float3 color = shade(float3(0, 2.3, -5.5), normalize(float3(screen.x, -screen.y - 0.6, 2.1)));
  picture[pixel] = float4(pow(color / (1 + 0.5 * color), 1 / 2.2), 1);
}
