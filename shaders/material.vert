#version 150
#define SKINNED
#pragma include "frame.glsl"
#pragma include "colour.glsl"
#pragma include "skinning.glsl"
#pragma include "morphing.glsl"
#pragma include "depth_place.glsl"

// An imported material. With OUTLINE, this is MToon's swollen copy, whose back faces are drawn.
in vec4 uv;
in vec4 colour;

out vec4 v_uvs;
out vec4 v_colour;  // linear
out vec3 v_normal;
out vec3 v_to_eye;

#ifdef TINTED
// Each tint is two texels: its change; and its shape's number and its colour's.
uniform samplerBuffer tints;
uniform int tint_count;
flat out vec3 v_tints[5];  // of the emission, shade, matcap, rim and outline

vec4 tinted(vec4 base) {
    vec4 sums[6] = vec4[6](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    for (int i = 0; i < tint_count; i++) {
        ivec2 which = ivec2(texelFetch(tints, 2 * i + 1).xy);
        sums[which.y] += shape_weight(which.x) * texelFetch(tints, 2 * i);
    }
    for (int i = 0; i < 5; i++) {
        v_tints[i] = sums[i + 1].rgb;
    }
    return max(base + sums[0], 0.0);
}
#endif

#ifdef OUTLINE
uniform float outline_width;
uniform float outline_on_screen;
uniform float thinnest;  // pixels; a thinner line would break up, so it is drawn fainter instead
uniform sampler2D outline_map;
uniform mat4 outline_place;
out float v_cover;

vec3 swelling(vec3 position, vec3 normal, vec4 uvs) {
    float pixel = viewport.z * abs((view_projection * vec4(position, 1.0)).w);
    float width = outline_width * mix(1.0, 0.5 * viewport.y * pixel, outline_on_screen);
#ifdef OUTLINE_MAP
    width *= textureLod(outline_map, placed(outline_place, uvs), 0.0).g;
#endif
    float drawn = max(width, min(thinnest * pixel, 4.0 * width));
    v_cover = width / max(drawn, 1e-9);
    return normal * drawn + normalize(position - eye) * (2.0 * (drawn - width) + 1e-4);
}
#endif

void main() {
    vec3 position = p3d_Vertex.xyz, normal = p3d_Normal;
    v_uvs = uv;
    morph(position, normal, v_uvs.xy);
    skin(position, normal);
    v_normal = normal / max(length(normal), 1e-6);
    v_to_eye = eye - position;
    v_colour = vec4(linear_of(colour.rgb), colour.a);
    place_body_on_depth_map(position, v_normal);
#ifdef TINTED
    v_colour = tinted(v_colour);
#endif
#ifdef OUTLINE
    position += swelling(position, v_normal, v_uvs);
#endif
    gl_Position = view_projection * vec4(position, 1.0);
}
