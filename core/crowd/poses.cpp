#include "core/crowd/poses.hpp"

#include "core/crowd/storage_order.hpp"

namespace throng::detail {

namespace {

static_assert(PoseBatch::kMost == StorageOrder::kAhead);

/// A batch on its way to a sink.
struct PoseWork {
    PoseBatch batch;
    std::array<simd::LeanBlock, PoseBatch::kMost / simd::kBlockSize> leans;  ///< if the world has gravity

    void send(const CrowdState& crowd, PoseSink sink, const void* context) {
        if (batch.hasGravity)
            crowd.kernels.showAngles({leans.data(), batch.pitches, batch.yaws, batch.rolls, batch.ownYaws,
                                      static_cast<int>(batch.places.size())});
        sink(context, batch);
    }
};

/// Leaves its angles in its own frame.
void takePose(const CrowdState& crowd, const ConstLane& lane, double rewind, PoseWork& work, std::size_t i) {
    const auto [feet, facing, upLag] = poseAt(crowd, lane, rewind);
    if (lane.gravity != nullptr) {
        const auto put = [place = i % simd::kBlockSize](simd::Column3& column, Vec3 value) {
            column.x[place] = value.x;
            column.y[place] = value.y;
            column.z[place] = value.z;
        };
        simd::LeanBlock& lean = work.leans[i / simd::kBlockSize];
        put(lean.up, lane.storedUp());
        put(lean.shownUp, lane.get(lane.gravity->shownUp));
        put(lean.lag, upLag);
    }
    PoseBatch& batch = work.batch;
    for (int k = 0; k < 3; ++k) batch.feet[k][i] = feet[k];
    batch.pitches[i] = facing.x;
    batch.yaws[i] = facing.y;
    batch.rolls[i] = facing.z;
}

/// As takePose() with no rewind, in loops that the compiler vectorises.
void takeBlock(const ConstLane& head, PoseBatch& __restrict batch, std::size_t first) {
    const simd::MotionBlock& block = head.motion;
    for (int i = 0; i < simd::kBlockSize; ++i) {
        batch.feet[0][first + i] = double{block.anchor.x[i]} + block.feet.x[i];
        batch.feet[1][first + i] = double{block.anchor.y[i]} + block.feet.y[i];
        batch.feet[2][first + i] = double{block.anchor.z[i]} + block.feet.z[i];
        batch.yaws[first + i] = block.yaw[i] + 0.0F;
    }
    for (int i = 0; head.control != nullptr && i < simd::kBlockSize; ++i) {
        batch.pitches[first + i] = head.control->tilt.x[i] + 0.0F;
        batch.rolls[first + i] = head.control->tilt.y[i] + 0.0F;
    }
}

/// Takes what takeBlock() wrote back in time, to the bits that poseAt() gives where there is no gravity.
void rewindBlock(const CrowdState& crowd, ConstLane lane, double rewind, PoseBatch& __restrict batch,
                 std::size_t first) {
    double lags[simd::kBlockSize];
    for (; lane.index < simd::kBlockSize; ++lane.index)
        lags[lane.index] = std::max(lagOf(crowd, lane, rewind), 0.0);
    const simd::MotionBlock& block = lane.motion;
    for (int i = 0; i < simd::kBlockSize; ++i) {
        batch.feet[0][first + i] -= block.moved.x[i] * lags[i];
        batch.feet[1][first + i] -= block.moved.y[i] * lags[i];
        batch.feet[2][first + i] -= block.moved.z[i] * lags[i];
    }
    const auto turnBack = [&](float* angles, const float* turned) {
        for (int i = 0; i < simd::kBlockSize; ++i) {
            const double then = angles[i] - turned[i] * lags[i];
            // Few need wrapping, which takes a division and a floor.
            angles[i] =
                std::abs(then) < 179.9 || lags[i] == 0 ? static_cast<float>(then) : signedDegrees(then);
        }
    };
    turnBack(batch.yaws + first, block.turned);
    if (lane.control == nullptr) return;
    turnBack(batch.pitches + first, lane.control->tilted.x);
    turnBack(batch.rolls + first, lane.control->tilted.y);
}

void takeSlots(const CrowdState& crowd, std::size_t begin, double rewind, PoseWork& work) {
    PoseBatch& batch = work.batch;
    const CharacterBlocks& awake = crowd.characters.awake;
    const bool isPlain = rewind == 0 && crowd.lodStepSeconds == 0 && !awake.hasGravity;
    for (std::size_t first = 0; first < batch.places.size(); first += simd::kBlockSize) {
        if (const std::size_t ahead = begin + first + StorageOrder::kAhead; ahead < awake.size()) {
            const ConstLane next = awake[ahead];
            THRONG_PREFETCH(next.motion.yaw, 0);
            if (!isPlain) THRONG_PREFETCH(next.motion.turned, 0);
            for (std::size_t line = 0; line < sizeof(simd::Column3); line += kCacheLine) {
                THRONG_PREFETCH(&next.motion.anchor, line);
                THRONG_PREFETCH(&next.motion.feet, line);
                if (!isPlain) THRONG_PREFETCH(&next.motion.moved, line);
                if (next.control != nullptr && line < sizeof next.control->tilt)
                    THRONG_PREFETCH(&next.control->tilt, line);
            }
        }
        ConstLane lane = awake[begin + first];
        if (awake.hasGravity) {
            for (; lane.index < simd::kBlockSize; ++lane.index)
                takePose(crowd, lane, rewind, work, first + lane.index);
        } else {
            takeBlock(lane, batch, first);
            if (!isPlain) rewindBlock(crowd, lane, rewind, batch, first);
        }
    }
}

}  // namespace

Status readPoses(const CrowdState& crowd, std::span<const Character> characters, double rewind, PoseSink sink,
                 const void* context) {
    const CharacterStore& store = crowd.characters;
    const StorageOrder order(store, characters, crowd.listOrder);
    const auto placesFrom = [all = order.places()](std::size_t begin) {
        begin = std::min(begin, all.size());
        return all.subspan(begin, std::min(PoseBatch::kMost, all.size() - begin));
    };
    PoseWork work = {
        {.tilts = store.awake.hasControl || crowd.hasGravity(), .hasGravity = crowd.hasGravity()}};
    PoseBatch& batch = work.batch;
    for (std::size_t begin = 0; begin < order.places().size(); begin += PoseBatch::kMost) {
        batch.places = placesFrom(begin);
        batch.nextPlaces = placesFrom(begin + PoseBatch::kMost);
        takeSlots(crowd, begin, rewind, work);
        work.send(crowd, sink, context);
    }
    if (!order.empty()) return {};

    THRONG_TRY(crowd.checkLive(characters));
    std::uint32_t places[PoseBatch::kMost];
    for (std::size_t begin = 0; begin < characters.size(); begin += PoseBatch::kMost) {
        batch.places = {places, std::min(PoseBatch::kMost, characters.size() - begin)};
        for (std::size_t i = 0; i < batch.places.size(); ++i) {
            places[i] = static_cast<std::uint32_t>(begin + i);
            takePose(crowd, store.lane(characters[begin + i].index), rewind, work, i);
        }
        work.send(crowd, sink, context);
    }
    return {};
}

}  // namespace throng::detail
