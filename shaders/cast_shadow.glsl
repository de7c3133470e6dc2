const float CAST = 0.58;  // how dark a cast shadow is, beside the shade under a foot

// Red is how dark the shadow is; green is its caster's height over 4 m. The greatest of each is kept.
vec4 shadow_texel(float dark, float height) {
    return vec4(dark, height / 4.0, 0.0, 1.0);
}
