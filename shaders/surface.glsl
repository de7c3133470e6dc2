#pragma include "toon.glsl"

uniform sampler2D picture;
uniform float sheen;
uniform float glow;
uniform float relief;

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_light;
flat in vec4 v_dye;

// Of another hue, and paler, but as light as it was.
vec3 dyed(vec3 cloth) {
    const vec3 LIGHTNESS = vec3(0.3, 0.59, 0.11);
    vec3 turned = vec3(dot(cloth, v_dye.xyz), dot(cloth, v_dye.zxy), dot(cloth, v_dye.yzx));
    return dot(cloth, LIGHTNESS) + (turned - dot(turned, LIGHTNESS)) * (1.0 - v_dye.w);
}

// The colour that a body's surface shows, for this texel.
vec3 shaded(vec3 texel) {
    vec3 base = v_colour * texel, light = gl_FrontFacing ? v_light : -v_light;
    base = dyed(base);
    float band = (1.0 - smoothstep(0.04, 0.085, abs(light.z - 0.52))) * smoothstep(0.35, 0.8, light.y);
    base += sheen * band * (0.45 * base + 0.07);
    float shade = relief * (0.26 * (1.0 - max(light.x, 0.0)) + 0.2 * (1.0 - abs(light.y)));
    return mix(toon(base, light) * (1.0 - shade), base, glow);
}
