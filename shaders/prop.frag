#version 150
#pragma include "shadow_map.glsl"

uniform sampler2D picture;

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_shadow;
in float v_height;
out vec4 result;

const float CONTACT_HEIGHT = 0.3;  // m, over which the shade at a prop's foot fades

void main() {
    float low = max(1.0 - abs(v_height) / CONTACT_HEIGHT, 0.0);
    float contact = 1.0 - 0.45 * shadow_strength * low * low * low;
    result = vec4(v_colour * contact, 1.0);
#ifndef UNSHADOWED
    result.rgb *= body_shadow(v_shadow);
#endif
#ifndef PLAIN
    result.rgb *= texture(picture, v_uv).rgb;
#endif
}
