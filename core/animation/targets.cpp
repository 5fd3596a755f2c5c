#include "core/animation/targets.hpp"

#include "core/base/angles.hpp"
#include "core/base/hashed_words.hpp"
#include "core/base/prefetch.hpp"
#include "core/level/batch_checks.hpp"

namespace throng::detail {
namespace {

constexpr std::int32_t kRevisionBits = ~(simd::kTargetRevision - 1);

Vec3d positionIn(const simd::TargetRow& row) {
    return Vec3d{row.coarse[0], row.coarse[1], row.coarse[2]} + Vec3d{row.fine[0], row.fine[1], row.fine[2]};
}

void placeAt(simd::TargetRow& row, Vec3d position) {
    for (int axis = 0; axis < 3; ++axis) {
        const double rounded = (position[axis] + simd::kCoarseRounder) - simd::kCoarseRounder;
        row.coarse[axis] = static_cast<float>(rounded);
        row.fine[axis] = static_cast<float>(position[axis] - rounded);
    }
}

void revise(simd::TargetRow& row) {
    row.flags = static_cast<std::int32_t>(static_cast<std::uint32_t>(row.flags) + simd::kTargetRevision);
}

/// Hosts often give the same target every frame, which must not start an easing afresh.
void moveTo(simd::TargetRow& row, const Stance& stance) {
    const Vec3d before = positionIn(row);
    placeAt(row, stance.position);
    if (positionIn(row) != before || row.yaw != stance.yaw) revise(row);
    row.yaw = stance.yaw;
    row.flags |= simd::kTargetIsSet;
}

std::int32_t flagsOf(const TargetDef& def) {
    constexpr std::int32_t kFrames[] = {0, simd::kOffsetTowardOwner, simd::kOffsetInWorld};
    return (def.positions.empty() || !def.yaws.empty() ? simd::kTargetHasYaw : 0) |
           (def.offset != Vec3() || def.yawOffset != 0 ? simd::kTargetHasOffset : 0) |
           kFrames[static_cast<int>(def.offsetFrame)];
}

}  // namespace

Targets::Targets(Allocator& allocator)
    : names_(allocator),
      tables_(allocator),
      unsighted_(allocator),
      markerHandles_(allocator),
      markers_(allocator) {}

std::optional<std::int32_t> Targets::find(std::string_view name) const {
    for (std::int32_t index = 0; index < nameCount(); ++index) {
        if (std::ranges::equal(names_[index].name, name)) return index;
    }
    return std::nullopt;
}

std::int32_t Targets::indexOf(std::string_view name) {
    if (const std::optional<std::int32_t> known = find(name)) return *known;
    Allocator& allocator = names_.get_allocator().host();
    reserveFor(tables_, names_.size() + 1);
    names_.push_back({Array<char>(name.begin(), name.end(), allocator), Array<simd::TargetRow>(allocator),
                      Array<simd::RootPose>(allocator), Array<Link>(allocator)});
    tables_.push_back({});
    return nameCount() - 1;
}

Status Targets::validate(const TargetDef& def, std::size_t owners) const {
    if (int{!def.positions.empty()} + int{!def.characters.empty()} + int{!def.markers.empty()} != 1)
        return invalid("give one of positions, characters and markers");
    THRONG_TRY(checkOneEach("targets", def.positions.size() + def.characters.size() + def.markers.size(),
                            owners, false));
    if (def.positions.empty() && !def.yaws.empty()) return invalid("yaws go only with positions");
    THRONG_TRY(checkOneEach("yaws", def.yaws.size(), owners, true));
    THRONG_TRY(checkPositions("position ", def.positions));
    THRONG_TRY(checkYaws(def.yaws));
    for (std::size_t i = 0; i < def.markers.size(); ++i) {
        if (!markerHandles_.isLive(def.markers[i])) return staleHandle(def.markers[i], "marker ", i);
    }
    THRONG_TRY(checkRange("tracking", static_cast<int>(def.tracking), 0, static_cast<int>(Tracking::Never)));
    THRONG_TRY(checkRange("offsetFrame", static_cast<int>(def.offsetFrame), 0,
                          static_cast<int>(OffsetFrame::World)));
    THRONG_TRY(checkVectors("offset", {&def.offset, 1}, kMaxRootTravel));
    return checkRange("yawOffset", def.yawOffset, -360, 360);
}

Status Targets::set(std::span<const Character> owners, std::string_view name, const TargetDef& def) {
    if (owners.empty() || name.empty()) return {};
    THRONG_TRY(validate(def, owners.size()));
    const std::int32_t index = indexOf(name);
    Named& named = names_[index];
    const std::size_t count =
        std::max<std::size_t>(std::ranges::max(owners, {}, &Character::index).index + 1, named.rows.size());
    const auto publish = [&] {
        tables_[index] = {named.rows.data(), named.offsets.data(),
                          static_cast<std::int32_t>(named.rows.size())};
    };
    reserveFor(unsighted_, unsighted_.size() + def.characters.size());
    reserveFor(named.links, count);
    reserveFor(named.offsets, count);
    publish();  // in case the next fails
    reserveFor(named.rows, count);
    named.rows.resize(count, {});
    named.offsets.resize(count, {});
    named.links.resize(count, {});
    publish();

    const simd::RootPose offset = {def.offset.x, def.offset.y, def.offset.z, def.yawOffset};
    for (std::size_t i = 0; i < owners.size(); ++i) {
        const std::uint32_t id = owners[i].index;
        clear(named, id);
        simd::TargetRow& row = named.rows[id];
        row.flags |= flagsOf(def);
        const simd::RootPose old = std::exchange(named.offsets[id], offset);
        if (Vec3{old.x, old.y, old.z} != def.offset) revise(row);
        if (!def.positions.empty()) {
            moveTo(row, {def.positions[i], def.yaws.empty() ? 0 : signedDegrees(def.yaws[i])});
            continue;
        }
        named.links[id] = {def.markers.empty() ? def.characters[i] : Character(),
                           def.markers.empty() ? Marker() : def.markers[i], def.tracking};
        named.followers += def.tracking != Tracking::Never ? 1 : 0;
        if (def.markers.empty()) {
            unsighted_.emplace_back(index, id);
        } else {
            moveTo(row, markers_[def.markers[i].index]);
        }
    }
    return {};
}

void Targets::clear(Named& named, std::uint32_t id) {
    if (id >= named.rows.size()) return;
    named.rows[id].flags &= kRevisionBits;
    named.followers -= std::exchange(named.links[id], {}).tracking != Tracking::Never ? 1 : 0;
}

void Targets::remove(std::span<const Character> owners, std::string_view name) {
    const std::optional<std::int32_t> index = find(name);
    if (!index) return;
    for (const Character owner : owners) clear(names_[*index], owner.index);
}

void Targets::forget(std::uint32_t id) {
    for (Named& named : names_) clear(named, id);
}

Result<Marker> Targets::addMarker(const Stance& stance) {
    THRONG_TRY(checkPosition(stance.position, "the marker's position"));
    THRONG_TRY(checkRange("the marker's yaw", stance.yaw, -kMaxAngle, kMaxAngle));
    markerHandles_.reserve(1);
    reserveFor(markers_, markerHandles_.indexLimit(1));
    const Marker marker = markerHandles_.issue();
    markers_.resize(markerHandles_.indexLimit());
    markers_[marker.index] = {stance.position, signedDegrees(stance.yaw)};
    return marker;
}

Status Targets::moveMarkers(std::span<const Marker> markers, Strided<const Vec3d> positions,
                            Strided<const float> yaws) {
    if (positions.size() != markers.size() || (!yaws.empty() && yaws.size() != markers.size()))
        return invalid("there are ", positions.size(), " positions and ", yaws.size(), " yaws for ",
                       markers.size(), " markers");
    THRONG_TRY(checkPositions("position ", positions));
    THRONG_TRY(checkYaws(yaws));
    for (std::size_t i = 0; i < markers.size(); ++i) {
        if (!markerHandles_.isLive(markers[i])) return staleHandle(markers[i], "marker ", i);
    }
    for (std::size_t i = 0; i < markers.size(); ++i) {
        Stance& marker = markers_[markers[i].index];
        marker = {positions[i], yaws.empty() ? marker.yaw : signedDegrees(yaws[i])};
    }
    return {};
}

Status Targets::removeMarker(Marker marker) {
    if (!markerHandles_.isLive(marker)) return staleHandle(marker, "the marker");
    markerHandles_.retire(marker);
    return {};
}

void Targets::sightNewOnes(const Stances& stances) {
    for (const auto& [name, id] : unsighted_) {
        const Character followed = names_[name].links[id].character;
        if (const std::optional<Stance> stance = followed ? stances.of(followed) : std::nullopt)
            moveTo(names_[name].rows[id], *stance);
    }
    unsighted_.clear();
}

void Targets::expect(std::int32_t name, std::span<const Character> owners, const Stances& stances) const {
    const Named& named = names_[name];
    Character followed[kMostExpected];
    std::size_t count = 0;
    for (const Character owner : owners) {
        if (owner.index >= named.links.size()) continue;
        prefetch(named.rows[owner.index]);
        followed[count++] = named.links[owner.index].character;
    }
    stances.expect({followed, count});
}

void Targets::follow(std::int32_t name, std::uint32_t id, bool windowIsOpen, const Stances& stances) {
    Named& named = names_[name];
    if (id >= named.links.size()) return;
    const Link& link = named.links[id];
    if (link.tracking == Tracking::Never || (link.tracking == Tracking::UntilWindowOpens && windowIsOpen))
        return;
    if (markerHandles_.isLive(link.marker)) moveTo(named.rows[id], markers_[link.marker.index]);
    if (const std::optional<Stance> stance = link.character ? stances.of(link.character) : std::nullopt)
        moveTo(named.rows[id], *stance);
}

std::optional<Vec3d> Targets::positionOf(std::int32_t name, std::uint32_t id, Vec3d owner) const {
    const Named& named = names_[name];
    if (id >= named.rows.size() || (named.rows[id].flags & simd::kTargetIsSet) == 0) return std::nullopt;
    const simd::TargetRow& row = named.rows[id];
    const Vec3d position = positionIn(row);
    if ((row.flags & simd::kTargetHasOffset) == 0) return position;
    double yaw = (row.flags & simd::kOffsetInWorld) != 0 ? 0 : row.yaw;
    if ((row.flags & simd::kOffsetTowardOwner) != 0)
        yaw = atan2Degrees(owner.y - position.y, owner.x - position.x);
    const simd::RootPose& offset = named.offsets[id];
    return position + yawed({offset.x, offset.y, offset.z}, yaw);
}

void Targets::shift(Vec3d offset) {
    for (Named& named : names_) {
        for (simd::TargetRow& row : named.rows) placeAt(row, positionIn(row) + offset);
    }
    for (Stance& marker : markers_) marker.position = marker.position + offset;
}

void Targets::list(const WordsVisitor& visit) const {
    for (std::int32_t name = 0; name < nameCount(); ++name) {
        const Named& named = names_[name];
        for (std::uint32_t id = 0; id < named.rows.size(); ++id) {
            const simd::TargetRow& row = named.rows[id];
            if ((row.flags & simd::kTargetIsSet) == 0) continue;
            const simd::RootPose& offset = named.offsets[id];
            const Link& link = named.links[id];
            HashedWords words;
            words.addAll(name, id, row.flags, positionIn(row), row.yaw, offset.x, offset.y, offset.z,
                         offset.yaw, link.character.index, link.marker.index,
                         static_cast<std::int32_t>(link.tracking));
            visit(id, words);
        }
    }
}

}  // namespace throng::detail
