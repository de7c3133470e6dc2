// VRM's MToon 1.0. Its makers tune it under one white light, so little of ours is ambient.
uniform vec3 shade, matcap, rim, outline, scroll;
uniform float shift, shift_scale, toony, evenness, rim_power, rim_lift, rim_lighting, outline_lighting;
uniform sampler2D shade_map, shift_map, matcap_map, rim_map, scroll_map;
uniform mat4 shade_place, shift_place, rim_place, scroll_place;
uniform vec3 clock;  // x is the stage's time, in seconds
#ifdef OUTLINE
in float v_cover;
#endif

const float KEY = 0.92, SKY = 0.11, GROUND = 0.05;  // what each gives a white surface that faces it

vec2 scrolled(vec4 uvs) {
    vec3 moved = scroll * clock.x;
#ifdef SCROLL_MAP
    moved *= texture(scroll_map, placed(scroll_place, uvs)).b;
#endif
    return mat2(cos(moved.z), -sin(moved.z), sin(moved.z), cos(moved.z)) * (uvs.xy - 0.5) + 0.5 + moved.xy;
}

vec4 mtoon(vec3 base, vec3 glow, vec3 normal, vec3 to_eye, vec4 uvs) {
    vec3 shaded = shade + v_tints[1], light = linear_of(light_colour);
    float facing = dot(normal, key_light(to_eye)) + shift;
#ifdef SHADE_MAP
    shaded *= texture(shade_map, placed(shade_place, uvs)).rgb;
#endif
#ifdef SHIFT_MAP
    facing += shift_scale * texture(shift_map, placed(shift_place, uvs)).r;
#endif
    float edge = max(2.0 * (1.0 - toony), min(fwidth(facing), 0.2) + 1e-5);
    float lit = clamp(0.5 + facing / edge, 0.0, 1.0) * sunlit();
    float ambient = mix(GROUND, SKY, 0.5 + 0.5 * normal.y * (1.0 - evenness));
    vec3 colour = (KEY * mix(shaded, base, lit) + ambient * base) * light;

    vec3 shine = (rim + v_tints[3]) * pow(clamp(1.0 - dot(normal, to_eye) + rim_lift, 1e-6, 1.0), rim_power);
#ifdef MATCAP_MAP
    vec3 right = normalize(vec3(to_eye.z, 0.0, -to_eye.x) + vec3(1e-6, 0.0, 0.0));
    vec2 on_ball = 0.5 + 0.495 * vec2(dot(right, normal), -dot(cross(to_eye, right), normal));
    shine += (matcap + v_tints[2]) * texture(matcap_map, on_ball).rgb;
#endif
#ifdef RIM_MAP
    shine *= texture(rim_map, placed(rim_place, uvs)).rgb;
#endif
    colour += shine * mix(vec3(1.0), light, rim_lighting) + glow;
#ifdef OUTLINE
    return vec4((outline + v_tints[4]) * mix(vec3(1.0), colour, outline_lighting), v_cover);
#else
    return vec4(colour, 1.0);
#endif
}
