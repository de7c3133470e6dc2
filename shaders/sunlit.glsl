// Reads the depth map of the bodies and things, as the sun sees them.
#ifdef FAR
float sunlit() { return 1.0; }
#else
uniform sampler2DShadow depth_map;
uniform vec3 depth_scale;  // a texel's side on the map and in metres, and a metre's depth
uniform float shadow_strength;

in vec3 v_depth_place;

// 1 in the sun and 0 in shadow. The second tap looks further toward the sun, so a shadow fades in with
// the distance from its caster and never starts at a ragged line.
float sunlit() {
    vec3 tap = vec3(0.6, 0.35, -0.03) * depth_scale.xxz;
    float seen = texture(depth_map, v_depth_place + tap * vec3(1.0, 1.0, 0.0))
        + texture(depth_map, v_depth_place + tap * vec3(-1.0, -1.0, 1.0));
    vec2 off_centre = abs(v_depth_place.xy - 0.5);
    float on_map = float(max(off_centre.x, off_centre.y) < 0.5);
    return 1.0 - on_map * min(2.0 * shadow_strength, 1.0) * (1.0 - 0.5 * seen);
}
#endif
