// Who plays what, their warp targets and their sources.
#include "core/animation/animator_state.hpp"
#include "core/animation/root_motion.hpp"
#include "core/codec/lane_fields.hpp"
#include "throng/magnitude.hpp"

namespace throng::detail {

THRONG_SHAPE(GroundPose, feet, yaw);

struct StoredTarget {
    Vec3 coarse, fine;
    float yaw = 0;
    std::int32_t flags = 0;
    Vec3 offset;
    float yawOffset = 0;
    Character character;
    Marker marker;
    Tracking tracking = Tracking::Never;
    bool isUnresolved = false;
};
THRONG_SHAPE(StoredTarget, coarse, fine, yaw, flags, offset, yawOffset, character, marker, tracking,
             isUnsighted);

struct StoredTargetName {
    std::string_view name;
    Rows<StoredTarget> targets;  ///< by index, unless there are owners
    Rows<std::uint32_t> owners;  ///< the index for each target, ascending
};
THRONG_SHAPE(StoredTargetName, name, targets, owners);

struct StoredSourceUse {
    std::uint32_t id = 0, source = 0;
    std::uint64_t sequence = 0;
    Vec3d vector, start;
    double elapsed = 0;
    std::uint8_t state = 0;
    bool acts = false;
    Vec3 velocity;
};
THRONG_SHAPE(StoredSourceUse, id, source, sequence, vector, start, elapsed, state, acts, velocity);

/// An event that the next step will give.
struct StoredClipEvent {
    EventKind kind = EventKind::ClipInterrupted;
    Character character;
    Clip clip;
    std::uint32_t window = 0;
};
THRONG_SHAPE(StoredClipEvent, kind, character, clip, window);

namespace {

/// Left out are copies from the clip's row, and what lasts only within a step.
template <class Field, class Value>
void listPlayer(const ConstPlayer& player, const Field& field, const Value& value) {
    using enum Hashed;
    const auto& [block, notes, i] = player;
    value(block.id[i]);
    field({"clip"}, notes.clip, Yes);
    field({"flags"}, block.flags, Yes);
    field({"time", kFarthest}, block.time, Yes);
    field({"owed", 1000}, block.owed, Yes);
    field({"rate", kMaxPlayRate}, block.rate, Yes);
    field({"pose", kFarthest}, block.pose, No);
    field({"edge", std::numeric_limits<float>::infinity()}, block.edge, No);
    field({"open"}, block.open, No);
    field({"started"}, block.started, Yes);
    field({"disabled"}, block.disabled, Yes);
    field({"easedWindow"}, notes.easedWindow, Yes);
    field({"easedRevision"}, notes.easedRevision, Yes);
    field({"easedFrom", kFarthest}, notes.easedFrom, Yes);
    field({"easedWay", kFarthest}, notes.easedWay, No);
    value(player.moveIn(notes.easedWay));
    field({"suppliedEnd", kFarthest}, notes.suppliedEnd, Yes);
    field({"suppliedStep", kFarthest}, notes.suppliedStep, Yes);
}

LaneLayout playerLayout(Arena& arena) {
    static constexpr simd::PlayBlock kBlock = {};
    static constexpr simd::PlayNotesBlock kNotes = {};
    LaneLayout layout(arena, kBlock, kNotes);
    listPlayer(
        {kBlock, kNotes, 0},
        [&](const LaneField& field, const auto& columns, Hashed) { layout.add(field, columns); },
        [](const auto&) {});
    return layout;
}

/// Returns the pass's hash with the words folded in, having shown them to any visitor.
std::uint64_t digest(const ArchivePass& pass, std::uint32_t id, std::string_view name,
                     const HashedWords& words) {
    if (pass.visitor != nullptr) FieldSplitter{*pass.visitor, id}(Phase::Animation, name, words.hash(0));
    return words.hash(pass.hash);
}

Rows<LanePlace> placesOf(const Players& players, Rows<std::uint32_t> ids, Arena& arena) {
    return arena.map(ids, [&](std::uint32_t id) {
        const ConstPlayer player = players[*players.slotOf(id)];
        return placeOf(player.lane, &player.block, &player.notes);
    });
}

/// Tracks are sampled, and windows looked up, without any further check.
void checkPlayer(const Player& player, const simd::ClipRow& clip) {
    const auto& [block, notes, i] = player;
    demand(player.has(simd::kPlays) && block.flags[i] > 0 && block.flags[i] < simd::kParked &&
               player.has(simd::kSupplied) == std::isinf(clip.length),
           "a character plays its clip in an unknown way");
    const auto isInClip = [&](float time) { return time >= 0 && time <= clip.length; };
    demand(player.has(simd::kSupplied) ? block.rate[i] == 1 && !player.has(simd::kLoops)
                                       : isInClip(block.time[i]) && isInClip(block.edge[i]),
           "a character is outside its clip");
    demand((block.open[i] | block.started[i] | block.disabled[i]) >> clip.windowCount == 0,
           "a character is in a window that its clip lacks");
}

}  // namespace

void Players::visitState(const Archive<Players>& archive, const Archive<AnimatorState>& animator) {
    const Players& players = archive.source();
    archive.copied(&Players::characters, &Players::blocks, &Players::notes, &Players::counts_,
                   &Players::size_, &Players::firstOpen_, &Players::slots_);
    for (std::uint32_t id = 0; archive.isHashing() && id < players.idLimit(); ++id) {
        if (players.slots_[id] == 0) continue;
        const ConstPlayer player = players[players.slots_[id] - 1];
        HashedWords words;
        listPlayer(
            player,
            [&](const LaneField& field, const auto& columns, Hashed hashed) {
                hashLane(words, field, columns, player.lane, hashed);
            },
            [&](const auto& value) { words.add(value); });
        archive.pass().hash = digest(archive.pass(), id, "playback", words);
    }
    if (!archive.isSaving() && !archive.isLoading()) return;

    Arena& arena = archive.arena();
    const LaneLayout layout = playerLayout(arena);
    const auto ownIds = arena.make<std::uint32_t>(players.size());
    for (std::uint32_t id = 0, count = 0; id < players.idLimit(); ++id) {
        if (players.slots_[id] != 0) ownIds[count++] = id;
    }
    const auto ids = archive.stored("players", [&] { return ownIds; });
    const auto fields =
        archive.stored("playerFields", [&] { return layout.gather(placesOf(players, ownIds, arena)); });
    if (!archive.isLoading()) return;

    Players& made = archive.target();
    const HandleTable<Character>& live = *animator.target().live;
    const Clips& clips = animator.source().clips;
    for (const std::uint32_t id : ids) {
        demand(isInUse(live, id) && id >= made.idLimit(), "an unknown character plays a clip");
        made.reserve(made.size_ / kGroupSize + 1, id + 1);
        ++made.counts_[made.size_ / kGroupSize];
        made.characters[made.size_] = live.at(id);
        made.slots_[id] = static_cast<std::uint32_t>(++made.size_);
    }
    layout.scatter(fields, archive.pass().revision, placesOf(made, ids, arena));
    for (std::size_t slot = 0; slot < made.size(); ++slot) {
        const Player player = made[slot];
        const auto& [block, notes, i] = player;
        demand(static_cast<std::uint32_t>(notes.clip[i]) < clips.rowCount(), "a clip is unknown");
        const simd::ClipRow& clip = clips.row(notes.clip[i]);
        checkPlayer(player, clip);
        block.id[i] = static_cast<std::int32_t>(made.characters[slot].index);
        block.generation[i] = static_cast<std::int32_t>(made.characters[slot].generation);
        block.firstWindow[i] = clip.firstWindow;
        block.firstBucket[i] = clip.firstBucket;
        block.bucketRate[i] = clip.bucketRate;
        animator.target().hasSupplied |= player.has(simd::kSupplied);
    }
}

Rows<StoredTargetName> Targets::describe(Arena& arena) const {
    const auto rows = arena.map(names_, [&](const Named& named) {
        const std::span<StoredTarget> all = arena.make<StoredTarget>(named.rows.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::int32_t row = named.placeAt(i).row;
            const auto& [coarse, fine, yaw, flags] = named.rows[row];
            const simd::RootPose& offset = named.offsets[row];
            const Link& link = named.links[row];
            all[i] = {{coarse[0], coarse[1], coarse[2]},
                      {fine[0], fine[1], fine[2]},
                      yaw,
                      flags,
                      {offset.x, offset.y, offset.z},
                      offset.yaw,
                      link.character,
                      link.marker,
                      link.tracking};
        }
        return all;
    });
    for (const auto& [number, id] : unresolved_) {
        const auto& places = names_[number].places;
        const auto place =
            std::ranges::lower_bound(places, static_cast<std::int32_t>(id), {}, &simd::TargetPlace::id);
        rows[number][places.empty() ? id : place - places.begin()].isUnresolved = true;
    }
    const auto* next = rows.data();
    return arena.map(names_, [&](const Named& named) {
        return StoredTargetName{named.text(), *next++, arena.map(named.places, [](simd::TargetPlace place) {
                                    return static_cast<std::uint32_t>(place.id);
                                })};
    });
}

void Targets::load(const StoredTargetName& stored, std::size_t idLimit) {
    const auto& [text, targets, owners] = stored;
    const std::int32_t number = nameCount();
    demand(indexOf(text) == number, "a warp target's name is there twice");
    Named& named = names_[number];
    demand(owners.empty() || (owners.size() == targets.size() && owners.back() < idLimit &&
                              std::ranges::adjacent_find(owners, std::greater_equal()) == owners.end()),
           "a warp target's owner is unknown");
    if (owners.empty() && !targets.empty()) makeDense(number, targets.size());
    for (const std::uint32_t id : owners) addSparseRow(number, id);
    for (std::size_t row = 0; row < targets.size(); ++row) {
        const auto& [coarse, fine, yaw, flags, offset, yawOffset, character, marker, tracking, isNew] =
            targets[row];
        demand(isWithin(coarse, kFarthest) && isWithin(fine, 1024) && std::abs(yaw) <= 360 &&
                   isWithin(offset, kMaxRootTravel) && std::abs(yawOffset) <= 360 &&
                   tracking <= Tracking::Never,
               "a warp target is out of range");
        if (isNew) unresolved_.emplace_back(number, named.placeAt(row).id);
        named.rows[row] = {{coarse.x, coarse.y, coarse.z}, {fine.x, fine.y, fine.z}, yaw, flags};
        named.offsets[row] = {offset.x, offset.y, offset.z, yawOffset};
        named.links[row] = {character, marker, tracking};
        named.followers += tracking != Tracking::Never ? 1 : 0;
    }
}

void Targets::hash(ArchivePass& pass) const {
    for (std::int32_t name = 0; name < nameCount(); ++name) {
        const Named& named = names_[name];
        for (std::size_t i = 0; i < named.rows.size(); ++i) {
            const simd::TargetPlace place = named.placeAt(i);
            const auto id = static_cast<std::uint32_t>(place.id);
            const simd::TargetRow& row = named.rows[place.row];
            if ((row.flags & simd::kTargetIsSet) == 0) continue;
            const simd::RootPose& offset = named.offsets[place.row];
            const Link& link = named.links[place.row];
            const Vec3d position = Vec3d{row.coarse[0], row.coarse[1], row.coarse[2]} +
                                   Vec3d{row.fine[0], row.fine[1], row.fine[2]};
            HashedWords words;
            words.addAll(name, id, row.flags, position, row.yaw, offset.x, offset.y, offset.z, offset.yaw,
                         link.character.index, link.marker.index, static_cast<std::int32_t>(link.tracking));
            pass.hash = digest(pass, id, "warp_targets", words);
        }
    }
}

void Targets::visitState(const Archive<Targets>& archive, std::size_t idLimit) {
    const Targets& targets = archive.source();
    const auto publishAll = [&] {  // since a copy moves the rows
        Targets& made = archive.target();
        for (std::size_t i = 0; i < made.tables_.size(); ++i) made.publish(static_cast<std::int32_t>(i));
    };
    try {
        archive.copiedEach(
            &Targets::names_, [&] { return Named(archive.target().names_.get_allocator().host()); },
            [](const Archive<Named>& named) {
                named.copied(&Named::name, &Named::places, &Named::rows, &Named::offsets, &Named::links,
                             &Named::followers);
            });
    } catch (const std::bad_alloc&) {
        publishAll();
        throw;
    }
    if (archive.isCopying()) archive.target().tables_.resize(targets.names_.size());
    if (archive.isCopying() || archive.isReserving()) publishAll();
    if (archive.isReserving()) reserveFor(archive.target().tables_, targets.names_.size());
    archive.copied(&Targets::unresolved_, &Targets::buckets_, &Targets::denseNames_, &Targets::uses_,
                   &Targets::lastUses_);
    const auto names = archive.stored("targetNames", [&] { return targets.describe(archive.arena()); });
    archive.unhashed("markers", &Targets::markers_);
    archive.handles("markerHandles", &Targets::markerHandles_,
                    archive.isLoading() ? archive.target().markers_.size() : 0);
    if (archive.isHashing()) targets.hash(archive.pass());
    if (!archive.isLoading()) return;

    for (const StoredTargetName& name : names) archive.target().load(name, idLimit);
    for (const auto& [position, yaw] : archive.target().markers_)
        demand(isWithin(position, kFarthest) && std::abs(yaw) <= 360, "a marker is out of range");
}

void Sources::visitState(const Archive<Sources>& archive, const Archive<AnimatorState>& animator) {
    const Sources& sources = archive.source();
    const auto forEachUse = [&](const auto& visit) {
        for (const Use& use : sources.uses_) {
            if (use.state == Use::State::Forgotten) continue;
            visit(StoredSourceUse{use.character.index, use.type, use.sequence, use.vector, use.start,
                                  use.elapsed, static_cast<std::uint8_t>(use.state), use.acts, use.velocity});
        }
    };
    archive.copied(&Sources::uses_, &Sources::sorted_);
    if (archive.isCopying()) archive.target().isChained_ = false;
    if (archive.isReserving()) {
        reserveFor(archive.target().moves_, sources.size());
        reserveFor(archive.target().endings_, 2 * sources.size());
    }
    const Rows<StoredSourceUse> uses = archive.stored("sourceUses", [&] {
        const std::span<StoredSourceUse> all = archive.arena().make<StoredSourceUse>(sources.size());
        std::size_t count = 0;
        forEachUse([&](const StoredSourceUse& use) { all[count++] = use; });
        std::ranges::sort(all.first(count), {},
                          [](const StoredSourceUse& use) { return std::pair(use.id, use.sequence); });
        return all.first(count);
    });
    archive.unhashed("sourcesApplied", &Sources::applied_);
    if (archive.isHashing()) {
        std::uint64_t sum = 0;  // since the uses may be in any order
        forEachUse([&](const StoredSourceUse& use) {
            HashedWords words;
            words.addAll(use.id, use.source, use.sequence, use.vector, use.start, use.elapsed,
                         std::int32_t{use.state}, std::int32_t{use.acts}, use.velocity);
            sum += digest(archive.pass(), use.id, "sources", words);
        });
        archive.pass().hash += sum;
    }
    if (!archive.isLoading()) return;

    const HandleTable<Character>& live = *animator.target().live;
    for (const StoredSourceUse& use : uses) {
        const auto state = static_cast<Use::State>(use.state);
        demand(isInUse(live, use.id) && use.source < sources.types_.size() && state <= Use::State::Over,
               "a source's use is unknown");
        demand(isWithin(use.vector, kFarthest) && isWithin(use.start, kFarthest) && use.elapsed >= 0 &&
                   use.elapsed <= kFarthest && isWithin(use.velocity, kMaxMagnitude),
               "a source's use is out of range");
        archive.target().uses_.push_back({live.at(use.id), use.source, use.sequence, use.vector, use.start,
                                          use.elapsed, state, use.acts, use.velocity});
    }
    archive.target().sorted_ = false;
}

void AnimatorState::visitState(const Archive<AnimatorState>& archive) {
    const AnimatorState& state = archive.source();
    /// Calls visit(index, name) for each target that a window or a source names.
    const auto forEachNamedTarget = [](auto& animator, const auto& visit) {
        const auto tell = [&](auto& index) {
            if (index != simd::kNoTarget) visit(index, animator.targets.nameOf(index));
        };
        for (auto& window : animator.clips.windows_) tell(window.target);
        for (auto& type : animator.sources.types_) tell(type.target);
    };
    if (archive.isCopying() && archive.isRestoring())
        forEachNamedTarget(archive.target(), [&](std::int32_t& index, std::string_view name) {
            index = *state.targets.find(name);
        });
    Players::visitState(archive.part(&AnimatorState::players), archive);
    Targets::visitState(archive.part(&AnimatorState::targets),
                        archive.isLoading() ? archive.target().live->indexLimit() : 0);
    Sources::visitState(archive.part(&AnimatorState::sources), archive);
    archive.copied(&AnimatorState::hasSupplied, &AnimatorState::motions);
    for (const auto list : {&AnimatorState::pending, &AnimatorState::published})
        archive.part(list).copied(&EventList::events, &EventList::dropped);
    if (archive.isReserving() && state.players.groupCount() + state.sources.size() > 0)
        archive.target().reserveStep(state.sources.size(), state.players.groupCount());
    const Rows<RootMotion> motions = archive.stored("motions", [&] {
        const std::span<RootMotion> all = archive.arena().copy<RootMotion>(state.motions);
        std::ranges::sort(
            all, {}, [](const RootMotion& motion) { return std::pair(motion.character.index, motion.kind); });
        return all;
    });
    const Rows<StoredClipEvent> events = archive.stored("events", [&] {
        return archive.arena().map(state.pending.events, [](const Event& event) {
            return StoredClipEvent{event.kind, event.character, event.clip, event.window};
        });
    });
    if (!archive.isLoading()) return;

    AnimatorState& made = archive.target();
    forEachNamedTarget(state, [&](std::int32_t /*index*/, std::string_view name) {
        demand(made.targets.find(name).has_value(), "a warp target's name is missing");
    });
    made.motions.assign(motions.begin(), motions.end());
    for (const auto& [kind, character, clip, window] : events) {
        demand(
            kind >= EventKind::WarpOpened && kind <= EventKind::ClipInterrupted && window < kMaxClipWindows,
            "a clip's event is unknown");
        made.pending.events.push_back({.kind = kind, .character = character, .clip = clip, .window = window});
    }
}

void RootMotionFeed::visitState(const Archive<RootMotionFeed>& archive, const Archive<CrowdState>& crowd) {
    archive.visit([](const RootMotionFeed& feed) -> AnimatorState& { return feed.animator_; });
    archive.copied(&RootMotionFeed::moved_);
    if (!archive.isLoading()) return;
    for (const RootMotion& motion : archive.target().animator_.motions) {
        demand(crowd.target().characters.awake.hasControl && motion.kind <= RootMotion::Kind::Added,
               "a root motion is unknown");
        archive.target().moved_.push_back(motion.character);
    }
}

}  // namespace throng::detail
