// What a scene has many of costs each of them no survey of the rest.
#include <gtest/gtest.h>

#include <fstream>
#include <thread>

#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/random.hpp"

#if defined(__unix__)
#include <sys/stat.h>
#endif

namespace throng::testing {
namespace {

TEST(Growth, G5CrowdsShareOneSurveyOfTheLevel) {
    const auto bytesFor = [](std::size_t crowds) {
        TallyingAllocator allocator;
        io::Scene scene = {.world = {.runtime = {&serialExecutor(), &allocator}}, .level = {.arena = true}};
        for (std::size_t i = 0; i < crowds; ++i)
            scene.crowds.push_back(
                {.count = 200 / crowds, .character = {.radius = 20 + static_cast<float>(i % 30)}});
        must(io::Simulation::start(scene));
        return allocator.bytesEver;
    };
    EXPECT_LT(bytesFor(200), bytesFor(1) * 3);
}

TEST(Growth, G5EachCrowdStandsWhereItWouldAlone) {
    // A low roof leaves the tall ones only a small floor at the side, so they take the search for scarce
    // room.
    io::Scene scene;
    scene.level.boxes = {{{0, 0, -50}, {9000, 9000, 50}}, {{9200, 0, -50}, {150, 150, 50}}};
    scene.pieces.push_back(
        {.shape = {.boxes = {{{0, 0, 900}, {9000, 9000, 10}}}, .layers = 2}, .angles = {2, 0, 0}});
    for (int i = 0; i < 40; ++i) {
        CharacterDef character = {.halfHeight = i % 3 == 0 ? 700.0F : 88.0F,
                                  .walkableFloorZ = 0.9999F - 0.01F * static_cast<float>(i % 4)};
        character.collisionLayers = i % 5 == 0 ? 1 : 3;
        scene.crowds.push_back({.count = 3, .character = character});
    }
    const io::Simulation simulation = must(io::Simulation::start(scene));
    for (std::size_t i = 0; i < scene.crowds.size(); ++i) {
        std::vector<Vec3d> alone(3), together(3);
        must(simulation.world().level().scatter(scene.crowds[i].character, randomBits(scene.world.seed, i),
                                                alone));
        must(simulation.world().read(simulation.crowd(i), {.feet = together}));
        for (std::size_t member = 0; member < 3; ++member) {
            for (int axis = 0; axis < 3; ++axis)
                EXPECT_NEAR(together[member][axis], alone[member][axis], 0.5) << i;
        }
    }
}

#if defined(__unix__)
TEST(Growth, AFileOfClipsIsReadOnce) {
    // It is a pipe, which loses its name once it is open.
    const ScratchFolder folder;
    const std::filesystem::path pipe = folder.path() / "step.bvh";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    const std::jthread writer([&] {
        std::ofstream file(pipe);
        std::filesystem::remove(pipe);
        file << readFile(THRONG_SAMPLES_DIR "/step.bvh");
    });
    io::Scene scene = {.level = {.boxes = {{{0, 0, -50}, {500, 500, 50}}}}};
    scene.clips.assign(3, {.file = pipe, .warps = {{{.end = 0.2F, .target = "goal"}, "Foot"}}});
    EXPECT_EQ(io::Simulation::start(scene).status().message(), "");
}
#endif

}  // namespace
}  // namespace throng::testing
