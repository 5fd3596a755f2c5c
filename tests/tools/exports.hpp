// The files that fixtures/exports/make.py makes with Blender, gltfpack and Draco's encoder.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/geometry.hpp"
#include "throng/io/clip_file.hpp"

namespace throng::testing {

inline std::filesystem::path exported(std::string_view name) {
    return std::filesystem::path(THRONG_SAMPLES_DIR "/../exports") / name;
}

/// Whether this build lacks the library for that file.
inline bool cannotRead(std::string_view name) {
    const Status status = io::loadLevelMesh(exported(name)).status();
    return status.code() == ErrorCode::Unsupported &&
           status.message().find("THRONG_WITH_") != std::string::npos;
}

/// Sums that do not depend on how faces are split or ordered, and do on where they are and which way they
/// face.
struct SurfaceSums {
    std::size_t triangles = 0;
    double area = 0;
    Vec3d facing, center;
    Boundsd bounds = kEmptyBounds;

    explicit SurfaceSums(const Mesh& mesh) : triangles(mesh.triangleCount()) {
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const Vec3d a = mesh.vertices[mesh.indices[i]], b = mesh.vertices[mesh.indices[i + 1]],
                        c = mesh.vertices[mesh.indices[i + 2]];
            const Vec3d normal = cross(b - a, c - a) * 0.5;
            area += length(normal);
            facing = facing + normal;
            center = center + (a + b + c) * (length(normal) / 3);
            for (const Vec3d corner : {a, b, c}) include(bounds, corner);
        }
        center = center * (1 / area);
    }
};

inline void expectSameSurface(const Mesh& mesh, const Mesh& twin, double tolerance) {
    const SurfaceSums actual(mesh), expected(twin);
    const double areaTolerance = 4 * tolerance * std::sqrt(expected.area);
    EXPECT_EQ(actual.triangles, expected.triangles);
    EXPECT_NEAR(actual.area, expected.area, areaTolerance);
    EXPECT_TRUE(isNear(actual.facing, expected.facing, areaTolerance));
    EXPECT_TRUE(isNear(actual.center, expected.center, tolerance));
    EXPECT_TRUE(isNear(actual.bounds.min, expected.bounds.min, tolerance));
    EXPECT_TRUE(isNear(actual.bounds.max, expected.bounds.max, tolerance));
}

inline Status refusalOfLevel(std::string_view name, std::string_view bytes) {
    return io::loadLevelMesh(ScratchFolder().write(name, bytes)).status();
}

inline ::testing::AssertionResult isBadFile(const Status& status, std::string_view words) {
    return isRefused(status, words, ErrorCode::BadFile);
}

}  // namespace throng::testing
