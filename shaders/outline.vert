#version 150
#pragma include "frame.glsl"
#pragma include "skinning.glsl"

// The back faces of a slightly swollen copy of the body show round its edge as a line of ink.
uniform float thinnest;  // pixels; a thinner line would break into dashes

in vec4 colour;  // and the weight of the line
out vec4 v_colour;

const float WIDTH = 0.0034;  // m, unless that would be too few or too many pixels

void main() {
    vec3 position = p3d_Vertex.xyz, normal = p3d_Normal;
    float ink = colour.a;
    skin(position, normal);
    vec3 away = normalize(position - eye);
    float pixel = viewport.z * distance(eye, position);
    float wanted = max(ink * min(WIDTH, 0.0036 * viewport.y * pixel), min(1.6 * ink, 1.1) * pixel);
    float width = max(wanted, thinnest * pixel * min(4.0 * ink, 1.0));
    vec3 behind = away * (0.004 - 0.003 * min(ink, 1.0));
    gl_Position = view_projection * vec4(position + normal * width + behind, 1.0);
    vec3 base = colour.rgb;
    // A line held wider than it should be is fainter, which also softens its steps.
    float opacity = clamp(1.15 * WIDTH / pixel, 0.62, 1.0) * wanted / max(width, 1e-9);
    // Below the head, a back face whose normal is toward the eye is cloth folded inside out.
    opacity *= 1.0 - smoothstep(0.45, 0.7, -dot(normal, away)) * (1.0 - head_weight());
    v_colour = vec4(base * (base * 0.22 + 0.22) * vec3(1.0, 0.8, 0.82), opacity);
}
