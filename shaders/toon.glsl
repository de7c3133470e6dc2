uniform vec3 light_colour;

// Two tones with a soft edge. Shadows turn warm on warm colours, cool on cool ones, and stay grey on white.
vec3 toon(vec3 base, vec3 light, float sunlight) {
    float warmth = clamp(0.5 + 3.0 * (base.r - base.b), 0.0, 1.0);
    vec3 shadow = mix(vec3(0.70, 0.72, 0.83), vec3(0.86, 0.75, 0.77), warmth);
    shadow = mix(vec3(0.80, 0.79, 0.80), shadow, min(7.0 * abs(base.r - base.b), 1.0));
    float lit = smoothstep(0.33, 0.50, light.x) * sunlight;
    vec3 tone = mix(shadow * (1.0 + 0.10 * light.x), vec3(0.91 + 0.11 * light.x), lit);
#ifdef FAR
    // In place of an outline, it darkens where it turns away from the eye.
    return base * tone * mix(vec3(0.58, 0.52, 0.54), vec3(1.0), smoothstep(0.05, 0.42, light.y)) * light_colour;
#else
    float rim = (1.0 - smoothstep(0.12, 0.42, light.y)) * (0.03 + 0.05 * lit);
    return (base * tone + rim) * light_colour;
#endif
}
