// Finds where a vertex is on the depth map that sunlit.glsl reads.
uniform mat4 sun_projection;
uniform vec3 depth_scale;

out vec3 v_depth_place;

const float THICKEST = 0.8;  // m that a ray of the sun may go through a body

// Casters within `clearance` metres are ignored. So is the body itself, on a side that faces away
// from the sun: that side has the key light, and its own shadow would be a blotch there.
void place_on_depth_map(vec3 position, vec3 normal, float clearance) {
    clearance += THICKEST * max(-dot(normal, sun), 0.0);
    position += normal * (0.008 + 1.5 * depth_scale.y) + sun * clearance;
    v_depth_place = 0.5 + 0.5 * (sun_projection * vec4(position, 1.0)).xyz;
}

#ifdef SKINNED
uniform vec2 head_bones;  // the first and the last

// A face takes no shadow from its own nose or hair, which would blotch it.
float clearance() {
    vec4 in_head = step(head_bones.x, bones) * step(bones, head_bones.yyyy);
    return mix(0.012, 0.26, dot(weights, in_head));
}
#endif
