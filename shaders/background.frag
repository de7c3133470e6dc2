#version 150
#pragma include "frame.glsl"

// A picture that covers the frame. It keeps its shape, so two of its edges may be cropped.
uniform sampler2D picture;
out vec4 result;

void main() {
    vec2 size = vec2(textureSize(picture, 0));
    vec2 scales = viewport.xy / size;
    vec2 place = (gl_FragCoord.xy - viewport.xy / 2.0) / (size * max(scales.x, scales.y));
    result = vec4(texture(picture, place + 0.5).rgb, 1.0);
}
