#version 150
#pragma include "frame.glsl"

in vec3 v_normal;
in vec3 v_to_eye;
flat in vec4 v_tint;
out vec4 result;

// Darker and more solid toward its edges, so that an arm reads against the trunk behind it.
void main() {
    vec3 normal = normalize(v_normal);
    float edge = 1.0 - smoothstep(0.1, 0.6, abs(dot(normal, normalize(v_to_eye))));
    float lit = 0.5 + 0.5 * dot(normal, sun);
    vec3 colour = v_tint.rgb * mix(0.72 + 0.36 * lit, 0.55, edge);
    result = vec4(colour, min(v_tint.a * (1.0 + 0.6 * edge), 1.0));
}
