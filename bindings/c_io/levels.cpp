// Level files.
#include "bindings/c_io/import.hpp"

namespace throng::c {
namespace {

std::vector<std::string> patternsIn(std::string_view list) {
    std::vector<std::string> patterns;
    for (std::size_t start = 0; (start = list.find_first_not_of(", ", start)) != std::string_view::npos;) {
        const std::string_view pattern = list.substr(start, list.find(',', start) - start);
        patterns.emplace_back(pattern.substr(0, pattern.find_last_not_of(' ') + 1));
        start += pattern.size();
    }
    return patterns;
}

/// The reader puts the file's +X forward. This turns it about the up axis to where the host's importer has
/// it.
void turnForHost(Mesh& mesh, const Space& space) {
    if (space.axisOf(2) == 0) return;  // X is up
    const bool negatesX = space.axisOf(2) == 1 && !space.mirrors();
    const Vec3d x = widened(space.in(throng_vec3{negatesX ? -1.0F : 1.0F, 0, 0}, Measure::Direction));
    for (Vec3d& vertex : mesh.vertices)
        vertex = {vertex.x * x.x - vertex.y * x.y, vertex.x * x.y + vertex.y * x.x, vertex.z};
}

Mesh loadForHost(const Space& space, const char* path, const char* nodes, const throng_import_def* def) {
    const throng_import_def given = def != nullptr ? readSized(def, "def") : throng_import_def{};
    io::ImportDef own = importDefOf(given.up, given.unit_cm);
    own.nodes = patternsIn(textOrNone(nodes));
    Mesh mesh = take(io::loadLevelMesh(pathOf(path), own));
    turnForHost(mesh, space);
    return mesh;
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_context_load_level_mesh(throng_context* context, const char* path, const char* nodes,
                                             const throng_import_def* def, throng_level_mesh** mesh) {
    return onContext(context, [&](Call& call) {
        throng_level_mesh*& made = need(mesh, "mesh");
        made = makeObject<throng_level_mesh>(*context, loadForHost(call.space, path, nodes, def));
    });
}

throng_status throng_context_load_piece(throng_context* context, const char* path, const char* nodes,
                                        const throng_import_def* def, throng_piece** piece) {
    return onContext(context, [&](Call& call) {
        throng_piece*& made = need(piece, "piece");
        const Mesh mesh = loadForHost(call.space, path, nodes, def);
        made = makeObject<throng_piece>(*context, take(Piece::bake(mesh.triangles(), context)));
    });
}

throng_status throng_level_mesh_vertex_count(const throng_level_mesh* mesh, uint32_t* vertices) {
    return on(mesh, "mesh", [&](Call& /*call*/) {
        need(vertices, "vertices") = static_cast<std::uint32_t>(mesh->native.vertices.size());
    });
}

throng_status throng_level_mesh_index_count(const throng_level_mesh* mesh, uint32_t* indices) {
    return on(mesh, "mesh", [&](Call& /*call*/) {
        need(indices, "indices") = static_cast<std::uint32_t>(mesh->native.indices.size());
    });
}

throng_status throng_level_mesh_read(const throng_level_mesh* mesh, throng_output vertices,
                                     throng_output indices) {
    return on(mesh, "mesh", [&](Call& call) {
        const Mesh& own = mesh->native;
        const VectorOutput points(call.space, vertices, own.vertices.size(), "vertices", Measure::Length);
        const auto corners = outputOf<std::uint32_t>(indices, own.indices.size(), "indices");
        for (std::size_t i = 0; i < points.size(); ++i) points.set(i, own.vertices[i]);
        for (std::size_t i = 0; i < corners.size(); ++i)
            corners.set(i, own.indices[call.space.windsCounterclockwise() ? i - i % 3 + 2 - i % 3 : i]);
    });
}

void throng_level_mesh_destroy(throng_level_mesh* mesh) { destroyObject(mesh); }
