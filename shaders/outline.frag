#version 150

in vec3 v_colour;
out vec4 result;

void main() {
    result = vec4(v_colour, 1.0);
}
