#version 150
#pragma include "shadow_map.glsl"

uniform sampler2D picture;

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_shadow;
out vec4 result;

void main() {
    result = vec4(texture(picture, v_uv).rgb * v_colour * body_shadow(v_shadow), 1.0);
}
