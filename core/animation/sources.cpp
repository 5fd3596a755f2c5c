#include "core/animation/sources.hpp"

#include <limits>
#include <tuple>

#include "core/level/batch_checks.hpp"
#include "throng/angles.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kSourceGrain = 1024;
constexpr std::size_t kNoUse = ~std::size_t{0};

Status validate(const SourceDef& def) {
    THRONG_TRY(checkRange("kind", static_cast<int>(def.kind), 0, static_cast<int>(SourceKind::Jump)));
    THRONG_TRY(checkRange("finish", static_cast<int>(def.finish), 0, static_cast<int>(SourceFinish::Clamp)));
    const float longest =
        def.kind <= SourceKind::Radial ? std::numeric_limits<float>::infinity() : kMaxClipSeconds;
    THRONG_TRY(checkRange("duration", def.duration, 1e-3F, longest));
    THRONG_TRY(checkRange("radius", def.radius, 0, kMaxRootTravel));
    THRONG_TRY(checkRange("speed", def.speed, -kMaxSpeed, kMaxSpeed));
    THRONG_TRY(checkRange("distance", def.distance, -kMaxRootTravel, kMaxRootTravel));
    THRONG_TRY(checkRange("height", def.height, -kMaxRootTravel, kMaxRootTravel));
    THRONG_TRY(checkRange("finishSpeed", def.finishSpeed, 0, kMaxSpeed));
    THRONG_TRY(checkVectors("finishVelocity", {&def.finishVelocity, 1}));
    THRONG_TRY(checkCurve("timeCurve", def.timeCurve, 100));
    THRONG_TRY(checkCurve("distanceCurve", def.distanceCurve, 100));
    THRONG_TRY(checkVectors("pathOffsets", def.pathOffsets, kMaxRootTravel));
    if (def.kind != SourceKind::MoveTo && !def.target.empty())
        return invalid("target is only for a source that moves to it");
    return {};
}

simd::Curve addShape(const SourceDef& def, Curves& curves) {
    if (def.kind != SourceKind::MoveTo) return curves.add(def.distanceCurve);
    if (def.pathOffsets.empty()) return simd::kNoCurve;
    const auto addAxis = [&](int axis) {
        return curves.add({&def.pathOffsets.front()[axis], def.pathOffsets.size(), sizeof(Vec3)});
    };
    const simd::Curve first = addAxis(0);
    addAxis(1);
    addAxis(2);
    return first;
}

}  // namespace

Sources::Sources(Allocator& allocator)
    : types_(allocator),
      packed_(allocator),
      uses_(allocator),
      latest_(allocator),
      earlier_(allocator),
      moves_(allocator),
      endings_(allocator) {}

Result<Source> Sources::add(const SourceDef& def, Curves& curves, Targets& targets) {
    THRONG_TRY(validate(def));
    const bool jumps = def.kind == SourceKind::Jump;
    const simd::SourceType packed = {
        1 << static_cast<int>(def.kind) | (def.partialLastStep ? 0 : simd::kActsForWholeSteps),
        def.duration,
        jumps ? def.distance : def.radius,
        jumps ? def.height : def.speed,
        curves.add(def.timeCurve),
        addShape(def, curves)};
    reserveFor(packed_, types_.size() + 1);
    types_.push_back({def.kind, def.additive, def.ignoresZ, def.liftsOffAtOnce, def.priority,
                      def.target.empty() ? simd::kNoTarget : targets.indexOf(def.target), def.finish,
                      def.finishVelocity, def.finishSpeed});
    packed_.push_back(packed);
    return Source{static_cast<std::uint32_t>(types_.size() - 1), 1};
}

Status Sources::check(Source source) const {
    return source.generation == 1 && source.index < types_.size() ? Status()
                                                                  : staleHandle(source, "the source");
}

