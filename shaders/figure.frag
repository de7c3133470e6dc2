#version 150
#pragma include "toon.glsl"

uniform sampler2D picture;
uniform float sheen;

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_light;
out vec4 result;

void main() {
    vec3 base = v_colour * texture(picture, v_uv).rgb;
    float band = smoothstep(0.085, 0.04, abs(v_light.z - 0.52)) * smoothstep(0.35, 0.8, v_light.y);
    base += sheen * band * (0.45 * base + 0.07);
    result = vec4(toon(base, v_light), 1.0);
}
