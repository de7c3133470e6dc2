#version 150

// The patch of floor on which one body's shadow may fall: its middle, then half of each side.
uniform samplerBuffer rows;
uniform vec4 shadow_region;
uniform mat4 sun_projection;

in vec4 p3d_Vertex;
out vec3 v_place;  // on the depth map

void main() {
    vec4 sides = texelFetch(rows, gl_InstanceID * 2 + 1);
    vec2 world = texelFetch(rows, gl_InstanceID * 2).xy + mat2(sides) * p3d_Vertex.xy;
    v_place = 0.5 + 0.5 * (sun_projection * vec4(world.x, 0.0, world.y, 1.0)).xyz;
    gl_Position = vec4((world - shadow_region.xy) * shadow_region.zw * 2.0 - 1.0, 0.0, 1.0);
}
