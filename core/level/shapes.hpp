// Turns boxes and heightfields into triangles, in the vectors of a Mesh or in the library's own arrays.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "throng/mesh.hpp"

namespace throng::detail {

/// Makes room first, so that a failure leaves both arrays as they were. Returns the first new vertex.
template <class Vertices, class Indices>
Result<std::uint32_t> makeRoom(Vertices& vertices, Indices& indices, std::size_t moreVertices,
                               std::size_t moreTriangles) {
    const std::size_t triangles = indices.size() / 3 + moreTriangles;
    if (triangles > kMaxPieceTriangles || vertices.size() + moreVertices > 3 * kMaxPieceTriangles) {
        return fail(ErrorCode::LimitExceeded, "the mesh would have ", triangles, " triangles and ",
                    vertices.size() + moreVertices, " vertices; the limits are ", kMaxPieceTriangles, " and ",
                    3 * kMaxPieceTriangles);
    }
    reserveFor(vertices, vertices.size() + moreVertices);
    reserveFor(indices, 3 * triangles);
    return static_cast<std::uint32_t>(vertices.size());
}

template <class Indices>
void appendQuad(Indices& indices, std::uint32_t first, const std::array<std::uint32_t, 4>& quad) {
    for (const int corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + quad[corner]);
}

template <class Vertices, class Indices>
Status appendShape(Vertices& vertices, Indices& indices, const BoxDef& def) {
    THRONG_TRY(checkPosition(def.center, "the box's centre"));
    for (int axis = 0; axis < 3; ++axis) {
        THRONG_TRY(checkRange("the box's half size", def.halfSize[axis], 0, kMaxPieceSize / 2));
    }
    const Result<Rotation> rotation = toRotation(def.rotation);
    THRONG_TRY(rotation.status());
    const Result<std::uint32_t> first = makeRoom(vertices, indices, 8, 12);
    THRONG_TRY(first.status());

    for (int corner = 0; corner < 8; ++corner) {
        vertices.push_back(def.center + *rotation * cornerOf({def.halfSize * -1, def.halfSize}, corner));
    }
    constexpr std::array<std::uint32_t, 4> kFaces[] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                                       {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (const auto& face : kFaces) appendQuad(indices, *first, face);
    return {};
}

template <class Vertices, class Indices>
Status appendShape(Vertices& vertices, Indices& indices, const HeightfieldDef& def) {
    const std::size_t samples = std::size_t{def.columns} * def.rows;
    if (def.columns < 2 || def.rows < 2 || def.heights.size() != samples) {
        return invalid("the heightfield has ", def.columns, " columns, ", def.rows, " rows and ",
                       def.heights.size(), " heights; it needs at least 2 by 2, and one height for each");
    }
    THRONG_TRY(checkRange("the heightfield's X spacing", def.spacingX, 0.01, kMaxPieceSize));
    THRONG_TRY(checkRange("the heightfield's Y spacing", def.spacingY, 0.01, kMaxPieceSize));
    const auto sample = [&](std::size_t index) {
        const std::size_t row = index / def.columns;
        return def.corner + Vec3d{static_cast<double>(index % def.columns) * def.spacingX,
                                  static_cast<double>(row) * def.spacingY, def.heights[index]};
    };
    for (std::size_t i = 0; i < samples; ++i) THRONG_TRY(checkPosition(sample(i), "heightfield sample ", i));
    const Result<std::uint32_t> first =
        makeRoom(vertices, indices, samples, std::size_t{2} * (def.columns - 1) * (def.rows - 1));
    THRONG_TRY(first.status());

    for (std::size_t i = 0; i < samples; ++i) vertices.push_back(sample(i));
    for (std::uint32_t row = 0; row + 1 < def.rows; ++row) {
        for (std::uint32_t column = 0; column + 1 < def.columns; ++column) {
            appendQuad(indices, *first + row * def.columns + column, {0, 1, def.columns + 1, def.columns});
        }
    }
    return {};
}

}  // namespace throng::detail
