#version 150

// Paper that is lit from behind takes no shadow.
uniform sampler2D picture;

in vec2 v_uv;
in vec3 v_colour;
out vec4 result;

void main() {
    result = vec4(texture(picture, v_uv).rgb * v_colour, 1.0);
}
