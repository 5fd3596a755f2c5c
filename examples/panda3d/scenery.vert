#version 330

uniform mat4 p3d_ModelMatrix, p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec3 place, color;

void main() {
    place = (p3d_ModelMatrix * p3d_Vertex).xyz;
    color = p3d_Vertex.xyz;  // for the patterns, which move with a piece
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}
