#version 150
#pragma include "frame.glsl"

// One end of a line along an edge of the scenery.
uniform mat4 placement;

in vec4 p3d_Vertex;
in vec3 other_end, face, other_face;
in vec2 seen;  // the least and the most of its faces that are turned to the eye when it shows
flat out vec3 v_line;  // its product with a pixel's x, y and 1 is the pixels from there to the edge
flat out vec2 v_across;  // the axis along which those are counted

const float NEARER = 6.0;  // pixels' widths toward the eye, so that its own faces do not hide it

vec3 on_screen(vec3 point) {
    vec4 clip = view_projection * (placement * vec4(point, 1.0));
    return vec3(0.5 * (clip.xy + clip.w) * viewport.xy, clip.w);
}

void main() {
    v_line = cross(on_screen(p3d_Vertex.xyz), on_screen(other_end));
    v_across = abs(v_line.x) > abs(v_line.y) ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    v_line /= -dot(v_line.xy, v_across);
    vec3 position = (placement * vec4(p3d_Vertex.xyz, 1.0)).xyz;
    vec3 middle = (placement * vec4(0.5 * (p3d_Vertex.xyz + other_end), 1.0)).xyz;
    vec3 to_eye = (eye - middle) * mat3(placement);
    float facing = step(0.0, dot(face, to_eye)) + step(0.0, dot(other_face, to_eye));
    gl_Position = view_projection * vec4(mix(position, eye, NEARER * viewport.z), 1.0);
    if (facing < seen.x || facing > seen.y) {
        gl_Position = vec4(0.0, 0.0, 0.0, 1.0);  // a line of no length
    }
}
