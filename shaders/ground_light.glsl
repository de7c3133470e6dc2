uniform sampler2D floor_light;

// The baked light at a place on its map.
vec3 ground_light(vec2 place) {
    return textureLod(floor_light, place, 0.0).rgb * 1.25;
}
