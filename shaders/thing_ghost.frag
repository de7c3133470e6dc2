#version 150

uniform vec4 tint;

in vec3 v_colour;
out vec4 result;

void main() {
    result = vec4(tint.rgb * (0.7 + 0.3 * v_colour.g), tint.a);
}
