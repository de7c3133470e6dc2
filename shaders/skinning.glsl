// Each body is 55 matrices of three texels each, then two texels for its face.
uniform samplerBuffer palette;
uniform int first_body;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 bones;
in vec4 weights;
in vec3 slack;

const int FACE_TEXEL = 55 * 3;
const int BODY_TEXELS = FACE_TEXEL + 2;

int body_texel() {
    return (first_body + gl_InstanceID) * BODY_TEXELS;
}

void skin(out vec3 position, out vec3 normal) {
    mat3x4 blended = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int texel = body_texel() + int(bones[i]) * 3;
        blended += weights[i] * mat3x4(
            texelFetch(palette, texel), texelFetch(palette, texel + 1), texelFetch(palette, texel + 2));
    }
    position = p3d_Vertex * blended;
    normal = normalize(vec4(p3d_Normal, 0.0) * blended);

    // Loose cloth sags on whichever side of the limb is underneath.
    float give = length(slack);
    float underneath = max(-dot(blended[1].xyz, slack), 0.0) / max(give, 1e-6);
    position.y -= give * underneath * underneath;
}
