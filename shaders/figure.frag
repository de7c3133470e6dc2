#version 150
#pragma include "surface.glsl"

out vec4 result;

void main() {
    result = vec4(shaded(texture(picture, v_uv).rgb), 1.0);
}