Status Sources::apply(std::span<const Character> characters, Source source, Strided<const Vec3d> vectors) {
    THRONG_TRY(check(source));
    const Type& type = types_[source.index];
    THRONG_TRY(checkOneEach("vectors", vectors.size(), characters.size(),
                            type.kind == SourceKind::Jump || type.target != simd::kNoTarget));
    const double limit = type.kind == SourceKind::Constant ? kMaxSpeed : kMaxCoordinate;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (!isWithin(vectors[i], limit))
            return invalid("vector ", i, " is ", vectors[i], "; each part must be finite and within ", limit);
    }
    const std::size_t count = uses_.size() + characters.size();
    reserveFor(uses_, count);
    reserveFor(moves_, count);
    reserveFor(endings_, 2 * count);
    if (!isChained_) earlier_.clear();
    reserveFor(earlier_, count);
    for (const Character character : characters) {
        if (character.index < latest_.size()) continue;
        reserveFor(latest_, character.index + 1);
        latest_.resize(character.index + 1, kNoUse);
    }
    for (std::size_t i = 0; i < characters.size(); ++i) {
        earlier_.push_back(latestOf(characters[i].index));
        latest_[characters[i].index] = uses_.size();
        uses_.push_back({characters[i], source.index, applied_++, vectors.empty() ? Vec3d() : vectors[i]});
    }
    sorted_ = false;
    return {};
}

void Sources::sort() {
    earlier_.clear();
    isChained_ = true;
    if (std::exchange(sorted_, true)) return;
    std::ranges::sort(uses_, {}, [&](const Use& use) {
        return std::tuple(use.character.index, -std::int64_t{types_[use.type].priority}, use.sequence);
    });
}

std::size_t Sources::latestOf(std::uint32_t id) const {
    const std::size_t place = id < latest_.size() ? latest_[id] : kNoUse;
    const bool isUnsorted = place < uses_.size() && uses_.size() - place <= earlier_.size();
    return isUnsorted && uses_[place].character.index == id ? place : kNoUse;
}

template <class Visit>
void Sources::forEachUseOf(std::uint32_t id, const Visit& visit) {
    if (!isChained_) sort();
    const std::span<Use> sorted = std::span(uses_).first(uses_.size() - earlier_.size());
    std::ranges::for_each(
        std::ranges::equal_range(sorted, id, {}, [](const Use& use) { return use.character.index; }), visit);
    for (std::size_t place = latestOf(id); place != kNoUse; place = earlier_[place - sorted.size()])
        visit(uses_[place]);
}

Status Sources::remove(std::span<const Character> characters, Source source) {
    THRONG_TRY(check(source));
    for (const Character character : characters) {
        forEachUseOf(character.index, [&](Use& use) {
            if (use.type == source.index) use.state = std::max(use.state, Use::State::Over);
        });
    }
    return {};
}

void Sources::forget(std::uint32_t id) {
    forEachUseOf(id, [](Use& use) { use.state = Use::State::Forgotten; });
}

void Sources::retire(EventList& events) {
    endings_.clear();
    for (const Use& use : uses_) {
        if (use.state != Use::State::Over) continue;
        events.add({.kind = EventKind::SourceEnded, .character = use.character, .source = {use.type, 1}});
        if (!use.acts) continue;
        // An override's last velocity is already the character's.
        const Type& type = types_[use.type];
        if (type.additive) endings_.push_back({use.character, SourceFinish::Keep, use.velocity, 0});
        if (type.finish != SourceFinish::Keep)
            endings_.push_back({use.character, type.finish, type.finishVelocity, type.finishSpeed});
    }
    std::erase_if(uses_, [](const Use& use) { return use.state >= Use::State::Over; });
}

