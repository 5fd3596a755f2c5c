#include "core/drawing/gaits.hpp"

#include "core/base/block_lanes.hpp"
#include "core/codec/archive.hpp"

namespace throng::detail {

/// One lane of a GaitBlock, in the order of its columns.
struct GaitLane {
    float phase = 0, phaseGain = 0;
    float forward = 0, right = 0, forwardGain = 0, rightGain = 0;
    std::int32_t clip = 0;
    float time = 0, timeGain = 0, weight = 0, weightGain = 0, length = 0, loop = 0, rate = 0;
};
THRONG_SHAPE(GaitLane, phase, phaseGain, forward, right, forwardGain, rightGain, clip, time, timeGain, weight,
             weightGain, length, loop, rate);
static_assert(sizeof(GaitLane) * simd::kBlockSize == sizeof(simd::GaitBlock));
static_assert(sizeof(Gait) == sizeof(simd::GaitRow));

namespace {

using GaitWords = std::array<std::uint32_t, sizeof(GaitLane) / kWord>;

GaitLane gaitLaneOf(const CharacterStore& store, std::uint32_t id) {
    const std::uint32_t slot = store.slotOf(id);
    const auto* const first = reinterpret_cast<const std::byte*>(
        &(store.isAsleep(id) ? store.asleep : store.awake).gait[slot / simd::kBlockSize]);
    GaitWords words;
    for (std::size_t i = 0; i < words.size(); ++i)
        std::memcpy(&words[i], first + slot % simd::kBlockSize * kWord + i * kColumnBytes, kWord);
    return std::bit_cast<GaitLane>(words);
}

void loadGaitLane(const GaitLane& gait, CharacterStore& store, std::uint32_t id) {
    const auto areWithin = [](float low, float high, auto... values) {
        return ((values >= low && values <= high) && ...);
    };
    demand(areWithin(0, 1, gait.phase, gait.weight) && areWithin(0, kMaxClipSeconds, gait.length) &&
               areWithin(0, gait.length, gait.time, gait.loop) &&
               areWithin(-kFarthest, kFarthest, gait.phaseGain, gait.forward, gait.right, gait.forwardGain,
                         gait.rightGain, gait.timeGain, gait.weightGain, gait.rate),
           "a character's gait is out of range");
    const auto words = std::bit_cast<GaitWords>(gait);
    // The clip's columns are the last eight.
    demand(gait.clip > 0 || std::ranges::none_of(std::span(words).last<8>(), std::identity()),
           "a character's gait has no clip");
    std::byte* const first =
        firstWord((store.isAsleep(id) ? store.asleep : store.awake).gait, store.slotOf(id));
    for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(first + i * kColumnBytes, &words[i], kWord);
}

}  // namespace

simd::FigureView figuresOf(const CrowdState& crowd, const CharacterBlocks& blocks, float rewind) {
    return {blocks.motion.data(),
            blocks.hasControl ? blocks.control.data() : nullptr,
            blocks.hasGait ? blocks.gait.data() : nullptr,
            blocks.gravity.data(),
            blocks.ids.data(),
            static_cast<std::uint32_t>(blocks.size()),
            rewind,
            crowd.lodStepSeconds > 0 ? blocks.drive.data() : nullptr,
            crowd.lodStepSeconds,
            nullptr};
}

simd::BeforeMoveBlock* Gaits::beforeMove(const CrowdState& crowd) {
    if (!crowd.characters.awake.hasGait || crowd.levelChanges.view().moverCount == 0) return nullptr;
    reserveFor(beforeMove_, blocksFor(crowd.characters.size()));
    beforeMove_.resize(blocksFor(crowd.characters.size()));
    return beforeMove_.data();
}

void Gaits::advance(CrowdState& crowd, const simd::MoveArgs& move, const simd::PlayerView& players,
                    const simd::ReplicaBlock* replicas) {
    CharacterBlocks& awake = crowd.characters.awake;
    const simd::GaitArgs args = {.motion = awake.motion.data(),
                                 .before = move.changes.moverCount > 0 ? move.before : nullptr,
                                 .replicas = replicas,
                                 .gait = awake.gait.data(),
                                 .ids = awake.ids.data(),
                                 .types = crowd.types.data(),
                                 .players = players,
                                 .steps = move.steps,
                                 .seconds = move.seconds,
                                 .fastest = kMaxSpeed};
    const simd::DrawingKernels& kernels = simd::drawingKernels(crowd.context.target);
    crowd.forEachSlots(zones::kGait, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        kernels.advanceGaits(args, begin, end);
    });
}

Status Gaits::read(const CrowdState& crowd, std::span<const Character> characters, float rewind,
                   Strided<Gait> gaits) {
    THRONG_TRY(checkRange("rewind", rewind, 0, 1));
    THRONG_TRY(checkOneEach("gaits", gaits.size(), characters.size(), false));
    const CharacterStore& store = crowd.characters;
    const simd::FigureView awake = figuresOf(crowd, store.awake, rewind),
                           asleep = figuresOf(crowd, store.asleep, rewind);
    const simd::DrawingKernels& kernels = simd::drawingKernels(crowd.context.target);
    simd::GaitRow rows[simd::kBlockSize];

    const StorageOrder order(store, characters, crowd.listOrder);
    const std::span<const std::uint32_t> places = order.places();
    for (std::uint32_t slot = 0; slot < places.size(); ++slot) {
        if (slot % simd::kBlockSize == 0) kernels.readGaits(awake, slot / simd::kBlockSize, rows);
        if (places[slot] < gaits.size())
            gaits.set(places[slot], std::bit_cast<Gait>(rows[slot % simd::kBlockSize]));
    }
    if (!order.empty()) return {};

    THRONG_TRY(crowd.checkLive(characters));
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::uint32_t id = characters[i].index, slot = store.slotOf(id);
        kernels.readGaits(store.isAsleep(id) ? asleep : awake, slot / simd::kBlockSize, rows);
        gaits.set(i, std::bit_cast<Gait>(rows[slot % simd::kBlockSize]));
    }
    return {};
}

void Gaits::visitState(const Archive<Gaits>& archive, const Archive<CrowdState>& crowd) {
    const CharacterStore& store = crowd.source().characters;
    if (!store.awake.hasGait) return;
    for (std::uint32_t id = 0; archive.isHashing() && id < store.handles().indexLimit(); ++id) {
        if (store.handles().at(id))
            archive.hashCharacter(id, Phase::Animation, "gait", gaitLaneOf(store, id));
    }
    const Rows<GaitLane> stored = archive.stored("gaits", [&] {
        return archive.arena().map(liveIndices(store.handles(), archive.arena()),
                                   [&](std::uint32_t id) { return gaitLaneOf(store, id); });
    });
    if (!archive.isLoading()) return;

    CharacterStore& made = crowd.target().characters;
    made.addGaitBlocks();
    const Rows<std::uint32_t> ids = liveIndices(made.handles(), archive.arena());
    demand(stored.size() == ids.size(), "its gaits do not match its characters");
    for (std::size_t i = 0; i < ids.size(); ++i) loadGaitLane(stored[i], made, ids[i]);
}

}  // namespace throng::detail
