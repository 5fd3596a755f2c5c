// Characters are read in the order of storage, and written in the order of their bands and ids. Each visible
// one sets a bit, and its place is the number of bits before that, so nothing is sorted.
#include "simd/drawing/rewind.hpp"
#include "simd/lanes/stream.hpp"
#include "simd/lanes/trig.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Laid out as an Instance is.
struct InstanceLanes {
    Float3 position;
    Float phase;
    Float orientation[4];
    Float forward, right, speed, clipWeight;
    Float clipTime;
    Int clip, type, character;
};
static_assert(sizeof(InstanceLanes) == kInstanceBytes * kWidth);

THRONG_INLINE void toHost(const CullArgs& args, const Float3& own, const float* factors, Float* host) {
    host[args.axes[0]] = own.x * factors[0] + 0.0F;
    host[args.axes[1]] = own.y * factors[1] + 0.0F;
    host[args.axes[2]] = own.z * factors[2] + 0.0F;
}

THRONG_INLINE FigureTuning<Float, Int> figuresOf(const CullArgs& args, const std::int32_t* types) {
    const void* rows[kWidth];
    for (int i = 0; i < kWidth; ++i) rows[i] = &args.types[types[i]].figure;
    return loadRows<FigureTuning<Float, Int>>(rows);
}

/// A quaternion of any length.
struct Turn {
    Float3 axis;
    Float w;

    [[nodiscard]] THRONG_INLINE Turn after(const Turn& first) const {
        return {first.axis * w + axis * first.w + cross(axis, first.axis),
                w * first.w - dot(axis, first.axis)};
    }
};

/// From a turn in a character's frame to the one that is shown, as toWorldAngles() in core/crowd has it.
THRONG_NOINLINE Turn inWorld(const Turn& own, Float3 up, const Float3& shown) {
    up = select(1.0F + dot(up, shown) < 1e-5F, shown, up);
    const Float flat = lengthSquared(horizontal(up));
    const Mask below = up.z < 0.0F;
    const Turn frame = {{select(below & (flat < 1e-20F), 1.0F, -up.y), up.x, 0.0F},
                        select(below, flat / max(1.0F - up.z, 1.0F), 1.0F + up.z)};
    const Turn whole = Turn{cross(up, shown), 1.0F + dot(up, shown)}.after(frame).after(own);
    const Float scale = 1.0F / sqrt(lengthSquared(whole.axis) + whole.w * whole.w);
    return {whole.axis * scale, whole.w * scale};
}

THRONG_INLINE void orient(const CullArgs& args, const RewoundLanes& lanes, Float* quaternion) {
    const SinCos yaw = sinCos(lanes.yaw() * 0.5F);
    Float3 axis = {0.0F, 0.0F, yaw.sin};
    Float w = yaw.cos;
    if (const Float2 tilt = lanes.tilt(); any((tilt.x != 0.0F) | (tilt.y != 0.0F))) {
        const SinCos pitch = sinCos(tilt.x * 0.5F), roll = sinCos(tilt.y * 0.5F);
        const Float cc = roll.cos * pitch.cos, cs = roll.cos * pitch.sin;
        const Float sc = roll.sin * pitch.cos, ss = roll.sin * pitch.sin;
        axis = {cs * yaw.sin - sc * yaw.cos, -(cs * yaw.cos) - sc * yaw.sin, cc * yaw.sin - ss * yaw.cos};
        w = cc * yaw.cos + ss * yaw.sin;
    }
    if (lanes.hasGravity()) {
        const Turn shown = inWorld({axis, w}, lanes.up(), lanes.shownUp());
        axis = shown.axis;
        w = shown.w;
    }
    toHost(args, axis, args.turnSigns, quaternion);
    quaternion[3] = w + 0.0F;
}

THRONG_INLINE void makeInstances(const CullArgs& args, const FigureView& view, std::uint32_t block,
                                 const SeenColumns& seen, int lane, std::byte* instances) {
    const RewoundLanes lanes(view, block, lane);
    InstanceLanes made;
    made.position = load(seen.position, lane);
    orient(args, lanes, made.orientation);
    const GaitRowOf<Float, Int> gait = lanes.gait();
    made.phase = gait.phase;
    made.forward = gait.forward;
    made.right = gait.right;
    made.speed = gait.speed * args.unitsPerCm;
    made.clipWeight = gait.clipWeight;
    made.clipTime = gait.clipTime;
    made.clip = gait.clip;
    made.type = load(seen.type + lane);
    made.character = lanes.ids();
    void* rows[kWidth];
    for (int i = 0; i < kWidth; ++i) rows[i] = instances + i * kInstanceBytes;
    storeRows(rows, made);
}

/// A block's lines are asked for in two halves, since a processor drops the end of a long burst.
THRONG_INLINE void prefetchFacing(const FigureView& view, std::uint32_t block) {
    const MotionBlock& motion = view.motion[block];
    prefetchAhead<0>(motion, motion.yaw, motion.turned);
    if (view.control == nullptr) return;
    const ControlBlock& control = view.control[block];
    prefetchAhead<0>(control, control.tilt, control.tilted);
}

