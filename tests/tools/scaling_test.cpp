// The model of more cores, on made-up times, and the executor that feeds it.
#include <gmock/gmock.h>

#include "tools/command/profile/task_timer.hpp"

namespace throng::command {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::FieldsAre;

constexpr ZoneSite kOuter = {"outer", "movement", "items"}, kInner = {"inner", "movement", "items"};

TEST(ScalingModel, GivesEachTaskInOrderToTheFirstFreeCore) {
    using Times = std::vector<double>;
    EXPECT_EQ(scheduleGreedily(Times{1, 1, 1, 1, 1}, 1), 5);
    EXPECT_EQ(scheduleGreedily(Times{1, 1, 1, 1, 1}, 4), 2);
    EXPECT_EQ(scheduleGreedily(Times{4, 1, 1, 1, 1}, 2), 4);
    EXPECT_EQ(scheduleGreedily(Times{1, 1, 1, 1, 4}, 2), 6);  // no executor knows that the long one is coming
    EXPECT_EQ(scheduleGreedily(Times{2, 3}, 64), 3);
}

TEST(ScalingModel, FollowsAmdahlsLawForEvenTasksAndFreeBarriers) {
    for (const int cores : {2, 4, 8, 16, 32, 64}) {
        ScalingModel model(cores, 0);
        model.add({{{nullptr, 16}}, {{&kOuter, 64}}, std::vector<double>(64, 1)});
        EXPECT_DOUBLE_EQ(model.tick().serialShare(), 0.2);
        EXPECT_DOUBLE_EQ(model.tick().speedUp(), 1 / (0.2 + 0.8 / cores));
    }
}

TEST(ScalingModel, WaitsAtEveryBarrierAndAveragesTheTicks) {
    ScalingModel model(4, 0.25);  // so a barrier costs 0.5
    model.add(
        {{{nullptr, 1}, {&kOuter, 2}, {nullptr, 1}}, {{&kOuter, 2}, {&kInner, 5}}, {3, 1, 1, 1, 1, 1, 1}});
    model.add({{{nullptr, 4}}, {{&kOuter, 2}}, {2, 6}});
    // The site, then the serial, task and modelled times, the barriers and the tasks.
    EXPECT_THAT(model.kernels(), ElementsAre(FieldsAre(&kOuter, 1, 6, (2 + 3.5 + 6.5) / 2, 1, 2),
                                             FieldsAre(nullptr, 3, 0, 3, 0, 0),
                                             FieldsAre(&kInner, 0, 2.5, 2.5 / 2, 0.5, 2.5)));
    EXPECT_THAT(model.tick(), FieldsAre(nullptr, 4, 8.5, 10.25, 1.5, 4.5));
}

TEST(TaskTimer, ChargesTheInnermostKernelAndTakesOneTaskAsSerial) {
    TaskTimer timer(serialExecutor());
    std::vector<std::uint32_t> done;
    const auto run = [&](std::uint32_t count) {
        timer.run(
            count,
            [](void* list, std::uint32_t index) { static_cast<decltype(done)*>(list)->push_back(index); },
            &done);
    };
    run(2);
    timer.beginTick(16);
    EXPECT_EQ(timer.threadCount(), 16);
    timer.begin({&kOuter});
    timer.begin({&kInner});
    run(3);
    timer.end({&kInner});
    run(1);
    timer.end({&kOuter});
    run(2);
    const TimedTick& tick = timer.endTick();

    EXPECT_EQ(timer.threadCount(), 1);
    EXPECT_THAT(done, ElementsAre(0, 1, 0, 1, 2, 0, 0, 1));
    EXPECT_THAT(tick.barriers, ElementsAre(FieldsAre(&kInner, 3), FieldsAre(nullptr, 2)));
    EXPECT_EQ(tick.taskMs.size(), 5);
    const auto in = [](const ZoneSite* site) { return Field(&TimedTick::Serial::site, site); };
    EXPECT_THAT(tick.serial, ElementsAre(in(nullptr), in(&kOuter), in(&kInner), in(&kInner), in(&kOuter),
                                         in(nullptr), in(nullptr)));
}

}  // namespace
}  // namespace throng::command
