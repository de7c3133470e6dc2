#version 150
#pragma include "cast_shadow.glsl"

in vec2 v_place;
flat in vec4 v_ends;
flat in float v_length;
flat in vec2 v_ground;
out vec4 result;

void main() {
    float share = clamp(v_place.x / v_length, 0.0, 1.0);
    vec2 caster = mix(v_ends.xy, v_ends.zw, share);
    float outside = distance(v_place, vec2(share * v_length, 0.0)) - caster.y;
    bool contact = caster.x < 0.0;
    float blur = contact ? v_ground.y : min(0.035 + 0.02 * caster.x, v_ground.y);
    float strength = contact ? 1.13 - 1.7 * blur : CAST;
    float dark = strength * (1.0 - smoothstep(-blur, blur, outside));
    result = shadow_texel(dark, step(outside, blur) * (v_ground.x + max(caster.x, 0.0) + 0.15));
}
