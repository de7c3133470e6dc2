#version 150
#pragma include "frame.glsl"
#pragma include "skinning.glsl"

// The back faces of a slightly swollen copy of the body show round its edge as a line of ink.
uniform vec3 cloth;  // the texture's average colour

in vec3 colour;
in float ink;
out vec4 v_colour;

const float WIDTH = 0.0034;  // m, unless that would be too few or too many pixels

void main() {
    vec3 position = p3d_Vertex.xyz, normal = p3d_Normal;
    skin(position, normal);
    float pixel = viewport.z * distance(eye, position);
    float thinnest = min(1.6 * ink, 1.1) * pixel;
    float width = max(ink * min(WIDTH, 0.0036 * viewport.y * pixel), thinnest);
    vec3 behind = normalize(position - eye) * (0.004 - 0.003 * min(ink, 1.0));
    gl_Position = view_projection * vec4(position + normal * width + behind, 1.0);
    vec3 base = colour * cloth;
    // A line held wider than it should be is fainter, which also softens its steps.
    float opacity = clamp(1.15 * WIDTH / pixel, 0.62, 1.0);
    v_colour = vec4(base * (base * 0.22 + 0.22) * vec3(1.0, 0.8, 0.82), opacity);
}
