#include "core/animation/clips.hpp"

#include <limits>

#include "core/level/batch_checks.hpp"

namespace throng::detail {
namespace {

constexpr float kForever = std::numeric_limits<float>::infinity();
constexpr std::size_t kMaxTableRows = std::size_t{1} << 30;

template <class Enum>
Status checkEnum(std::string_view what, Enum value, Enum last) {
    return checkRange(what, static_cast<int>(value), 0, static_cast<int>(last));
}

std::int32_t flagsOf(const WarpDef& def) {
    if (def.kind == WarpKind::Scale) return simd::kScales;
    const auto flag = [](bool on, std::int32_t value) { return on ? value : 0; };
    constexpr std::int32_t kAims[] = {0, simd::kFacesTarget, simd::kFacesAway,
                                      simd::kFacesTarget | simd::kFacesAway};
    constexpr std::int32_t kTurns[] = {simd::kTurnsEvenly, simd::kTurnsEvenly | simd::kTurnsWithinRate,
                                       simd::kTurnsWithinRate, simd::kTurnsWithClip};
    const std::int32_t work = def.kind == WarpKind::Custom
                                  ? simd::kCallsModifier
                                  : flag(def.warpsTranslation, simd::kWarpsTranslation) |
                                        flag(def.warpsRotation, simd::kWarpsRotation);
    return work | flag(def.maxSpeedRatio > 0, simd::kLimitsSpeed) | flag(def.ignoresZ, simd::kKeepsZ) |
           flag(!def.warpsToFeet, simd::kWarpsCenter) |
           flag(def.point || def.subtractsRemainingMotion, simd::kHasWarpPoint) |
           kAims[static_cast<int>(def.aim)] | kTurns[static_cast<int>(def.turn)];
}

/// From the warp point to the root. `root` is in the same space as the point.
RootFrame fromPoint(const WarpDef& def, const RootFrame& root) {
    if (!def.point) return {};
    return RootFrame{widened(def.point->position), def.point->yaw ? *def.point->yaw : root.yaw}.toward(root);
}

void endTrack(Array<simd::RootKey>& keys) {
    simd::RootKey beyond = keys.back();
    beyond.time = kForever;
    keys.insert(keys.end(), 2, beyond);
}

}  // namespace

Clips::Clips(Allocator& allocator)
    : curves(allocator),
      rows_(allocator),
      keys_(allocator),
      buckets_(allocator),
      windows_(allocator),
      windowStarts_(allocator),
      windowModifiers_(allocator),
      modifiers_(allocator) {
    // Unused lanes read the first entry of each table.
    rows_.push_back({.length = kForever});
    keys_.push_back({});
    endTrack(keys_);
    buckets_.push_back(0);
}

Status Clips::validate(const WarpDef& def) const {
    constexpr float kLarge = 1e6F;
    THRONG_TRY(checkEnum("kind", def.kind, WarpKind::Custom));
    THRONG_TRY(checkEnum("easing", def.easing, Easing::ExponentialInOut));
    THRONG_TRY(checkEnum("aim", def.aim, WarpAim::OppositeFacing));
    THRONG_TRY(checkEnum("turn", def.turn, WarpTurn::Scale));
    THRONG_TRY(checkRange("maxSpeedRatio", def.maxSpeedRatio, 0, kLarge));
    THRONG_TRY(checkRange("turnTimeMultiplier", def.turnTimeMultiplier, 0, kLarge));
    THRONG_TRY(checkRange("maxTurnRate", def.maxTurnRate, 0, kLarge));
    THRONG_TRY(checkCurve("easingCurve", def.easingCurve, 100));
    if (!isWithin(def.scale, 1000))
        return invalid("scale is ", def.scale, "; each part must be finite and within 1000");
    if (def.point &&
        !(isWithin(def.point->position, kMaxRootTravel) && std::abs(def.point->yaw.value_or(0)) <= kLarge))
        return invalid("point is ", def.point->position, " at yaw ", def.point->yaw.value_or(0),
                       "; it must be finite and within ", kMaxRootTravel);
    if (def.kind == WarpKind::Skew && def.target.empty())
        return invalid("a skew warp needs the name of a target");
    if (def.kind == WarpKind::Custom &&
        (def.modifier.generation != 1 || def.modifier.index >= modifiers_.size()))
        return staleHandle(def.modifier, "the modifier");
    return {};
}

void Clips::addWindow(const WarpDef& def, float start, float end, const RootFrame& endPose, float endPath,
                      float endYawPath, const RootFrame& pointOffset, Targets& targets) {
    const bool scales = def.kind == WarpKind::Scale;
    const std::int32_t target = scales || def.target.empty() ? simd::kNoTarget : targets.indexOf(def.target);
    const simd::Window window = {
        {endPose.packed(), end, flagsOf(def), target, def.turnTimeMultiplier, endPath, endYawPath},
        {scales ? RootFrame{widened(def.scale)}.packed() : pointOffset.packed(), def.maxSpeedRatio,
         def.maxTurnRate, def.easingCurve.empty() ? curves.add(def.easing) : curves.add(def.easingCurve)}};
    reserveFor(windowStarts_, windows_.size() + 1);
    reserveFor(windowModifiers_, windows_.size() + 1);
    windows_.push_back(window);
    windowStarts_.push_back(start);
    windowModifiers_.push_back(def.modifier.index);
}

Result<Clip> Clips::add(const ClipDef& def, Targets& targets) {
    THRONG_TRY(checkKeys(def));
    THRONG_TRY(checkRange("the number of windows", def.windows.size(), 0, kMaxClipWindows));
    for (std::size_t i = 0; i < def.windows.size(); ++i) {
        const WarpDef& window = def.windows[i];
        if (!(window.start <= window.end))
            return invalid("window ", i, " ends at ", window.end, ", before it starts at ", window.start);
        if (const Status fault = validate(window); !fault)
            return fail(fault.code(), "window ", i, ": ", fault.message());
    }
    if (std::max(buckets_.size(), windows_.size()) > kMaxTableRows)
        return fail(ErrorCode::LimitExceeded, "the clips hold too many keys");

    const Track track(def, keys_.get_allocator().host());
    const RootFrame last = track.at(track.length());
    const simd::ClipRow row = {
        .length = track.length(),
        .endPose = last.packed(),
        .firstWindow = static_cast<std::int32_t>(windows_.size()),
        .windowCount = static_cast<std::int32_t>(def.windows.size()),
        .firstBucket = static_cast<std::int32_t>(buckets_.size()),
        .bucketRate = track.bucketRate(),
        .loopStart = track.length() - def.times[0] >= kShortestClip ? def.times[0] : 0};
    for (const WarpDef& window : def.windows) {
        const float end = std::clamp(window.end, 0.0F, track.length());
        const RootFrame endPose = track.at(end);
        RootFrame offset = fromPoint(window, track.start.then(endPose));
        if (window.subtractsRemainingMotion) offset = offset.then(last.toward(endPose));
        const float endPath =
            track.sample(end, window.ignoresZ ? &simd::RootKey::flatPath : &simd::RootKey::path);
        addWindow(window, std::clamp(window.start, 0.0F, track.length()), end, endPose, endPath,
                  track.sample(end, &simd::RootKey::yawPath), offset, targets);
    }
    track.listBuckets(static_cast<std::int32_t>(keys_.size()), buckets_);
    keys_.insert(keys_.end(), track.keys.begin(), track.keys.end());
    endTrack(keys_);
    rows_.push_back(row);
    return handleOf(static_cast<std::int32_t>(rows_.size() - 1));
}

Result<Clip> Clips::addWarp(const WarpDef& def, Targets& targets) {
    THRONG_TRY(validate(def));
    if (def.subtractsRemainingMotion)
        return invalid("subtractsRemainingMotion needs a clip; give the clip's end as the warp point");
    const simd::ClipRow row = {
        .length = kForever, .firstWindow = static_cast<std::int32_t>(windows_.size()), .windowCount = 1};
    addWindow(def, -kForever, 0, {}, 0, 0, fromPoint(def, {}), targets);
    rows_.push_back(row);
    return handleOf(static_cast<std::int32_t>(rows_.size() - 1));
}

Result<Modifier> Clips::addModifier(const ModifierDef& def) {
    if (def.modify == nullptr) return invalid("the modifier has no function");
    modifiers_.push_back(def);
    return Modifier{static_cast<std::uint32_t>(modifiers_.size() - 1), 1};
}

bool Clips::hasTrack(std::int32_t index) const {
    return index > kUnwarped && std::cmp_less(index, rows_.size()) && rows_[index].length < kForever;
}

Status Clips::check(Clip clip, bool needsTrack) const {
    if (clip.generation != 1 || clip.index == kUnwarped || clip.index >= rows_.size())
        return staleHandle(clip, needsTrack ? "the clip" : "the warp");
    if (hasTrack(static_cast<std::int32_t>(clip.index)) == needsTrack) return {};
    return invalid(needsTrack ? "the clip is a warp for supplied motion, and has no track to play"
                              : "the warp is a clip; add one with addWarp");
}

}  // namespace throng::detail
