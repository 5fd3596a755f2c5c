#include "throng/io/arena.hpp"

#include <gmock/gmock.h>

#include <bit>

#include "tests/support/must.hpp"
#include "tests/tools/mesh_measures.hpp"
#include "throng/world.hpp"

namespace throng::testing {
namespace {

/// FNV-1a over the bits of every corner.
std::uint64_t fingerprint(const Mesh& mesh) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const std::uint32_t index : mesh.indices) {
        for (int axis = 0; axis < 3; ++axis) {
            hash = (hash ^ std::bit_cast<std::uint64_t>(mesh.vertices[index][axis])) * 0x100000001b3;
        }
    }
    return hash;
}

TEST(Arena, GivesEachCharacterAboutFiveSquareMetres) {
    for (const std::size_t characters : {2000, 3333, 50'000, 400'000}) {
        const Vec3d size = measure(must(io::makeArena(characters))).bounds.size();
        EXPECT_NEAR(size.x * size.y / 1e4 / static_cast<double>(characters), 5.25, 0.25) << characters;
    }
    EXPECT_EQ(measure(must(io::makeArena(1))).bounds.size().x, 9600);
    EXPECT_THAT(io::makeArena(kMaxCharacters + 1).status().message(), ::testing::HasSubstr("16777217"));
}

// Recorded on x86-64 with GCC. Every machine must agree; a deliberate change to the arena changes it.
TEST(Arena, DependsOnItsSeedAlone) {
    EXPECT_EQ(fingerprint(must(io::makeArena(5000, 1))), 0x303c8a58348bbb85U);
    EXPECT_NE(fingerprint(must(io::makeArena(5000, 2))), fingerprint(must(io::makeArena(5000, 1))));
}

TEST(Arena, HasNoSlopeTooSteepToWalk) {
    for (const Face& face : facesOf(must(io::makeArena(200'000)))) {
        const double upward = std::abs(face.area.z) / face.size();
        ASSERT_TRUE(upward < 1e-9 || upward >= CharacterDef().walkableFloorZ) << upward;
    }
}

TEST(Arena, EvenTheSmallestHasABridgeToWalkUnder) {
    for (std::uint64_t seed = 1; seed <= 9; ++seed) {
        const std::vector<Face> faces = facesOf(must(io::makeArena(1, seed)));
        const auto isLevelFloorBelow = [&](const Face& floor, Vec3d ceiling) {
            const Vec3d offset = ceiling - floor.corners[0];
            return floor.area.z == floor.size() && std::hypot(offset.x, offset.y) < 300 &&
                   offset.z > 2 * CharacterDef::thirdPerson().halfHeight;
        };
        EXPECT_TRUE(std::ranges::any_of(faces, [&](const Face& ceiling) {
            return ceiling.area.z == -ceiling.size() && std::ranges::any_of(faces, [&](const Face& floor) {
                       return isLevelFloorBelow(floor, ceiling.corners[0]);
                   });
        })) << seed;
    }
}

}  // namespace
}  // namespace throng::testing
