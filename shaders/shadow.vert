#version 150

// One blot of shadow: a capsule on the floor. Each end is x, z, its caster's height and its radius.
// A negative height marks the shade straight under a body or a foot.
// A third texel has the height of the ground there, above the lowest that anyone stands on,
// and the most that the edge is blurred.
uniform samplerBuffer rows;
uniform vec4 shadow_region;

in vec4 p3d_Vertex;
out vec2 v_place;  // along and across the capsule, from its start
flat out vec4 v_ends;  // height and radius at the start, then at the end
flat out float v_length;
flat out vec2 v_ground;

void main() {
    vec4 start = texelFetch(rows, gl_InstanceID * 3);
    vec4 end = texelFetch(rows, gl_InstanceID * 3 + 1);
    v_ground = texelFetch(rows, gl_InstanceID * 3 + 2).xy;
    v_ends = vec4(start.zw, end.zw);
    v_length = max(distance(start.xy, end.xy), 1e-4);
    vec2 along = v_length > 1e-3 ? normalize(end.xy - start.xy) : vec2(1.0, 0.0);

    float blur = start.z < 0.0 ? v_ground.y : min(0.035 + 0.02 * max(start.z, end.z), v_ground.y);
    float reach = max(start.w, 0.0) + blur;
    v_place = p3d_Vertex.xy * reach + vec2(max(p3d_Vertex.x, 0.0) * v_length, 0.0);
    vec2 world = start.xy + along * v_place.x + vec2(-along.y, along.x) * v_place.y;
    gl_Position = vec4((world - shadow_region.xy) * shadow_region.zw * 2.0 - 1.0, 0.0, 1.0);
}
