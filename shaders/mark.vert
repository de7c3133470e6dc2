#version 150
#pragma include "frame.glsl"

// Each mark is three texels: x, z, facing and shape; half width and half length; colour.
uniform samplerBuffer rows;

in vec4 p3d_Vertex;
out vec2 v_place;  // metres to the mark's left, and ahead of it
flat out vec3 v_form;  // half width, half length and shape
flat out vec4 v_colour;

const int ARROW = 2, LINE = 3;
const float RAISED = 0.004;  // m
const float MARGIN = 0.03;   // m, for the smooth edge

void main() {
    vec4 pose = texelFetch(rows, gl_InstanceID * 3);
    vec2 size = texelFetch(rows, gl_InstanceID * 3 + 1).xy;
    v_colour = texelFetch(rows, gl_InstanceID * 3 + 2);
    v_form = vec3(size, pose.w);

    int shape = int(pose.w);
    vec2 margin = vec2(MARGIN, shape == LINE ? 0.0 : shape == ARROW ? 1.5 * size.y : MARGIN);
    v_place = p3d_Vertex.xy * (size + margin);
    vec2 ahead = vec2(sin(pose.z), cos(pose.z));
    vec2 world = pose.xy + vec2(ahead.y, -ahead.x) * v_place.x + ahead * v_place.y;
    gl_Position = view_projection * vec4(world.x, RAISED, world.y, 1.0);
}
