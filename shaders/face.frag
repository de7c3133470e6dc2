#version 150
#pragma include "toon.glsl"
#ifdef BAKED
float sunlit() { return 1.0; }
#else
#pragma include "sunlit.glsl"
#endif

// Draws the features. Lengths are millimetres to the left of and above the point between the eyes.
uniform vec3 iris_colour;
uniform vec3 brow_colour;
uniform vec3 lip_colour;
uniform vec4 style;  // eye height, lash and brow thickness, blush

in vec2 v_uv;
in vec3 v_colour;
in vec3 v_light;
in float v_front;
flat in vec4 v_expression;
flat in vec4 v_motion;
flat in vec4 v_lips;
flat in vec2 v_gaze;
out vec4 result;

const float EYE_X = 35.0;
const float EYE_HALF_WIDTH = 17.5;
const float MOUTH_Y = -56.0;
const vec3 LASH = vec3(0.15, 0.08, 0.09);
const vec3 TEETH = vec3(1.0, 0.98, 0.95);
const vec3 TONGUE = vec3(0.92, 0.50, 0.50);

float pixel = 1.0;  // a pixel's size on the face

// How much of this pixel lies where `distance` is negative.
float inside(float distance) {
    return clamp(0.5 - distance / pixel, 0.0, 1.0);
}

// How much of it a line covers. Far away the line stays a little bold, so that it still reads.
float stroke(float offset, float thickness) {
    float bold = max(thickness, min(thickness * 1.9, 1.1 * pixel));
    return inside(offset - bold / 2.0) - inside(offset + bold / 2.0);
}

float blot(vec2 offset, vec2 radii) {
    return 1.0 - smoothstep(0.0, 1.0, length(offset / radii));
}

vec3 draw_eye(vec3 colour, vec2 p) {
    float smile = max(v_expression.x, 0.0), sorrow = v_expression.z, lids = v_expression.w;
    float t = (abs(p.x) - EYE_X) / EYE_HALF_WIDTH;  // -1 by the nose, 1 at the outer corner
    float arch = max(1.0 - t * t, 0.0);
    float corners = -1.0 + t * (1.6 - 1.4 * sorrow);
    float lower = corners - style.x * pow(arch, 0.75) * (0.36 - 0.24 * smile + 0.06 * lids);
    float upper = corners + style.x * pow(arch, 0.6)
        * (0.64 + 0.25 * lids - 0.10 * t - 0.24 * sorrow * t + 0.10 * min(sorrow, 0.0));
    float shut = corners + arch * (9.5 * smile - 3.5);
    float blink = min(v_motion.y + max(v_motion.w * sign(p.x), 0.0), 1.0);
    upper = mix(upper, shut, blink);
    lower = min(mix(lower, shut, blink), upper);
    float within = inside((abs(t) - 1.0) * EYE_HALF_WIDTH);

    vec2 gaze = clamp(v_gaze * vec2(19.0, 14.0), vec2(-9.0, -5.5), vec2(9.0, 5.5));
    vec2 q = p - vec2(sign(p.x) * (EYE_X - 0.8), 0.12 * style.x) - gaze;
    float radius = (4.2 + 0.27 * style.x) * (1.0 - 0.14 * max(lids, 0.0));
    float from_pupil = length(q * vec2(1.0, 0.88));
    vec3 iris = iris_colour * mix(1.45, 0.45, smoothstep(-radius, radius * 0.6, q.y));
    iris = mix(iris, LASH, max(inside(from_pupil - radius * 0.45), 0.7 * inside(radius - 1.1 - from_pupil)));
    vec3 ball = mix(vec3(1.0, 0.99, 0.97), iris, inside(from_pupil - radius));
    ball *= 1.0 - 0.25 * (1.0 - smoothstep(1.0, 4.5, upper - p.y));
    ball = mix(ball, vec3(1.0), inside(distance(q, radius * vec2(-0.36, 0.34)) - radius * 0.22));
    colour = mix(colour, ball, within * (inside(p.y - upper) - inside(p.y - lower)));

    float open = 1.0 - blink;
    vec3 crease = colour * vec3(0.72, 0.55, 0.52);
    colour = mix(colour, crease, stroke(p.y - lower, 0.9) * within * smoothstep(-0.8, 0.5, t) * open);
    colour = mix(colour, crease, stroke(p.y - upper - style.y - 2.0, 0.6) * arch * open * 0.8);
    float lash = style.y * smoothstep(-1.25, 0.2, t) * (1.0 - smoothstep(0.9, 1.28, t));
    float flick = max(t - 1.0, 0.0) * 6.0;
    return mix(colour, LASH, stroke(p.y - upper - flick - lash * 0.4, lash));
}

vec3 draw_brow(vec3 colour, vec2 p) {
    float raised = v_expression.y, sorrow = v_expression.z;
    float t = (abs(p.x) - EYE_X - 1.0 + 2.5 * abs(sorrow)) / 21.0;
    float arch = (1.0 - t * t) * (3.0 + 1.5 * raised - 3.6 * abs(sorrow));
    float height = 11.0 + 0.5 * style.x + 5.5 * raised + arch - 0.8 * t + sorrow * (1.5 - 6.5 * t);
    float thickness = style.z * (1.0 - smoothstep(0.0, 1.15, t)) * smoothstep(-1.08, -0.85, t);
    return mix(colour, brow_colour, stroke(p.y - height, thickness * 1.15));
}

