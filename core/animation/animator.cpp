// The Animator's public calls.
#include "throng/animator.hpp"

#include <bit>

#include "core/animation/animator_state.hpp"
#include "core/level/batch_checks.hpp"

namespace throng {

using namespace detail;

namespace {

constexpr float kLargestYaw = 1e6F;

/// Of packed numbers. By their bits, since that vectorises: a larger magnitude, or NaN, is a larger integer.
template <class Real>
bool areWithin(Strided<const Real> values, Real limit) {
    using Bits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;
    constexpr Bits kMagnitude = ~Bits{0} >> 1;
    const Strided<const Bits> words(reinterpret_cast<const Bits*>(values.first()), values.size());
    Bits borrows = 0;
    for (std::size_t i = 0; i < words.size(); ++i)
        borrows |= std::bit_cast<Bits>(limit) - (words[i] & kMagnitude);
    return borrows <= kMagnitude;
}

class HostPoseSource final : public PoseSource {
public:
    explicit HostPoseSource(const Bodies& bodies) : bodies_(bodies) {}

    void gather(std::span<const std::int32_t> ids, float seconds, simd::PlayChunk& chunk) const override {
        // A copy, which the stores cannot alias.
        const Bodies bodies = bodies_;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Vec3d feet = bodies.feet[ids[i]];
            for (int axis = 0; axis < 3; ++axis) chunk.feet[axis][i] = feet[axis];
            chunk.yaw[i] = bodies.yaws[ids[i]];
        }
        std::ranges::fill(chunk.seconds, seconds);
        std::ranges::fill(chunk.halfHeight, 0.0F);
        if (bodies.halfHeights.empty()) return;
        for (std::size_t i = 0; i < ids.size(); ++i) chunk.halfHeight[i] = bodies.halfHeights[ids[i]];
    }
    [[nodiscard]] std::array<simd::Stream, 2> streamsFrom(std::uint32_t firstId) const override {
        constexpr std::size_t kWidestStride = 128;
        const auto streamOf = [&](const auto& values) {
            const std::size_t stride = values.strideBytes();
            if (firstId + simd::kPlayChunkSize > values.size() || stride > kWidestStride)
                return simd::Stream{};
            return simd::Stream{reinterpret_cast<const char*>(values.first()) + firstId * stride, stride};
        };
        return {streamOf(bodies_.feet), streamOf(bodies_.yaws)};
    }
    [[nodiscard]] std::optional<GroundPose> of(Character character) const override {
        if (!isValid(character.index)) return std::nullopt;
        return GroundPose{bodies_.feet[character.index], bodies_.yaws[character.index]};
    }
    [[nodiscard]] bool isPaused(Character /*character*/) const override { return false; }

    [[nodiscard]] bool isValid(std::uint32_t id) const {
        return id < bodies_.feet.size() && isWithin(bodies_.feet[id], kMaxCoordinate) &&
               std::abs(bodies_.yaws[id]) <= kLargestYaw &&
               (bodies_.halfHeights.empty() || std::abs(bodies_.halfHeights[id]) <= kMaxRootTravel);
    }
    [[nodiscard]] Status explain(std::uint32_t id) const {
        if (id >= bodies_.feet.size())
            return invalid("the character with index ", id, " has root motion, but there are ",
                           bodies_.feet.size(), " bodies");
        THRONG_TRY(checkPosition(bodies_.feet[id], "the position of body ", id));
        return invalid("the yaw or the half height of body ", id, " is not finite, or its yaw is beyond ",
                       kLargestYaw);
    }

private:
    const Bodies& bodies_;
};

/// Quicker than following the players' ids, where most bodies play and the arrays are packed.
bool areAllValid(const Bodies& bodies) {
    const auto isPacked = [](const auto& values, std::size_t bytes) {
        return values.empty() || values.strideBytes() == bytes;
    };
    if (!isPacked(bodies.feet, sizeof(Vec3d)) || !isPacked(bodies.yaws, sizeof(float)) ||
        !isPacked(bodies.halfHeights, sizeof(float)))
        return false;
    const Strided<const double> coordinates(reinterpret_cast<const double*>(bodies.feet.first()),
                                            3 * bodies.feet.size());
    return areWithin(coordinates, kMaxCoordinate) && areWithin(bodies.yaws, kLargestYaw) &&
           areWithin(bodies.halfHeights, kMaxRootTravel);
}

Status checkBodies(const AnimatorState& state, const Bodies& bodies) {
    THRONG_TRY(checkOneEach("yaws", bodies.yaws.size(), bodies.feet.size(), false));
    THRONG_TRY(checkOneEach("half heights", bodies.halfHeights.size(), bodies.feet.size(), true));
    const HostPoseSource poseSource(bodies);
    if (state.players.size() * 2 > bodies.feet.size() && state.players.idLimit() <= bodies.feet.size() &&
        state.sources.size() == 0 && areAllValid(bodies)) {
        return {};
    }
    std::optional<std::uint32_t> bad;
    const auto check = [&](Character character) {
        if (character && !poseSource.isValid(character.index)) bad = character.index;
    };
    std::ranges::for_each(state.players.characters, check);
    state.sources.forEachUser(check);
    return bad ? poseSource.explain(*bad) : Status();
}

Status checkNumbers(std::string_view what, Strided<const float> numbers, float low, float high) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!(numbers[i] >= low && numbers[i] <= high))
            return invalid(what, " ", i, " is ", numbers[i], "; it must be from ", low, " to ", high);
    }
    return {};
}

