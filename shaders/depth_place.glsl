// Finds where a vertex is on the depth map that sunlit.glsl reads.
uniform mat4 sun_projection;
uniform vec3 depth_scale;
uniform float shadow_strength;

out vec4 v_depth_place;  // w is how dark a shadow is there

const float THICKEST = 0.8;  // m that a ray of the sun may go through a body

// Casters within `clearance` metres are ignored. So is the body itself, on a side that faces away
// from the sun: that side has the key light, and its own shadow would be a blotch there.
void place_on_depth_map(vec3 position, vec3 normal, float clearance) {
    clearance += THICKEST * max(-dot(normal, sun), 0.0);
    position += normal * (0.008 + 1.5 * depth_scale.y) + sun * clearance;
    vec3 place = (sun_projection * vec4(position, 1.0)).xyz;
    float on_map = float(max(abs(place.x), abs(place.y)) < 1.0);
    // Seen against the sun, a body has little of its light from it.
    float sunny = smoothstep(-0.45, 0.1, dot(sun, normalize(eye - position)));
    v_depth_place = vec4(0.5 + 0.5 * place, on_map * sunny * min(2.0 * shadow_strength, 1.0));
}

#ifdef SKINNED
// A face takes no shadow from its own nose or hair, which would blotch it. Shadows fade out on the
// way up the neck, where the change would otherwise cut them into slivers.
void place_body_on_depth_map(vec3 position, vec3 normal) {
    float in_head = head_weight();
    place_on_depth_map(position, normal, mix(0.012, 0.26, smoothstep(0.6, 0.9, in_head)));
    v_depth_place.w *= max(1.0 - in_head / 0.6, smoothstep(0.9, 1.0, in_head));
}
#endif
