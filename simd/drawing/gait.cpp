// What a step does to the legs, and to the blend of a clip.
#include "simd/drawing/rewind.hpp"
#include "simd/lanes/trig.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// One who has stopped stands once its smoothed speed is under this, in cm/s.
constexpr float kStandingSpeed = 0.1F;

/// 1 - exp(-x), to 0.005.
THRONG_INLINE Float shareClosed(Float x) {
    const Float series = x * (1.0F + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)))));
    return series / (1.0F + series);
}

struct Playing {
    Int clip;
    Float time, length, loop, rate;
};

THRONG_INLINE Playing playingOf(const GaitArgs& args, std::uint32_t slot, std::uint32_t end) {
    const PlayerView& players = args.players;
    if (players.idLimit == 0 && args.replicas == nullptr) return {0, 0.0F, 0.0F, 0.0F, 0.0F};
    std::int32_t clips[kWidth] = {};
    float times[kWidth] = {}, lengths[kWidth] = {}, loops[kWidth] = {}, rates[kWidth] = {};
    for (std::uint32_t i = 0; i < kWidth && slot + i < end; ++i) {
        if (args.replicas != nullptr) {
            const ReplicaBlock& replicas = args.replicas[slot / kBlockSize];
            clips[i] = replicas.clip[slot % kBlockSize + i];
            if (clips[i] != 0) lengths[i] = players.clips[clips[i]].length;
            times[i] = replicas.clipPhase[slot % kBlockSize + i] * lengths[i];
        }
        const std::uint32_t id = args.ids[slot + i];
        if (id >= players.idLimit || players.slots[id] == 0) continue;
        const std::uint32_t player = players.slots[id] - 1, lane = player % kPlayersPerBlock;
        const PlayBlock& block = players.blocks[player / kPlayersPerBlock];
        if ((block.flags[lane] & kSupplied) != 0) continue;
        clips[i] = players.notes[player / kPlayersPerBlock].clip[lane];
        const ClipRow& clip = players.clips[clips[i]];
        times[i] = block.time[lane];
        lengths[i] = clip.length;
        loops[i] = (block.flags[lane] & kLoops) != 0 ? clip.length - clip.loopStart : 0;
        rates[i] = block.rate[lane];
    }
    return {load(clips), load(times), load(lengths), load(loops), load(rates)};
}

/// One vector's step.
class GaitStep {
public:
    THRONG_INLINE GaitStep(const GaitArgs& args, std::uint32_t slot, const GaitTuning<Float>& tuning,
                           const OwnStep& step)
        : args_(args),
          tuning_(tuning),
          block_(slot / kBlockSize),
          gait_(args.gait[block_]),
          lane_(static_cast<int>(slot % kBlockSize)),
          seconds_(step.seconds),
          isDue_(step.isDue),
          tracks_(tuning.tracks > 0.0F) {}

    THRONG_INLINE void walk() const {
        const MotionBlock& motion = args_.motion[block_];
        Float2 walked = horizontal(load(motion.moved, lane_));
        if (args_.before != nullptr) walked = walked - horizontal(load(args_.before[block_].carry, lane_));
        Mask falls = hasFlag(load(motion.flags + lane_), kFalling);
        if (args_.replicas != nullptr) {
            walked = walked + load(args_.replicas[block_].walked, lane_);
            falls |= load(args_.replicas[block_].falls + lane_) != 0;
        }
        walked = capped(walked, seconds_ * args_.fastest);
        const Float distance = length(walked);
        const auto [sin, cos] = sinCos(load(motion.yaw + lane_));
        const Float2 facing = {cos, sin};
        const Float2 real =
            Float2{dot(facing, walked), cross(facing, walked)} * (1.0F / max(seconds_, kTiny));

        const Float2 before = load(gait_.velocity, lane_);
        Float2 velocity = before + (real - before) * shareClosed(seconds_ * tuning_.smoothingRate);
        const Float speed = length(velocity);
        velocity = select((distance == 0.0F) & (speed < kStandingSpeed), Float2{0.0F, 0.0F}, velocity);
        keep(gait_.velocity.x, velocity.x);
        keep(gait_.velocity.y, velocity.y);
        keep(gait_.velocityGain.x, velocity.x - before.x);
        keep(gait_.velocityGain.y, velocity.y - before.y);

        const Float gain =
            select(falls, Float(0.0F), distance / (tuning_.strideLength + tuning_.strideGain * speed));
        const Float phase = load(gait_.phase + lane_) + gain;
        keep(gait_.phase, phase - floor(phase));
        keep(gait_.phaseGain, gain);
    }

