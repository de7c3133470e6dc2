// Reads the depth map of the bodies and things, as the sun sees them.
#ifdef FAR
float sunlit() { return 1.0; }
#else
uniform sampler2DShadow depth_map;
uniform vec3 depth_scale;  // a texel's side on the map and in metres, and a metre's depth

in vec4 v_depth_place;

// 1 in the sun and 0 in shadow. The second tap looks further toward the sun, so a shadow fades in with
// the distance from its caster and never starts at a ragged line.
float sunlit() {
    vec3 tap = vec3(0.6, 0.35, -0.03) * depth_scale.xxz;
    float seen = texture(depth_map, v_depth_place.xyz + tap * vec3(1.0, 1.0, 0.0))
        + texture(depth_map, v_depth_place.xyz + tap * vec3(-1.0, -1.0, 1.0));
    return 1.0 - v_depth_place.w * (1.0 - 0.5 * seen);
}
#endif
