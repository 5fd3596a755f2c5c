#include "tests/movement/always_rules.hpp"

#include <algorithm>

#include "tests/support/must.hpp"

namespace throng::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;
using Frames = std::vector<std::vector<Snapshot>>;

Boundsd boundsOfPath(const Frames& frames, std::size_t character, const CharacterDef& def) {
    Boundsd box = {frames[0][character].feet, frames[0][character].feet};
    for (const auto& frame : frames) {
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = std::min(box.min[axis], frame[character].feet[axis] - def.radius);
            box.max[axis] = std::max(box.max[axis], frame[character].feet[axis] + 2 * def.halfHeight);
        }
    }
    return box;
}

}  // namespace

CharacterDef randomCharacter(Dice& dice) {
    CharacterDef def = dice.below(2) == 0 ? CharacterDef{} : CharacterDef::thirdPerson();
    def.radius = static_cast<float>(dice.between(15, 60));
    def.halfHeight = def.radius + static_cast<float>(dice.between(0, 70));
    def.stepHeight = static_cast<float>(dice.between(0, 60));
    def.maxWalkSpeed = def.maxFlySpeed = def.maxFloatSpeed = static_cast<float>(dice.between(140, 800));
    def.keepHorizontalSpeedOnRamps = dice.below(4) != 0;
    def.perchThreshold = dice.below(4) == 0 ? def.radius * static_cast<float>(dice.between(0, 0.8)) : 0;
    return def;
}

AssertionResult isFairMove(const Snapshot& before, const Snapshot& after, const std::vector<Triangle>& near,
                           const CharacterDef& def, float seconds) {
    if (const double gap = clearance(near, after.feet, def); !(gap >= 0))
        return AssertionFailure() << "sank by " << -gap;
    // The slack is the skin: a capsule may be nudged back to it, or over it onto a step.
    if (const double distance = distanceBetween(before, after);
        distance > def.maxWalkSpeed * seconds * 1.005 + 0.15) {
        return AssertionFailure() << "moved at " << distance / seconds;
    }
    const Vec3d toCenter = {0, 0, def.halfHeight};
    const auto crossed = [&](const Triangle& t) {
        return crosses(before.feet + toCenter, after.feet + toCenter, t);
    };
    if (std::ranges::any_of(near, crossed)) return AssertionFailure() << "passed through a triangle";
    return AssertionSuccess();
}

AssertionResult obeysTheRules(Crowd& crowd, const Mesh& mesh, const CharacterDef& def, int ticks,
                              float seconds) {
    Frames frames = {crowd.read()};
    for (int tick = 0; tick < ticks; ++tick) {
        for (std::size_t i = tick % 200; i < crowd.characters.size(); i += 200)
            must(crowd.world.jump({&crowd.characters[i], 1}));
        crowd.step(1, seconds);
        if (crowd.world.stats().trapped > 0)
            return AssertionFailure() << "someone was trapped on tick " << tick + 1;
        frames.push_back(crowd.read());
    }
    const std::vector<Triangle> all = trianglesOf(mesh);
    for (std::size_t i = 0; i < crowd.characters.size(); ++i) {
        const std::vector<Triangle> near = trianglesNear(all, boundsOfPath(frames, i, def));
        for (std::size_t tick = 1; tick < frames.size(); ++tick) {
            const Snapshot& after = frames[tick][i];
            if (after.feet == frames[0][i].feet) continue;  // respawned, or yet to move
            if (AssertionResult result = isFairMove(frames[tick - 1][i], after, near, def, seconds);
                !result) {
                return result << ": character " << i << " on tick " << tick << " at (" << after.feet.x << ", "
                              << after.feet.y << ", " << after.feet.z << "), " << name(after.mode);
            }
        }
    }
    return AssertionSuccess();
}

}  // namespace throng::testing