Status checkDelta(const Clips& clips, const RootDelta& delta) {
    const Vec3 others = {delta.turn, delta.remainingTurn, delta.remainingSeconds};
    for (const Vec3 part : {delta.translation, delta.remainingTranslation, others}) {
        if (!isWithin(part, kMaxRootTravel))
            return invalid("it holds ", part, "; each number must be finite and within ", kMaxRootTravel);
    }
    return delta.warp ? clips.check(delta.warp, false) : Status();
}

/// Calls apply(player, i) for the i-th character if it plays something.
template <class Apply>
void forEachPlayer(AnimatorState& state, std::span<const Character> characters, const Apply& apply) {
    for (std::size_t i = 0; i < characters.size(); ++i) {
        if (const std::optional<std::size_t> slot = state.players.slotOf(characters[i].index))
            apply(state.players[*slot], i);
    }
}

/// Runs body() if all the characters are valid.
template <class Body>
Status withValid(const AnimatorState& state, std::span<const Character> characters, const Body& body) {
    return guarded([&]() -> Status {
        THRONG_TRY(state.check(characters));
        return body();
    });
}

Status refuseInWorld(const AnimatorState& state) {
    return state.live == nullptr
               ? Status()
               : invalid("this Animator is a world's, which steps it and forgets its characters");
}

}  // namespace

Status AnimatorState::check(Strided<const Character> characters, std::string_view what) const {
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const Character character = characters[i];
        if (live != nullptr ? !live->isLive(character) : !character || character.index >= kMaxCharacters)
            return staleHandle(character, what, i, " of the list");
    }
    return {};
}

Result<Animator> Animator::create(const Runtime& runtime) {
    return guarded([&]() -> Result<Animator> {
        const Result<Context> context = Context::resolve(runtime);
        THRONG_TRY(context.status());
        return Animator(makeOwned<AnimatorState>(context->allocator, *context, nullptr));
    });
}

Result<Clip> Animator::addClip(const ClipDef& def) {
    THRONG_LOCK(*state_->lock);
    return guarded([&] {
        Defined defined(state_->journal, &Fingerprints::clips, "Animator::addClip", def);
        return defined.keepIfOk(state_->clips.add(def, state_->targets));
    });
}

Result<Clip> Animator::addWarp(const WarpDef& def) {
    THRONG_LOCK(*state_->lock);
    return guarded([&] {
        Defined defined(state_->journal, &Fingerprints::clips, "Animator::addWarp", def);
        return defined.keepIfOk(state_->clips.addWarp(def, state_->targets));
    });
}

Result<Modifier> Animator::addModifier(const ModifierDef& def) {
    THRONG_LOCK(*state_->lock);
    return guarded([&] {
        Defined defined(state_->journal, &Fingerprints::clips, "Animator::addModifier", def);
        return defined.keepIfOk(state_->clips.addModifier(def));
    });
}

Result<Source> Animator::addSource(const SourceDef& def) {
    THRONG_LOCK(*state_->lock);
    return guarded([&] {
        Defined defined(state_->journal, &Fingerprints::sources, "Animator::addSource", def);
        return defined.keepIfOk(state_->sources.add(def, state_->clips.curves, state_->targets));
    });
}

