#version 150
#pragma include "frame.glsl"
#pragma include "colour.glsl"
#pragma include "sunlit.glsl"

// An imported material, lit in linear colour: PBR, TOON, or neither for an unlit one. A macro such
// as NORMAL_MAP is defined for each map that it has. The result is premultiplied by its opacity.
uniform sampler2D picture;
uniform vec3 light_colour;
uniform vec3 emission;
uniform float normal_scale;
uniform vec2 opacities;  // with HOLES, those from the first, up to the second, are drawn
uniform sampler2D normal_map, emission_map;
uniform mat4 normal_place, emission_place;

in vec4 v_uvs;
in vec4 v_colour;
in vec3 v_normal;
in vec3 v_to_eye;
#ifdef TINTED
flat in vec3 v_tints[5];
#else
const vec3 v_tints[5] = vec3[5](vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
#endif
out vec4 result;

#ifdef PBR
#pragma include "pbr.glsl"
#endif
#ifdef TOON
#pragma include "mtoon.glsl"
#endif

// The tangents come from how the uvs change across the screen, so a mesh needs none.
vec3 surface_normal(vec4 uvs) {
    vec3 normal = normalize(v_normal);
#ifdef NORMAL_MAP
    vec2 uv = placed(normal_place, uvs);
    vec3 first = cross(dFdy(-v_to_eye), normal), second = cross(normal, dFdx(-v_to_eye));
    vec3 across = first * dFdx(uv.x) + second * dFdy(uv.x);
    vec3 down = first * dFdx(uv.y) + second * dFdy(uv.y);
    float size = inversesqrt(max(max(dot(across, across), dot(down, down)), 1e-30));
    vec3 bump = texture(normal_map, uv).xyz * 2.0 - 1.0;
    bump.xy *= normal_scale * (gl_FrontFacing ? size : -size);
    normal = normalize(across * bump.x - down * bump.y + normal * bump.z);
#endif
#ifdef OUTLINE
    return normal;
#else
    return gl_FrontFacing ? normal : -normal;
#endif
}

void main() {
    vec4 uvs = v_uvs;
#ifdef SCROLLS
    uvs.xy = scrolled(uvs);
#endif
    vec4 texel = texture(picture, uvs.xy);
    vec3 base = texel.rgb * v_colour.rgb;
    float opacity = min(texel.a * v_colour.a, 1.0);
    vec3 normal = surface_normal(uvs), to_eye = normalize(v_to_eye);
    vec3 glow = emission + v_tints[0];
#ifdef EMISSION_MAP
    glow *= texture(emission_map, placed(emission_place, uvs)).rgb;
#endif

    vec4 colour = vec4(base, 1.0);
#ifdef PBR
    colour = pbr(base, glow, normal, to_eye, uvs);
#endif
#ifdef TOON
    colour = mtoon(base, glow, normal, to_eye, uvs);
#endif
#ifdef HOLES
    if (opacity < opacities.x || opacity >= opacities.y) {
        discard;
    }
#endif
#ifdef BLENDED
    colour.a *= opacity;
#endif
    result = vec4(srgb_of(colour.rgb), 1.0) * colour.a;
}
