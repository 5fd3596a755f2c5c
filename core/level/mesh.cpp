#include "throng/mesh.hpp"

#include "core/level/shapes.hpp"

namespace throng {
namespace {

/// A vertex on an edge is the same to the bit in both faces, since it is a sum of two terms.
void appendSphereFace(Mesh& mesh, const SphereDef& def, Vec3d a, Vec3d b, Vec3d c) {
    const auto n = static_cast<std::uint32_t>(def.divisions);
    for (std::uint32_t row = 0; row <= n; ++row) {
        for (std::uint32_t along = 0; along <= row; ++along) {
            const auto own = static_cast<std::uint32_t>(mesh.vertices.size());
            const Vec3d way = a * (n - row) + b * (row - along) + c * along;
            mesh.vertices.push_back(def.center + way * (def.radius / length(way)));
            if (row == n) continue;
            mesh.indices.insert(mesh.indices.end(), {own, own + row + 1, own + row + 2});
            if (along < row) mesh.indices.insert(mesh.indices.end(), {own, own + row + 2, own + 1});
        }
    }
}

void appendSphere(Mesh& mesh, const SphereDef& def) {
    constexpr double kGolden = 1.618033988749895;
    Vec3d corners[12];
    for (int i = 0; i < 12; ++i) {
        corners[i][i % 3] = (i / 3 & 1) != 0 ? 1 : -1;
        corners[i][(i + 1) % 3] = i / 6 != 0 ? kGolden : -kGolden;
    }
    const auto isEdge = [&](int i, int j) { return i != j && dot(corners[i], corners[j]) > 0; };
    for (int a = 0; a < 12; ++a) {
        for (int b = a + 1; b < 12; ++b) {
            for (int c = a + 1; isEdge(a, b) && c < 12; ++c) {
                if (isEdge(a, c) && isEdge(b, c) && dot(cross(corners[a], corners[b]), corners[c]) > 0)
                    appendSphereFace(mesh, def, corners[a], corners[b], corners[c]);
            }
        }
    }
}

}  // namespace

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

Status Mesh::add(const SphereDef& def) {
    return guarded([&]() -> Status {
        THRONG_TRY(detail::checkPosition(def.center, "the sphere's centre"));
        THRONG_TRY(checkRange("the sphere's radius", def.radius, 0.01, kMaxPieceSize / 2));
        THRONG_TRY(checkRange("the sphere's divisions", def.divisions, 1, 256));
        const auto n = static_cast<std::size_t>(def.divisions);
        THRONG_TRY(detail::makeRoom(vertices, indices, 10 * (n + 1) * (n + 2), 20 * n * n).status());
        appendSphere(*this, def);
        return {};
    });
}

Status Mesh::add(const HeightfieldDef& def) {
    return guarded([&] { return detail::appendShape(vertices, indices, def); });
}

}  // namespace throng