Status Animator::play(std::span<const Character> characters, const PlayDef& def) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::play", characters, def);
    AnimatorState& state = *state_;
    return withValid(state, characters, [&]() -> Status {
        THRONG_TRY(state.clips.check(def.clip, true));
        const auto row = static_cast<std::int32_t>(def.clip.index);
        const float length = state.clips.row(row).length;
        THRONG_TRY(checkRange("rate", def.rate, -kMaxPlayRate, kMaxPlayRate));
        THRONG_TRY(checkOneEach("start times", def.startTimes.size(), characters.size(), true));
        THRONG_TRY(checkNumbers("start time", def.startTimes, 0, length));
        state.players.reserve(characters);
        state.reserveStep(state.sources.size());
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const auto [block, notes, lane] =
                state.players.start(characters[i], state.clips, row, state.pending);
            block.flags[lane] |=
                (def.loops ? simd::kLoops : 0) | (def.allowsTurning ? simd::kAllowsTurning : 0);
            block.rate[lane] = def.rate;
            block.time[lane] = !def.startTimes.empty() ? def.startTimes[i] : def.rate < 0 ? length : 0;
            if (def.loops) block.time[lane] = std::max(block.time[lane], state.clips.row(row).loopStart);
        }
        return {};
    });
}

Status Animator::supply(std::span<const Character> characters, Strided<const RootDelta> deltas) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::supply", characters, deltas);
    AnimatorState& state = *state_;
    return withValid(state, characters, [&]() -> Status {
        THRONG_TRY(checkOneEach("deltas", deltas.size(), characters.size(), false));
        for (std::size_t i = 0; i < deltas.size(); ++i) {
            if (const Status fault = checkDelta(state.clips, deltas[i]); !fault)
                return fail(fault.code(), "delta ", i, ": ", fault.message());
        }
        state.players.reserve(characters);
        state.reserveStep(state.sources.size());
        for (std::size_t i = 0; i < characters.size(); ++i) {
            const RootDelta delta = deltas[i];
            const std::int32_t row =
                delta.warp ? static_cast<std::int32_t>(delta.warp.index) : Clips::kUnwarped;
            const std::optional<std::size_t> slot = state.players.slotOf(characters[i].index);
            const bool goesOn = slot && state.players[*slot].notes.clip[state.players[*slot].lane] == row;
            const Player player = goesOn
                                      ? state.players[*slot]
                                      : state.players.start(characters[i], state.clips, row, state.pending);
            const auto& [block, notes, lane] = player;
            block.flags[lane] |= simd::kSupplied | simd::kRenewed | simd::kUnplaced;
            block.rate[lane] = 1;
            block.owed[lane] = 0;
            block.time[lane] = delta.warp ? std::min(-delta.remainingSeconds, 0.0F) : 0;
            player.set(block.pose, {}, 0);
            player.set(notes.suppliedStep, delta.translation, delta.turn);
            player.set(notes.suppliedEnd, delta.remainingTranslation, delta.remainingTurn);
            state.hasSupplied = true;
        }
        return {};
    });
}

Status Animator::stop(std::span<const Character> characters) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::stop", characters);
    AnimatorState& state = *state_;
    return withValid(state, characters, [&] {
        for (const Character character : characters) {
            const std::optional<std::size_t> slot = state.players.slotOf(character.index);
            if (!slot) continue;
            state.players.interrupt(*slot).report(state.pending);
            state.players.remove(*slot);
        }
        return Status();
    });
}

Status Animator::setRate(std::span<const Character> characters, Strided<const float> rates) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::setRate", characters, rates);
    return withValid(*state_, characters, [&]() -> Status {
        THRONG_TRY(checkOneEach("rates", rates.size(), characters.size(), false));
        THRONG_TRY(checkNumbers("rate", rates, -kMaxPlayRate, kMaxPlayRate));
        forEachPlayer(*state_, characters, [&](const Player& player, std::size_t i) {
            if (player.has(simd::kSupplied)) return;
            const float old = std::exchange(player.block.rate[player.lane], rates[i]);
            if ((old < 0) != (rates[i] < 0)) player.block.flags[player.lane] |= simd::kUnplaced;
        });
        return {};
    });
}

