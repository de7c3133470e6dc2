#version 150
#pragma include "frame.glsl"

// A square of floor that goes with the camera, and reaches beyond the haze.
in vec4 p3d_Vertex;
out vec2 v_place;

const float REACH = 150.0;  // m
const float SUNK = 0.004;   // m, so that a floor laid on it shows

void main() {
    v_place = eye.xz + p3d_Vertex.yx * REACH;
    gl_Position = view_projection * vec4(v_place.x, -SUNK, v_place.y, 1.0);
}
