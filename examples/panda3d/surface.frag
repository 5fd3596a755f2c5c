#version 330
// Sun, shadow and haze on flat faces, with patterns in place of textures.

uniform struct {
    sampler2DShadow shadowMap;
    mat4 shadowViewMatrix;
} p3d_LightSource[1];
uniform mat4 p3d_ViewMatrix, p3d_ProjectionMatrix;
uniform int material;
uniform vec3 toSun, sky;
uniform sampler2D trodden;
uniform float troddenSize;

in vec3 place, color;
out vec4 pixel;

const int PAINT = 0, LEVEL = 1, TIMBER = 2;

float hashOf(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453); }

float noise(vec2 at) {
    vec2 cell = floor(at), t = smoothstep(0.0, 1.0, fract(at));
    return mix(mix(hashOf(cell), hashOf(cell + vec2(1, 0)), t.x),
               mix(hashOf(cell + vec2(0, 1)), hashOf(cell + 1.0), t.x), t.y);
}

// The shade of blocks in staggered rows, with dark joints.
float blocks(vec2 at) {
    at.x += 0.5 * floor(at.y);
    vec2 inside = 0.5 - abs(fract(at) - 0.5);
    return (0.88 + 0.2 * hashOf(floor(at))) * mix(0.75, 1.0, smoothstep(0.0, 0.04, min(inside.x, inside.y / 2.0)));
}

vec3 albedo(vec3 normal) {
    if (material == PAINT) return color;
    if (material == TIMBER) {
        bool isIron = abs(fract(color.z / 1.2) - 0.5) < 0.07;
        return isIron ? vec3(0.04) : vec3(0.26, 0.12, 0.04) * blocks(vec2(0.5, color.x / 0.4));
    }
    if (place.z < 0.01) {
        vec3 grass = mix(vec3(0.13, 0.23, 0.05), vec3(0.24, 0.31, 0.08), noise(place.xy / 7.0));
        return mix(grass, vec3(0.33, 0.25, 0.14), 0.85 * texture(trodden, place.yx / troddenSize + 0.5).r);
    }
    vec2 across = abs(normal.z) > 0.5 ? place.xy / 1.3 : vec2(place.x + place.y, 2.0 * place.z) / 1.3;
    return vec3(0.46, 0.41, 0.33) * blocks(across) * mix(0.75, 1.0, smoothstep(0.0, 2.5, place.z));
}

void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    pixel = vec4(1);
    if (p3d_ProjectionMatrix[3][3] == 1.0) return;  // the sun's own view needs only depth

    vec4 seen = p3d_ViewMatrix * vec4(place + 0.06 * (normal + toSun), 1);
    vec4 fromSun = p3d_LightSource[0].shadowViewMatrix * seen;
    float sun = max(dot(normal, toSun), 0.0) * textureProj(p3d_LightSource[0].shadowMap, fromSun);
    vec3 light = vec3(1.25, 1.1, 0.85) * sun + vec3(0.37, 0.41, 0.52) * (1.0 + 0.3 * normal.z);
    pixel.rgb = mix(pow(albedo(normal) * light, vec3(1.0 / 2.2)), sky, smoothstep(55.0, 330.0, length(seen.xyz)));
}