Status Animator::setTime(std::span<const Character> characters, Strided<const float> times) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::setTime", characters, times);
    AnimatorState& state = *state_;
    return withValid(state, characters, [&]() -> Status {
        THRONG_TRY(checkOneEach("times", times.size(), characters.size(), false));
        THRONG_TRY(checkNumbers("time", times, 0, kMaxClipSeconds));
        forEachPlayer(state, characters, [&](const Player& player, std::size_t i) {
            if (player.has(simd::kSupplied)) return;
            const auto& [block, notes, lane] = player;
            block.time[lane] = std::min(times[i], state.clips.row(notes.clip[lane]).length);
            block.owed[lane] = 0;
            block.flags[lane] |= simd::kUnplaced;
            notes.easedWindow[lane] = 0;
        });
        return {};
    });
}

Status Animator::disableWindows(std::span<const Character> characters, std::uint32_t windows) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::disableWindows", characters, windows);
    return withValid(*state_, characters, [&] {
        forEachPlayer(*state_, characters, [&](const Player& player, std::size_t /*i*/) {
            const std::uint32_t all =
                (1U << state_->clips.row(player.notes.clip[player.lane]).windowCount) - 1;
            player.block.disabled[player.lane] |= static_cast<std::int32_t>(windows & all);
        });
        return Status();
    });
}

Status Animator::setTargets(std::span<const Character> characters, std::string_view name,
                            const TargetDef& def) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::setTargets", characters, name, def);
    return withValid(*state_, characters, [&]() -> Status {
        THRONG_TRY(state_->check(def.characters, "followed character "));
        return state_->targets.set(characters, name, def);
    });
}

Status Animator::removeTargets(std::span<const Character> characters, std::string_view name) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::removeTargets", characters, name);
    return withValid(*state_, characters, [&] {
        state_->targets.remove(characters, name);
        return Status();
    });
}

Result<Marker> Animator::addMarker(Vec3d position, float yaw) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::addMarker", position, yaw);
    return guarded([&] { return state_->targets.addMarker({position, yaw}); });
}

Status Animator::moveMarkers(std::span<const Marker> markers, Strided<const Vec3d> positions,
                             Strided<const float> yaws) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::moveMarkers", markers, positions, yaws);
    return guarded([&] { return state_->targets.moveMarkers(markers, positions, yaws); });
}

Status Animator::removeMarker(Marker marker) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::removeMarker", marker);
    return guarded([&] { return state_->targets.removeMarker(marker); });
}

Status Animator::applySource(std::span<const Character> characters, Source source,
                             Strided<const Vec3d> vectors) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::applySource", characters, source, vectors);
    return withValid(*state_, characters, [&] {
        state_->reserveStep(state_->sources.size() + characters.size());
        return state_->sources.apply(characters, source, vectors);
    });
}

Status Animator::removeSource(std::span<const Character> characters, Source source) {
    THRONG_LOCK(*state_->lock);
    const Recorded recorded(state_->journal, "Animator::removeSource", characters, source);
    return withValid(*state_, characters, [&] { return state_->sources.remove(characters, source); });
}

Status Animator::read(std::span<const Character> characters, Strided<Playback> playbacks) const {
    return withValid(*state_, characters, [&]() -> Status {
        THRONG_TRY(checkOneEach("playbacks", playbacks.size(), characters.size(), false));
        const AnimatorState& state = *state_;
        for (std::size_t i = 0; i < characters.size(); ++i)
            playbacks.set(i, state.players.playbackOf(characters[i].index, state.clips));
        return {};
    });
}

Status Animator::step(float seconds, const Bodies& bodies) {
    THRONG_LOCK(*state_->lock);
    return guarded([&]() -> Status {
        THRONG_TRY(refuseInWorld(*state_));
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        THRONG_TRY(checkBodies(*state_, bodies));
        Status fault = state_->step(seconds, HostPoseSource(bodies));
        state_->published.sort();
        if (fault && state_->published.dropped > 0) return {ErrorCode::OutOfMemory, "events dropped"};
        return fault;
    });
}

std::span<const RootMotion> Animator::motions() const { return state_->motions; }
std::span<const Event> Animator::events() const { return state_->published.events; }

Status Animator::forget(std::span<const Character> characters) {
    THRONG_LOCK(*state_->lock);
    return withValid(*state_, characters, [&]() -> Status {
        THRONG_TRY(refuseInWorld(*state_));
        for (const Character character : characters) state_->forget(character.index);
        return {};
    });
}

}  // namespace throng
