#include "tests/support/plain_warper.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace throng::testing {
namespace {

struct PlainPose {
    Vec3 position;
    float yaw;
};

PlainPose poseAt(const Keys& keys, float time) {
    const auto after = static_cast<std::size_t>(
        std::upper_bound(keys.times.begin(), keys.times.end() - 1, time) - keys.times.begin());
    const float share = (time - keys.times[after - 1]) / (keys.times[after] - keys.times[after - 1]);
    return {keys.positions[after - 1] + (keys.positions[after] - keys.positions[after - 1]) * share,
            keys.yaws[after - 1] + (keys.yaws[after] - keys.yaws[after - 1]) * share};
}

}  // namespace

RootMotion PlainWarper::step(float seconds, Vec3d feet, float yaw) {
    const float length = clip->keys.times.back();
    RootMotion motion;
    for (float left = seconds * rate; left > 0;) {
        const bool warps = time >= clip->start && time < clip->end;
        const float edge = time < clip->start ? clip->start : warps ? clip->end : length;
        const float next = std::min(time + left, edge);
        const PlainPose from = poseAt(clip->keys, time);
        const PlainPose to = poseAt(clip->keys, next);

        // Everything is turned from the clip's axes straight into the world's.
        const float angle = (yaw + motion.turn - from.yaw) * (std::numbers::pi_v<float> / 180);
        const float sin = std::sin(angle);
        const float cos = std::cos(angle);
        const auto inWorld = [&](Vec3 v) { return Vec3{v.x * cos - v.y * sin, v.x * sin + v.y * cos, 0}; };
        Vec3 move = inWorld(to.position - from.position);
        float turn = to.yaw - from.yaw;
        if (warps) {
            const PlainPose last = poseAt(clip->keys, clip->end);
            const Vec3 remaining = inWorld(last.position - from.position);
            const Vec3 goal = {static_cast<float>(target.x - feet.x) - motion.translation.x,
                               static_cast<float>(target.y - feet.y) - motion.translation.y, 0};
            move = next == edge ? goal
                                : move + (goal - remaining) * (dot(move, remaining) /
                                                               std::max(dot(remaining, remaining), 1e-12F));
            float error = targetYaw - (yaw + motion.turn + last.yaw - from.yaw);
            error -= 360 * std::floor(error / 360 + 0.5F);
            turn += error * (next - time) / (clip->end - time);
        }
        motion.translation = motion.translation + Vec3{move.x, move.y, to.position.z - from.position.z};
        motion.turn += turn;
        left = next == edge ? left - (edge - time) : 0;
        time = next == length ? 0 : next;
    }
    return motion;
}

}  // namespace throng::testing
