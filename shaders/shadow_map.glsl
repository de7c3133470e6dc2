uniform sampler2D shadow_map;
uniform float shadow_strength;

// The share of each colour that the bodies' shadows leave. `place` is on the map, then up in metres.
vec3 body_shadow(vec3 place) {
    vec2 blot = textureLod(shadow_map, place.xy, 0.0).rg;
    float below = clamp((blot.g * 4.0 - place.z) * 8.0, 0.0, 1.0);
    return 1.0 - blot.r * below * shadow_strength * vec3(0.89, 0.86, 0.72);
}