simd::SourceUse Sources::describe(Use& use, const PoseSource& poseSource, const Targets& targets) const {
    const Type& type = types_[use.type];
    const GroundPose groundPose = poseSource.of(use.character).value_or(GroundPose());
    const Frame frame = poseSource.frameOf(use.character);
    use.acts = !poseSource.isPaused(use.character);
    if (use.acts && use.state == Use::State::New) {
        use.state = Use::State::Running;
        use.start = groundPose.position;
        const Vec3 heading = frame.toFrame(narrowed(use.vector));
        if (type.kind == SourceKind::Jump && heading.x == 0 && heading.y == 0)
            use.vector = frame.toWorld(yawed({1, 0, 0}, groundPose.yaw));
        if (type.target != simd::kNoTarget) use.vector = use.start;  // until there is such a target
    }
    if (type.target != simd::kNoTarget)
        use.vector =
            targets.positionOf(type.target, use.character.index, use.start, frame).value_or(use.vector);

    const Vec3 vector =
        frame.toFrame(narrowed(type.kind == SourceKind::Radial   ? groundPose.position - use.vector
                               : type.kind == SourceKind::MoveTo ? use.vector - use.start
                                                                 : use.vector));
    const Vec3 gone = frame.toFrame(narrowed(groundPose.position - use.start));
    return {vector.x, vector.y, vector.z, static_cast<std::int32_t>(use.type),
            gone.x,   gone.y,   gone.z,   static_cast<float>(use.elapsed)};
}

void Sources::combine(std::span<Use> uses, const simd::SourceUse* moves, float seconds,
                      Array<RootMotion>& motions) const {
    RootMotion added = {.character = uses.front().character, .kind = RootMotion::Kind::Added};
    bool adds = false;
    bool overridden = false;
    for (Use& use : uses) {
        const Type& type = types_[use.type];
        const simd::SourceUse& move = *moves++;
        const Vec3 translation = {move.x, move.y, type.ignoresZ ? 0 : move.z};
        use.velocity = translation * (1 / seconds);
        if (type.additive) {
            added.translation = added.translation + translation;
            added.liftsOffAtOnce |= type.liftsOffAtOnce;
            adds = true;
        } else if (std::exchange(overridden, true)) {
            use.acts = false;
        } else {
            motions.push_back({use.character, translation, 0, RootMotion::Kind::Override, type.ignoresZ,
                               type.liftsOffAtOnce, true});
        }
    }
    if (adds) motions.push_back(added);
}

void Sources::step(const Context& context, float seconds, const PoseSource& poseSource,
                   const Players& players, Targets& targets, const Curves& curves, Array<RootMotion>& motions,
                   EventList& events) {
    sort();
    retire(events);
    if (seconds < kShortestMotion) return;
    for (const Use& use : uses_) {
        const std::int32_t name = types_[use.type].target;
        if (name != simd::kNoTarget)
            targets.follow(name, use.character.index, use.state == Use::State::Running, poseSource);
    }
    moves_.resize(uses_.size());
    const simd::SourceArgs args = {packed_.data(), curves.data(), seconds};
    context.forEachRange(uses_.size(), kSourceGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) moves_[i] = describe(uses_[i], poseSource, targets);
        simd::animationKernels(context.target)
            .evaluateSources(args, &moves_[begin], static_cast<int>(end - begin));
    });

    for (std::size_t first = 0, end = 0; first < uses_.size(); first = end) {
        const Character character = uses_[first].character;
        while (end < uses_.size() && uses_[end].character.index == character.index) ++end;
        if (!uses_[first].acts) continue;
        const std::span<Use> uses = std::span(uses_).subspan(first, end - first);
        const bool plays = players.slotOf(character.index).has_value();
        if (!plays) combine(uses, &moves_[first], seconds, motions);
        for (Use& use : uses) {
            use.acts &= !plays;
            use.elapsed += seconds;
            // Whole ticks must add up to the duration, whatever their rounding.
            if (use.elapsed >= packed_[use.type].duration * (1 - 1e-6)) use.state = Use::State::Over;
        }
    }
}

void Sources::shift(Vec3d offset) {
    for (Use& use : uses_) {
        const SourceKind kind = types_[use.type].kind;
        use.start = use.start + offset;
        if (kind == SourceKind::Radial || kind == SourceKind::MoveTo) use.vector = use.vector + offset;
    }
}

}  // namespace throng::detail
