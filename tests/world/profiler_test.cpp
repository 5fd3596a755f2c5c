// What a world tells a host's profiler.
#include <gmock/gmock.h>

#include <map>
#include <mutex>
#include <thread>

#include "tests/support/crowd.hpp"

namespace throng::testing {
namespace {

class CheckingProfiler final : public Profiler {
public:
    void begin(const Zone& zone) override {
        const std::scoped_lock lock(mutex_);
        EXPECT_TRUE(zone.isTask || std::this_thread::get_id() == stepper_);
        open[std::this_thread::get_id()].push_back(zone.site);
    }
    void end(const Zone& zone) override {
        const std::scoped_lock lock(mutex_);
        std::vector<const ZoneSite*>& stack = open[std::this_thread::get_id()];
        ASSERT_TRUE(!stack.empty() && stack.back() == zone.site);
        stack.pop_back();
        if (zone.isTask) {
            ++tasks[zone.site->name];
        } else {
            kernels[zone.site->name] = zone;
        }
    }

    std::map<std::thread::id, std::vector<const ZoneSite*>> open;
    std::map<std::string, Zone> kernels;  ///< the last run of each
    std::map<std::string, int> tasks;

private:
    std::mutex mutex_;
    std::thread::id stepper_ = std::this_thread::get_id();
};

TEST(Profiler, SeesNestedZonesWithTheStepsCountsAndChangesNothing) {
    CheckingProfiler profiler;
    Crowd watched(makeFloor(5000), {.runtime = {.profiler = &profiler}});
    Crowd alone(makeFloor(5000));
    for (Crowd* crowd : {&watched, &alone}) {
        crowd->spawnWanderers(1100, {});
        crowd->step(2, 0.1F);  // of two substeps
    }
    EXPECT_EQ(watched.world.stateHash(), alone.world.stateHash());
    for (const auto& [thread, stack] : profiler.open) EXPECT_TRUE(stack.empty());
    EXPECT_EQ(profiler.kernels.at("move").items, 2200U);
    EXPECT_EQ(profiler.kernels.at("move").slowItems, watched.world.stats().solvedMoves);
    EXPECT_EQ(profiler.kernels.at("key_sort").items, 1100U);
    EXPECT_EQ(profiler.tasks.at("move"), 2 * 5);
    EXPECT_FALSE(profiler.kernels.contains("steer"));
}

TEST(Profiler, CountsThoseWhoseNeighboursFillTheirList) {
    CheckingProfiler profiler;
    Crowd crowd(makeFloor(5000), {.runtime = {.profiler = &profiler}, .avoidanceNeighbors = 2});
    // Three together, two together, and one far outside the octree's box.
    crowd.spawn(
        {{0, 0, 2.15}, {100, 0, 2.15}, {0, 100, 2.15}, {3000, 0, 2.15}, {3100, 0, 2.15}, {9000, 0, 2.15}},
        {.avoids = true});
    crowd.step();
    EXPECT_EQ(profiler.kernels.at("steer").items, 6U);
    EXPECT_EQ(profiler.kernels.at("steer").truncatedItems, 3U);
    EXPECT_EQ(profiler.kernels.at("morton_keys").truncatedItems, 1U);
}

}  // namespace
}  // namespace throng::testing
