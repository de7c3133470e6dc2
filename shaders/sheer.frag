#version 150
#pragma include "surface.glsl"

// A surface with holes or see-through parts. Discarding is slow, so solid ones have figure.frag.
uniform vec2 opacities;  // those from the first, up to the second, are drawn

in float v_opacity;
out vec4 result;

void main() {
    vec4 texel = texture(picture, v_uv);
    float opacity = texel.a * v_opacity;
    if (opacity < opacities.x || opacity >= opacities.y) {
        discard;
    }
    bool solid = opacities.y > 1.0;  // that pass is not blended, and hides what is behind it
    result = vec4(shaded(texel.rgb), solid ? 1.0 : opacity);
}
