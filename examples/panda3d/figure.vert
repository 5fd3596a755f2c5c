#version 330
// Poses a soldier of boxes from its instance. It faces +Y, with +X to its right, in metres.

uniform isamplerBuffer instances;  // four texels each, as World.cull() wrote them
uniform int first;                 // of this band
uniform vec4 liveries[8];          // by type, with its scale as the alpha
uniform int strikeClip, fallClip;
uniform mat4 p3d_ViewProjectionMatrix;

in vec3 p3d_Vertex;
in vec4 paint;  // its alpha is the share that the livery replaces
in float joint;
out vec3 place, color;

const int BODY = 0, LEFT_THIGH = 1, RIGHT_THIGH = 2, LEFT_SHIN = 3, RIGHT_SHIN = 4, LEFT_ARM = 5, RIGHT_ARM = 6;
const float KNEE = 0.45, HIP = 0.87, SHOULDER = 1.38;
const vec3 ACROSS = vec3(1, 0, 0);

vec3 turned(vec3 v, vec4 q) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// About an axis at this height. About ACROSS, a positive angle takes what hangs below forward.
vec3 swung(vec3 v, float height, vec3 axis, float angle) {
    vec3 pivot = vec3(0, 0, height);
    return pivot + turned(v - pivot, vec4(axis * sin(angle / 2.0), cos(angle / 2.0)));
}

void main() {
    int at = 4 * (first + gl_InstanceID);
    vec4 positionAndPhase = intBitsToFloat(texelFetch(instances, at));
    vec4 orientation = intBitsToFloat(texelFetch(instances, at + 1));
    vec4 gait = intBitsToFloat(texelFetch(instances, at + 2));  // forward, right, speed, clip weight
    ivec4 indices = texelFetch(instances, at + 3);              // the clip's time, then clip, type, character
    float time = intBitsToFloat(indices.x);
    float strike = indices.y == strikeClip ? gait.w : 0.0;
    float fall = indices.y == fallClip ? gait.w : 0.0;

    int part = int(joint);
    float side = part % 2 == 1 ? -1.0 : 1.0;
    float cycle = 6.2831853 * positionAndPhase.w;
    float pace = smoothstep(0.0, 0.8, gait.z) * min(0.35 + 0.12 * gait.z, 0.85) * (1.0 - gait.w);
    float raised = smoothstep(0.0, 0.18, time), struck = smoothstep(0.2, 0.35, time);

    vec3 v = p3d_Vertex;
    if (part == LEFT_SHIN || part == RIGHT_SHIN)
        v = swung(v, KNEE, ACROSS, -pace * (0.3 + 1.6 * max(side * cos(cycle + 0.5), 0.0)));
    if (part >= LEFT_THIGH && part <= RIGHT_SHIN) {
        v = swung(v, HIP, vec3(gait.x, -gait.y, 0), pace * (0.2 + side * sin(cycle)));
        v = swung(v, HIP, ACROSS, 0.45 * side * strike * struck);
    } else {
        float arm = 0.5 - 0.7 * pace * side * sin(cycle) + 2.0 * fall;
        if (part == RIGHT_ARM) arm = mix(arm, 0.5 + 2.2 * raised - 2.4 * struck, strike);
        if (part != BODY) v = swung(v, SHOULDER, ACROSS, arm);
        v = swung(v, HIP, ACROSS, -0.25 * pace * gait.x + strike * (0.2 * raised - 0.6 * struck));
    }
    v.z -= 0.14 * pace * sin(cycle) * sin(cycle);
    float toppled = fall * min(time * time / 0.36, 1.0);
    v = swung(v, 0.0, ACROSS, 1.52 * toppled);
    v.z += 0.1 * toppled - 0.5 * fall * smoothstep(1.9, 2.5, time);

    vec4 livery = liveries[indices.z];
    float variety = fract(float(indices.w) * 0.618034);
    place = positionAndPhase.xyz + turned(v * livery.a * (0.95 + 0.1 * variety), orientation);
    color = mix(paint.rgb, livery.rgb * (0.65 + 0.6 * fract(7.0 * variety)), paint.a);
    gl_Position = p3d_ViewProjectionMatrix * vec4(place, 1);
}