vec3 draw_mouth(vec3 colour, vec2 p) {
    float open = v_motion.x, wide = max(v_motion.z, 0.0), pursed = max(-v_motion.z, 0.0);
    float pressed = v_lips.x, bitten = v_lips.y, teeth = v_lips.z, tongue = v_lips.w;
    float smile = v_expression.x * (1.0 - 0.75 * pursed);
    float half_width = 15.0 + 6.5 * max(smile, 0.0) - 1.5 * min(smile, 0.0) - 2.0 * open;
    half_width = half_width * (1.0 - 0.5 * pursed) + 4.0 * wide - 1.0 * pressed + 1.0 * bitten;
    float t = p.x / half_width;
    float arch = max(1.0 - t * t, 0.0);
    float line = MOUTH_Y + (1.3 + 7.0 * smile + 2.5 * min(smile, 0.0)) * (min(t * t, 1.3) - 0.4);
    float gap = (15.0 + 7.0 * pursed) * open + 5.5 * smoothstep(0.45, 1.0, smile) * (1.0 - 0.6 * open);
    gap = mix(gap * (1.0 - pressed), 5.4, bitten);
    line += 2.4 * bitten * arch;
    float upper = line + gap * pow(arch, 0.5) * (0.34 - 0.08 * smile + 0.15 * pursed);
    float lower = line - gap * pow(arch, 0.6) * 0.75;
    float within = inside((abs(t) - 1.0) * half_width);

    vec2 full = arch * (1.0 + 0.45 * pursed) * vec2(2.6 + 0.5 * pressed + 0.6 * bitten, 4.4 - 0.6 * pressed - 0.8 * bitten);
    float lips = 1.0 - smoothstep(-0.8, 0.8, max(p.y - upper - full.x, lower - p.y - full.y));
    colour = mix(colour, lip_colour, (0.62 + 0.2 * max(pressed, bitten)) * lips * smoothstep(0.0, 0.5, arch));
    vec3 cavity = mix(vec3(0.42, 0.12, 0.15), vec3(0.88, 0.45, 0.45), blot(vec2(p.x, p.y - lower), vec2(14.0, gap * 0.7 + 0.01)));
    float upper_teeth = mix(min(2.8 + 1.5 * wide, gap * 0.5) * max(1.0 - pursed, teeth), gap, bitten);
    float lower_teeth = teeth * min(3.0, gap * 0.38);
    cavity = mix(cavity, TEETH, max(inside(upper - p.y - upper_teeth), min(8.0 * teeth, 1.0) * inside(p.y - lower - lower_teeth)));
    float tip = tongue * gap * 0.95 * sqrt(max(1.0 - p.x * p.x / 64.0, 0.0)) - 0.3;
    cavity = mix(cavity, TONGUE, inside(p.y - lower - tip) * min(4.0 * tongue, 1.0));
    colour = mix(colour, cavity, within * (inside(p.y - upper) - inside(p.y - lower)));
    // Pressed or bitten, the lower lip is rolled in, which leaves a crease under it.
    colour *= 1.0 - max(pressed, bitten) * vec3(0.1, 0.2, 0.2) * blot(vec2(p.x, p.y - lower + 7.0), vec2(10.0, 2.6));
    float seam = mix(1.5 + 0.2 * pressed, 0.8 + 0.3 * bitten, min(gap / 4.0, 1.0));
    float edges = max(stroke(p.y - upper, seam), stroke(p.y - lower, 0.7 + 0.6 * bitten));
    return mix(colour, vec3(0.42, 0.16, 0.16), within * edges);
}

void main() {
    vec2 p = v_uv * 1000.0;
    pixel = max(length(vec2(dFdx(p.y), dFdy(p.y))), 0.02);

    vec3 colour = v_colour;
    float blush = style.w * (0.75 + 0.45 * v_expression.x);
    colour *= 1.0 - blush * vec3(0.0, 0.30, 0.24) * blot(vec2(abs(p.x) - 45.0, p.y + 25.0), vec2(27.0, 17.0));
    colour *= 1.0 - vec3(0.12, 0.26, 0.28) * blot(p - vec2(0.0, -36.0), vec2(8.5, 3.6));
    colour *= 1.0 - vec3(0.04, 0.10, 0.11) * blot(p - vec2(4.0, -25.0), vec2(4.0, 14.0));
    colour *= 1.0 - vec3(0.07, 0.15, 0.15) * smoothstep(30.0, 52.0, p.y);  // under the hair
    colour = draw_mouth(draw_brow(draw_eye(colour, p), p), p);

    colour = mix(v_colour, colour, step(0.1, v_front));
    result = vec4(toon(colour, v_light + vec3(0.22, 0.25, 0.0), sunlit()), 1.0);
}