    /// One clip is shown at a time. It changes only at a weight of 0, so the pose never jumps.
    THRONG_INLINE void blend(const Playing& now) const {
        const Int shown = load(gait_.clip + lane_);
        const Mask plays = now.clip != 0;
        if (none(isDue_ & (plays | (shown != 0)))) return;

        const Float weight = load(gait_.weight + lane_), time = load(gait_.time + lane_);
        const Mask isFree = weight == 0.0F;
        const Mask startedAgain = (now.loop == 0.0F) & ((now.time - time) * now.rate < 0.0F);
        const Mask follows = isFree | ((now.clip == shown) & ~startedAgain);
        const Float length = select(follows, now.length, load(gait_.length + lane_));
        const Float loop = select(follows, now.loop, load(gait_.loop + lane_));
        const Float rate = select(follows, now.rate, load(gait_.rate + lane_));
        const Float run = rate * seconds_;
        const Float newTime = select(follows, now.time, withinClip(time + run, length, loop));
        const Float newWeight = clamp(
            weight + seconds_ * select(plays, select(follows, tuning_.blendInRate, -tuning_.blendInRate),
                                       -tuning_.blendOutRate),
            0.0F, 1.0F);

        storeWhere(isDue_, gait_.clip + lane_, select(tracks_, select(follows, now.clip, shown), Int(0)));
        keep(gait_.length, length);
        keep(gait_.loop, loop);
        keep(gait_.rate, rate);
        keep(gait_.time, newTime);
        keep(gait_.timeGain, select(isFree | (loop > 0.0F), run, newTime - time));
        keep(gait_.weight, newWeight);
        keep(gait_.weightGain, newWeight - weight);
    }

private:
    /// Adding zero clears the sign of a zero, which the contact cache does not preserve.
    THRONG_INLINE void keep(float* column, Float value) const {
        storeWhere(isDue_, column + lane_, select(tracks_, value + 0.0F, Float(0.0F)));
    }

    const GaitArgs& args_;
    const GaitTuning<Float>& tuning_;
    std::uint32_t block_;
    GaitBlock& gait_;
    int lane_;
    Float seconds_;
    Mask isDue_, tracks_;
};

void advanceGaits(const GaitArgs& args, std::uint32_t begin, std::uint32_t end) {
    TypeLanes<GaitTuning<Float>, MotionType, offsetof(MotionType, gait)> tunings(args.types);
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const OwnStep own(args.steps, slot, args.seconds);
        if (none(own.isDue)) continue;
        const MotionBlock& motion = args.motion[slot / kBlockSize];
        if (slot % kBlockSize == 0)
            prefetchAhead<4>(motion, motion.moved, motion.yaw, motion.flags, motion.type);
        GaitTuning<Float> tuning = tunings.of(motion.type + slot % kBlockSize);
        tuning.tracks = select(firstLanes(static_cast<int>(end - slot)), tuning.tracks, Float(0.0F));
        const GaitStep step(args, slot, tuning, own);
        step.walk();
        step.blend(playingOf(args, slot, end));
    }
}

void readGaits(const FigureView& view, std::uint32_t block, GaitRow* rows) {
    for (int lane = 0; lane < kBlockSize; lane += kWidth) {
        void* places[kWidth];
        for (int i = 0; i < kWidth; ++i) places[i] = rows + lane + i;
        storeRows(places, RewoundLanes(view, block, lane).gait());
    }
}

}  // namespace

const DrawingKernels drawingKernels = {advanceGaits, readGaits, findVisible, countVisible, writeInstances};

}  // namespace throng::simd::THRONG_ISA
