#version 150
#pragma include "frame.glsl"

// Each mark, or tile of one, is five texels: x, z, facing and shape; half width and half length;
// colour; the tile's middle and half sizes on the mark; its height, and its rise leftward and ahead.
uniform samplerBuffer rows;

in vec4 p3d_Vertex;
out vec2 v_place;  // metres to the mark's left, and ahead of it
flat out vec3 v_form;  // half width, half length and shape
flat out vec4 v_colour;

const float RAISED = 0.004;  // m

void main() {
    vec4 pose = texelFetch(rows, gl_InstanceID * 5);
    vec2 size = texelFetch(rows, gl_InstanceID * 5 + 1).xy;
    v_colour = texelFetch(rows, gl_InstanceID * 5 + 2);
    vec4 tile = texelFetch(rows, gl_InstanceID * 5 + 3);
    vec3 plane = texelFetch(rows, gl_InstanceID * 5 + 4).xyz;
    v_form = vec3(size, pose.w);

    vec2 corner = p3d_Vertex.xy * tile.zw;
    v_place = tile.xy + corner;
    vec2 ahead = vec2(sin(pose.z), cos(pose.z));
    vec2 world = pose.xy + vec2(ahead.y, -ahead.x) * v_place.x + ahead * v_place.y;
    gl_Position = view_projection * vec4(world.x, plane.x + dot(plane.yz, corner) + RAISED, world.y, 1.0);
}
