#version 150

// An edge's place is known exactly, so a pixel that it crosses takes the right share of the pixel
// on its other side. This is Persson's geometric post-process anti-aliasing.
uniform sampler2D frame;

flat in vec3 v_line;
flat in vec2 v_across;
out vec4 result;

void main() {
    float to_edge = dot(v_line, vec3(gl_FragCoord.xy, 1.0));
    ivec2 beyond = clamp(ivec2(gl_FragCoord.xy + v_across * sign(to_edge)), ivec2(0), textureSize(frame, 0) - 1);
    result = vec4(texelFetch(frame, beyond, 0).rgb, max(0.5 - abs(to_edge), 0.0));
}
