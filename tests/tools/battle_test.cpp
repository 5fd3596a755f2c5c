// The default scene.
#include <gmock/gmock.h>

#include <map>

#include "tests/support/must.hpp"
#include "throng/ability_system.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

/// Counts of what happens over ten seconds.
std::map<std::string, double> watchBattle(io::Simulation& battle) {
    std::map<std::string, double> counts;
    const AbilitySystem& abilities = battle.world().abilities();
    const std::size_t reds = battle.crowd(0).size();
    std::array<EffectStatus, 8> effects;
    for (int tick = 0; tick < 600; ++tick) {
        must(battle.tick());
        const StepStats& stats = battle.world().stats();
        counts["distance"] += stats.distance;
        counts["stamps"] += static_cast<double>(stats.stamps);
        for (const Event& event : battle.world().events()) ++counts[std::string(name(event.kind))];
        for (const AbilityEvent& event : abilities.events())
            ++counts[std::string(name(event.kind)).append(" ").append(abilities.nameOf(event.ability))];
        if (tick % 60 != 0) continue;
        for (const Character fighter : battle.characters()) {
            for (const EffectStatus& active :
                 std::span(effects).first(must(abilities.readEffects(fighter, effects)))) {
                ++counts[std::string(abilities.nameOf(active.effect))];
                const bool isFromFoe = (active.source.index < reds) != (fighter.index < reds);
                if (abilities.nameOf(active.effect) == "poison" && !isFromFoe) ++counts["friendly fire"];
            }
        }
    }
    return counts;
}

TEST(Battle, UsesEverySystemAndStaysBusy) {
    constexpr std::size_t kFighters = 120;
    io::Scene scene = io::defaultScene();
    must(io::scaleCrowds(scene, kFighters));
    scene.level = {.boxes = {{{0, 0, -50}, {1225, 1225, 50}}}};  // as dense as a large one on the arena
    io::Simulation battle = must(io::Simulation::start(scene));
    watchBattle(battle);
    const auto early = watchBattle(battle);
    for (int period = 0; period < 3; ++period) watchBattle(battle);
    const auto late = watchBattle(battle);
    for (const char* kind : {"distance", "stamps", "arrived", "warp_ended", "ability_committed lunge",
                             "ability_activated fall", "poison", "slow", "recovery"}) {
        ASSERT_TRUE(early.contains(kind) && late.contains(kind)) << kind;
        EXPECT_GT(late.at(kind), kFighters / 4) << kind;
        EXPECT_NEAR(late.at(kind) / early.at(kind), 1, 0.4) << kind;
    }
    EXPECT_FALSE(late.contains("friendly fire"));
}

}  // namespace
}  // namespace throng::testing