THRONG_INLINE void prefetchGait(const FigureView& view, std::uint32_t block) {
    if (view.gait == nullptr) return;
    THRONG_UNROLLED
    for (std::size_t line = 0; line < offsetof(GaitBlock, rate); line += sizeof(float) * kBlockSize)
        prefetch(view.gait + block, line);
}

}  // namespace

void findVisible(const CullArgs& args, const FigureView& view, Seen& seen) {
    std::uint32_t count = 0, blockCount = 0;
    const auto bitsInBand = static_cast<std::int32_t>(args.wordsInBand * 32);
    for (std::uint32_t block = 0; block * kBlockSize < view.count; ++block) {
        const MotionBlock& motion = view.motion[block];
        prefetchAhead<6>(motion, motion.anchor, motion.feet, motion.moved, motion.type);
        std::uint32_t visibleLanes = 0;
        for (int lane = 0; lane < kBlockSize; lane += kWidth) {
            const RewoundLanes lanes(view, block, lane);
            Float host[3];
            toHost(args, lanes.feetFrom(args.origin), args.factors, host);
            const Float3 feet = {host[0], host[1], host[2]};
            Float depth = kInfinity;  // inside the nearest plane
            for (int i = 0; i < args.planeCount; ++i) {
                const float* plane = args.planes[i];
                depth = min(depth, dot(feet, Float3{plane[0], plane[1], plane[2]}) + plane[3]);
            }
            const Float squared = lengthSquared(feet - Float3{args.eye[0], args.eye[1], args.eye[2]});
            Mask visible = lanes.used() & (squared <= args.squaredBandEnds[args.bandCount - 1]);
            if (none(visible & (depth >= args.largestReach * -args.unitsPerCm))) continue;

            const FigureTuning<Float, Int> figures = figuresOf(args, motion.type + lane);
            visible &= depth >= figures.reach * -args.unitsPerCm;
            if (args.groups != 0) visible &= hasAny(figures.groups, args.groups);
            store(seen.columns[blockCount].position, lane, feet);
            store(seen.columns[blockCount].type + lane, figures.type);
            Int bit = lanes.ids();
            for (int band = 0; band + 1 < args.bandCount; ++band)
                bit = select(squared > args.squaredBandEnds[band], bit + bitsInBand, bit);
            count += compress(reinterpret_cast<std::int32_t*>(seen.places + count), bit, visible);
            visibleLanes |= bits(visible) << lane;
        }
        if (visibleLanes != 0) seen.blocks[blockCount++] = {block, visibleLanes};
    }
    RankWord* const ranks = args.ranks;
    for (std::uint32_t i = 0; i < count; ++i) ranks[seen.places[i] / 32].members |= 1U << seen.places[i] % 32;
    seen.count = count;
    seen.blockCount = blockCount;
}

void countVisible(const CullArgs& args, std::uint32_t* counts) {
    RankWord* word = args.ranks;
    std::uint32_t total = 0;
    for (int band = 0; band < args.bandCount; ++band) {
        const std::uint32_t first = total;
        for (const RankWord* const end = word + args.wordsInBand; word != end; ++word) {
            word->before = total;
            total += countBits(word->members);
        }
        counts[band] = total - first;
    }
}

void writeInstances(const CullArgs& args, const FigureView& view, const Seen& seen) {
    constexpr std::uint32_t kBlocksAhead = 3;
    std::uint32_t* place = seen.places;
    for (std::uint32_t i = 0; i < seen.count; ++i) {
        const RankWord word = args.ranks[place[i] / 32];
        place[i] = word.before + countBits(word.members & ((1U << place[i] % 32) - 1));
    }
    for (std::uint32_t i = 0; i < kSeenPadding; ++i) place[seen.count + i] = 0;

    // Each instance is put together here, so that the host's memory is written a whole one at a time.
    alignas(64) std::byte made[kWidth][kInstanceBytes];
    std::byte* const instances = args.instances;
    const std::size_t stride = args.stride;
    const std::uint32_t capacity = args.capacity;
    const bool streams = (reinterpret_cast<std::uintptr_t>(instances) | stride) % kInstanceBytes == 0;
    for (std::uint32_t i = 0; i < seen.blockCount; ++i) {
        const std::uint32_t ahead =
            seen.blocks[i + kBlocksAhead < seen.blockCount ? i + kBlocksAhead : i].block;
        prefetchGait(view, ahead);
        for (int lane = 0; lane < kBlockSize; lane += kWidth) {
            std::uint32_t lanes = seen.blocks[i].lanes >> lane & ((1U << kWidth) - 1);
            if (lanes != 0) makeInstances(args, view, seen.blocks[i].block, seen.columns[i], lane, made[0]);
            if (lane == kBlockSize - kWidth) {
                prefetchFacing(view, ahead);
                prefetchAhead<kBlocksAhead>(seen.columns[i], seen.columns[i]);
            }
            for (; lanes != 0; ++place) {
                const std::byte* const instance = made[popLane(lanes)];
                if (*place >= capacity) continue;
                if (streams) {
                    streamLine(instances + *place * stride, instance);
                } else {
                    prefetch(instances, place[kSeenPadding] * stride);
                    prefetch(instances, place[kSeenPadding] * stride + kInstanceBytes - 1);
                    std::memcpy(instances + *place * stride, instance, kInstanceBytes);
                }
            }
        }
    }
    finishStreaming();
}

}  // namespace throng::simd::THRONG_ISA
