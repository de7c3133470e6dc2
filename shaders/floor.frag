#version 150
#pragma include "shadow_map.glsl"
#pragma include "ground_light.glsl"

uniform sampler2D picture;

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_shadow;
in vec2 v_floor;
out vec4 result;

void main() {
    vec3 light = ground_light(v_floor) * body_shadow(v_shadow);
    result = vec4(texture(picture, v_uv).rgb * v_colour * light, 1.0);
}
