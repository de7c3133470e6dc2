#version 150
#define SKINNED
#pragma include "frame.glsl"
#pragma include "skinning.glsl"
#pragma include "depth_place.glsl"

in vec2 uv;
in vec4 colour;

out vec2 v_uv;
out vec3 v_colour;
out vec3 v_light;  // how far the surface faces the key light and the eye, and its place in the sheen
#ifdef FACE
out float v_front;
flat out vec4 v_expression;  // smile, brows, sorrow, lids
flat out vec4 v_motion;      // mouth, blink, spread, wink
flat out vec4 v_lips;        // pressed, bitten, the lower teeth, the tongue
flat out vec2 v_gaze;        // to the left, and up
#endif
flat out vec4 v_dye;         // the first row of a turn about grey, and how far it fades

void main() {
    vec3 position = p3d_Vertex.xyz, normal = p3d_Normal;
    v_uv = uv;
    skin(position, normal);
    gl_Position = view_projection * vec4(position, 1.0);

#ifndef FAR
    place_body_on_depth_map(position, normal);
#endif
    vec3 to_eye = normalize(eye - position);
    vec3 key = key_light(to_eye);
    float band = dot(normal, normalize(vec3(0.0, 1.0, 0.0) - 0.8 * to_eye.y * to_eye));
    v_light = vec3(dot(normal, key), dot(normal, to_eye), band);
    v_colour = colour.rgb;
    vec4 last = texelFetch(palette, body_texel() + FACE_TEXEL + 2);
#ifdef FACE
    v_front = p3d_Normal.z;
    v_expression = texelFetch(palette, body_texel() + FACE_TEXEL);
    v_motion = texelFetch(palette, body_texel() + FACE_TEXEL + 1);
    v_gaze = last.xy;
    v_lips = texelFetch(palette, body_texel() + FACE_TEXEL + 3);
#endif
#ifdef CLOTH
    vec3 turn = (1.0 + 2.0 * cos(6.2831853 * (last.z + vec3(0.0, 1.0, 2.0) / 3.0))) / 3.0;
    v_dye = vec4(turn, 0.3 * sign(last.w) + 0.45 * last.w);
#endif
}
