// Whatever the mesh calls reachable on a real level, a character walks to.
#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/navigation/real_levels.hpp"
#include "tests/navigation/walkers.hpp"
#include "throng/io/arena.hpp"

namespace throng::testing {
namespace {

std::size_t askedFor(const char* variable, std::size_t usual) {
    const char* given = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    return given != nullptr ? std::strtoul(given, nullptr, 10) : usual;
}

void expectAllToArrive(const Mesh& mesh, const CharacterDef& def, float tick, std::size_t sharing,
                       std::uint64_t seed) {
    Walkers walkers(mesh);
    std::vector<Vec3d> starts(askedFor("THRONG_WALKS", 150));
    must(walkers.world.level().scatter(def, 7 + seed, starts));
    walkers.spawn(starts, def);
    Navigation& navigation = walkers.world.navigation();
    must(navigation.bake({0, 1}));
    std::vector<NavPoint> drawn(starts.size());
    must(navigation.randomPoints({0, 1}, starts, 5000, 3 + seed, drawn));
    std::vector<Vec3d> goals(starts.size());
    for (std::size_t i = 0; i < goals.size(); ++i) goals[i] = drawn[i - i % sharing].position;
    std::vector<float> lengths(starts.size());
    must(navigation.distances({0, 1}, starts, goals, lengths));
    must(walkers.world.navigate(walkers.characters, goals));

    std::vector<double> allowed(starts.size());
    for (std::size_t i = 0; i < allowed.size(); ++i)
        allowed[i] = lengths[i] == kNoWay ? -1 : 4 + 1.8 * lengths[i] / def.maxWalkSpeed;
    EXPECT_GT(std::ranges::count_if(allowed, [](double seconds) { return seconds > 0; }),
              static_cast<long>(starts.size() / 20));
    std::vector<std::string> troubles(starts.size());
    const auto note = [&](std::size_t i, std::string_view what) {
        const Vec3d at = walkers[i].feet, aim = walkers.progress(i).aim;
        for (const double part : {at.x, at.y, at.z, aim.x, aim.y, aim.z})
            troubles[i] += std::to_string(std::lround(part)) + ' ';
        troubles[i].append(what).append("; ");
    };
    while (std::ranges::max(allowed) > 0) {
        walkers.run(tick, tick);
        for (const Event& event : walkers.world.events()) {
            const std::size_t i = event.character.index;
            if (event.kind == EventKind::Arrived) allowed[i] = -1;
            const bool fell = event.kind == EventKind::Landed && event.speed > 400;
            if (allowed[i] > 0 && (fell || event.kind == EventKind::Stuck || event.kind == EventKind::NoWay))
                note(i, name(event.kind));
        }
        for (std::size_t i = 0; i < allowed.size(); ++i) {
            if (allowed[i] < 0 || allowed[i] > walkers.clock) continue;
            allowed[i] = -1;
            note(i, "late");
            ADD_FAILURE() << "seed " << seed << ", radius " << def.radius
                          << ", place and aim: " << troubles[i] << "from " << starts[i].x << ' '
                          << starts[i].y << ' ' << starts[i].z;
        }
    }
}

void expectWalksToArrive(const Mesh& mesh) {
    for (std::uint64_t seed = 0; seed < askedFor("THRONG_SEEDS", 1); ++seed) {
        expectAllToArrive(mesh, {}, 1.0F / 60, 1, seed);
        expectAllToArrive(mesh, CharacterDef::thirdPerson(), 1.0F / 30, 25, seed);
        expectAllToArrive(mesh, {.radius = 20, .stepHeight = 30, .maxWalkSpeed = 200}, 1.0F / 20, 1, seed);
    }
}

class RealWalks : public ::testing::TestWithParam<NamedLevel> {};

TEST_P(RealWalks, AllArrive) {
    const std::optional<Mesh> mesh = GetParam().load();
    if (!mesh) GTEST_SKIP() << kNoDataFiles;
    expectWalksToArrive(*mesh);
}

TEST(ArenaWalks, AllArrive) { expectWalksToArrive(must(io::makeArena(1000, 1))); }

INSTANTIATE_TEST_SUITE_P(Files, RealWalks, ::testing::ValuesIn(kNavLevels),
                         [](const auto& level) { return level.param.name; });

}  // namespace
}  // namespace throng::testing
