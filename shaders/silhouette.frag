#version 150
#pragma include "cast_shadow.glsl"

// Copies what the sun sees from the depth map to the floor's map, and softens its edge.
uniform sampler2DShadow depth_map;
uniform sampler2D depths;  // the same map, read without comparing
uniform vec3 depth_scale;
uniform vec3 shadow_floor;
uniform vec3 sun;

in vec3 v_place;
out vec4 result;

#ifdef FINE
const int TAPS = 12;
#else
const int TAPS = 4;
#endif
const float BLUR = 0.0075 * sqrt(float(TAPS));  // m
const float GOLDEN_ANGLE = 2.39996;

void main() {
    float texel = max(depth_scale.x, 0.8 * length(fwidth(v_place.xy)));  // of the coarser map
    float reach = max(BLUR * depth_scale.x / depth_scale.y, texel);
    float covered = 0.0, nearness = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = GOLDEN_ANGLE * float(tap), out_from = sqrt((float(tap) + 0.5) / float(TAPS));
        vec2 place = v_place.xy + reach * out_from * vec2(cos(angle), sin(angle));
        covered += 1.0 - texture(depth_map, vec3(place, 0.999));
        nearness += 1.0 - texture(depths, place).r;
    }
    float depth = 1.0 - nearness / max(covered, 0.01);  // of the covered texels alone
    float height = (v_place.z - depth) / depth_scale.z * sun.y - shadow_floor.y;
    result = shadow_texel(CAST * covered / float(TAPS), covered > 0.01 ? height + 0.06 : 0.0);
}
