#version 150

in vec2 v_place;
flat in vec3 v_form;
flat in vec4 v_colour;
out vec4 result;

const int RING = 0, GOAL = 1, ARROW = 2, LINE = 3, LEFT_FOOT = 4;
const float STROKE = 0.014;  // m, half a ring's thickness

float oval(vec2 p, vec2 radii) {
    return (length(p / radii) - 1.0) * radii.x;
}

// Metres outside the shape.
float outside(int shape, vec2 p, vec2 size) {
    if (shape == LINE) {
        return abs(p.x) - size.x;
    }
    if (shape >= LEFT_FOOT) {
        p.x *= shape == LEFT_FOOT ? 1.0 : -1.0;
        float ball = oval(p - size * vec2(-0.08, 0.36), size * vec2(0.92, 0.64));
        return min(ball, oval(p + size * vec2(0.0, 0.56), size * vec2(0.68, 0.44)));
    }
    float gap = abs(length(p) - size.x + STROKE) - STROKE;
    if (shape != RING) {
        gap = min(gap, length(p) - 0.25 * size.x);
    }
    if (shape == ARROW) {
        vec2 q = vec2(abs(p.x), p.y) / size.x;
        float head = max(dot(q - vec2(0.0, 2.3), vec2(0.83, 0.55)), 1.45 - 0.35 * q.x - q.y);
        gap = min(gap, head * size.x);
    }
    return gap;
}

void main() {
    int shape = int(v_form.z);
    float gap = outside(shape, v_place, v_form.xy);
    float cover = clamp(0.5 - gap / max(length(vec2(dFdx(gap), dFdy(gap))), 1e-5), 0.0, 1.0);
    float filling = shape < LINE ? 0.14 * step(length(v_place), v_form.x - STROKE) : 0.0;
    result = vec4(v_colour.rgb, v_colour.a * max(cover, filling));
}
