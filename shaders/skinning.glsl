// Each body has four texels for its face, gaze and lips, then the weights of any shapes of its face, and
// from `joint_texel` on a dual quaternion of two texels for each joint.
uniform samplerBuffer palette;
uniform vec3 palette_place;  // this draw's first body and first texel, and the texels of a body
uniform int joint_texel;
uniform vec2 head_bones;  // the first and the last

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 bones;
in vec4 weights;

#ifdef FAR
const int BLENDED_BONES = 2;
#else
const int BLENDED_BONES = 4;
#endif
const int FACE_TEXEL = 0;
const int SHAPE_TEXEL = FACE_TEXEL + 4;

int body_texel() {
    return int(palette_place.y) + gl_InstanceID * int(palette_place.z);
}

float head_weight() {
    return dot(weights, step(head_bones.x, bones) * step(bones, head_bones.yyyy));
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Blending dual quaternions keeps a twisted shoulder or wrist round, where matrices would pinch it.
void skin(inout vec3 position, inout vec3 normal) {
    vec4 real = vec4(0.0), dual = vec4(0.0);
    for (int i = 0; i < BLENDED_BONES; i++) {
        int texel = body_texel() + joint_texel + int(bones[i]) * 2;
        vec4 turn = texelFetch(palette, texel);
        float weight = dot(turn, real) < 0.0 ? -weights[i] : weights[i];
        real += weight * turn;
        dual += weight * texelFetch(palette, texel + 1);
    }
    dual /= length(real);
    real = normalize(real);
    vec3 shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    position = turned(real, position) + shift;
    normal = turned(real, normal);
}
