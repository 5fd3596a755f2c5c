#include "throng/mesh.hpp"

#include "core/level/shapes.hpp"

namespace throng {

Status detail::validate(const TrianglesDef& def) {
    if (def.indices.size() % 3 != 0) {
        return invalid("there are ", def.indices.size(), " indices, which is not a multiple of 3");
    }
    if (def.indices.size() / 3 > kMaxPieceTriangles) {
        return fail(ErrorCode::LimitExceeded, "there are ", def.indices.size() / 3,
                    " triangles; the limit for one piece is ", kMaxPieceTriangles);
    }
    for (std::size_t i = 0; i < def.indices.size(); ++i) {
        const std::uint32_t index = def.indices[i];
        if (index >= def.vertices.size()) {
            return invalid("triangle ", i / 3, " uses vertex ", index, ", but there are only ",
                           def.vertices.size());
        }
        THRONG_TRY(checkPosition(def.vertices[index], "vertex ", index));
    }
    return {};
}

Status Mesh::add(const TrianglesDef& def) {
    return guarded([&]() -> Status {
        THRONG_TRY(detail::validate(def));
        // Copied before making room, since `def` may view this very mesh.
        std::vector<Vec3d> newVertices(def.vertices.size());
        for (std::size_t i = 0; i < newVertices.size(); ++i) newVertices[i] = def.vertices[i];
        const std::vector<std::uint32_t> newIndices(def.indices.begin(), def.indices.end());

        const auto first = detail::makeRoom(vertices, indices, newVertices.size(), newIndices.size() / 3);
        THRONG_TRY(first.status());
        vertices.insert(vertices.end(), newVertices.begin(), newVertices.end());
        for (const std::uint32_t index : newIndices) indices.push_back(*first + index);
        return {};
    });
}

Status Mesh::add(const BoxDef& def) {
    return guarded([&] { return detail::appendShape(vertices, indices, def); });
}

Status Mesh::add(const HeightfieldDef& def) {
    return guarded([&] { return detail::appendShape(vertices, indices, def); });
}

}  // namespace throng
