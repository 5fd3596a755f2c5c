#include "core/animation/targets.hpp"

#include "core/base/prefetch.hpp"
#include "core/level/batch_checks.hpp"
#include "throng/angles.hpp"

namespace throng::detail {
namespace {

constexpr std::int32_t kRevisionBits = ~(simd::kTargetRevision - 1);
constexpr std::int32_t kAlwaysDenseNames = 8;
/// Any other name becomes dense with this many owners, if they fill one row in kMostRowsAnOwner.
constexpr std::size_t kLeastDenseOwners = 64, kMostRowsAnOwner = 32;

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
void moveTo(simd::TargetRow& row, const GroundPose& groundPose) {
    const Vec3d before = positionIn(row);
    placeAt(row, groundPose.position);
    if (positionIn(row) != before || row.yaw != groundPose.yaw) revise(row);
    row.yaw = groundPose.yaw;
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
      unresolved_(allocator),
      buckets_(allocator),
      denseNames_(allocator),
      uses_(allocator),
      lastUses_(allocator),
      markerHandles_(allocator),
      markers_(allocator) {}

std::int32_t Targets::Named::rowOf(std::uint32_t id) const {
    const auto wanted = static_cast<std::int32_t>(id);
    if (!isSparse()) return id < rows.size() ? wanted : kNone;
    const auto place = std::ranges::lower_bound(places, wanted, {}, &simd::TargetPlace::id);
    return place != places.end() && place->id == wanted ? place->row : kNone;
}

std::size_t Targets::bucketOf(std::string_view name) const {
    for (std::size_t bucket = std::hash<std::string_view>()(name);; ++bucket) {
        bucket &= buckets_.size() - 1;
        if (buckets_[bucket] == kNone || names_[buckets_[bucket]].text() == name) return bucket;
    }
}

std::optional<std::int32_t> Targets::find(std::string_view name) const {
    const std::int32_t index = buckets_.empty() ? kNone : buckets_[bucketOf(name)];
    return index == kNone ? std::nullopt : std::optional(index);
}

std::int32_t Targets::indexOf(std::string_view name) {
    if (const std::optional<std::int32_t> known = find(name)) return *known;
    if (2 * (names_.size() + 1) > buckets_.size()) {
        reserveFor(buckets_, std::bit_ceil(4 * (names_.size() + 1)));
        buckets_.assign(std::bit_ceil(4 * (names_.size() + 1)), kNone);
        for (std::int32_t index = 0; index < nameCount(); ++index)
            buckets_[bucketOf(names_[index].text())] = index;
    }
    reserveFor(tables_, names_.size() + 1);
    names_.emplace_back(names_.get_allocator().host(), name);
    tables_.push_back({});
    return buckets_[bucketOf(name)] = nameCount() - 1;
}

void Targets::publish(std::int32_t name) {
    const Named& named = names_[name];
    tables_[name] = {named.rows.data(), named.offsets.data(), named.places.data(),
                     static_cast<std::int32_t>(named.isSparse() ? 0 : named.rows.size()),
                     static_cast<std::int32_t>(named.places.size())};
}

void Targets::makeDense(std::int32_t name, std::size_t count) {
    Named& named = names_[name];
    Named dense(names_.get_allocator().host(), named.text());
    dense.rows.resize(count, {});
    dense.offsets.resize(count, {});
    dense.links.resize(count, {});
    dense.followers = named.followers;
    for (const auto [id, row] : named.places) {
        dense.rows[id] = named.rows[row];
        dense.offsets[id] = named.offsets[row];
        dense.links[id] = named.links[row];
    }
    denseNames_.push_back(name);
    named = std::move(dense);
}

void Targets::addSparseRow(std::int32_t name, std::uint32_t id) {
    Named& named = names_[name];
    if (named.rowOf(id) != kNone) return;
    const simd::TargetPlace place = {static_cast<std::int32_t>(id),
                                     static_cast<std::int32_t>(named.rows.size())};
    const auto makeRoom = [](auto&... arrays) { (reserveFor(arrays, arrays.size() + 1), ...); };
    makeRoom(named.places, named.rows, named.offsets, named.links, uses_);
    reserveFor(lastUses_, id + 1);
    if (id >= lastUses_.size()) lastUses_.resize(id + 1, kNone);
    named.places.insert(std::ranges::lower_bound(named.places, place.id, {}, &simd::TargetPlace::id), place);
    named.rows.push_back({});
    named.offsets.push_back({});
    named.links.push_back({});
    uses_.push_back({name, std::exchange(lastUses_[id], static_cast<std::int32_t>(uses_.size()))});
}

/// Making room moves the rows, even if it then fails.
struct Targets::Republisher {
    Targets& targets;
    std::int32_t name;
    ~Republisher() { targets.publish(name); }
};

void Targets::provideRow(std::int32_t name, Character owner, std::size_t idLimit) {
    if (names_[name].rowOf(owner.index) == kNone) provideRows(name, {&owner, 1}, idLimit);
}

void Targets::provideRows(std::int32_t name, std::span<const Character> owners, std::size_t idLimit) {
    Named& named = names_[name];
    const std::size_t count =
        std::max<std::size_t>({std::ranges::max(owners, {}, &Character::index).index + std::size_t{1},
                               idLimit, named.isSparse() ? named.places.back().id + 1 : named.rows.size()});
    const std::size_t users = named.rows.size() + owners.size();
    const Republisher republisher = {*this, name};
    if (!named.isSparse() && !named.rows.empty()) {
        reserveFor(named.links, count);
        reserveFor(named.offsets, count);
        reserveFor(named.rows, count);
        named.rows.resize(count, {});
        named.offsets.resize(count, {});
        named.links.resize(count, {});
    } else if (name < kAlwaysDenseNames ||
               (users >= kLeastDenseOwners && users * kMostRowsAnOwner >= count)) {
        makeDense(name, count);
    } else {
        for (const Character owner : owners) addSparseRow(name, owner.index);
    }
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
    reserveFor(unresolved_, unresolved_.size() + def.characters.size());
    provideRows(index, owners);
    for (std::size_t i = 0; i < owners.size(); ++i) {
        named.followers += setRow(named, named.rowOf(owners[i].index), def, i);
        if (!def.characters.empty()) unresolved_.emplace_back(index, owners[i].index);
    }
    return {};
}

int Targets::setRow(Named& named, std::int32_t place, const TargetDef& def, std::size_t i) {
    const int change = clear(named, place);
    simd::TargetRow& row = named.rows[place];
    row.flags |= flagsOf(def);
    const simd::RootPose old =
        std::exchange(named.offsets[place], {def.offset.x, def.offset.y, def.offset.z, def.yawOffset});
    if (Vec3{old.x, old.y, old.z} != def.offset) revise(row);
    if (!def.positions.empty()) {
        moveTo(row, {def.positions[i], def.yaws.empty() ? 0 : signedDegrees(def.yaws[i])});
        return change;
    }
    named.links[place] = {def.markers.empty() ? def.characters[i] : Character(),
                          def.markers.empty() ? Marker() : def.markers[i], def.tracking};
    if (!def.markers.empty()) moveTo(row, markers_[def.markers[i].index]);
    return change + (def.tracking != Tracking::Never ? 1 : 0);
}

int Targets::replace(std::int32_t name, std::uint32_t id, const TargetDef& def,
                     const PoseSource& poseSource) {
    Named& named = names_[name];
    const std::int32_t place = named.rowOf(id);
    if (def.characters.empty() && def.positions.empty()) return clear(named, place);
    const int change = setRow(named, place, def, 0);
    if (const std::optional<GroundPose> groundPose =
            def.characters.empty() ? std::nullopt : poseSource.seenBy(id, def.characters[0]))
        moveTo(named.rows[place], *groundPose);
    return change;
}

int Targets::clear(Named& named, std::int32_t row) {
    if (row == kNone) return 0;
    named.rows[row].flags &= kRevisionBits;
    return std::exchange(named.links[row], {}).tracking != Tracking::Never ? -1 : 0;
}

void Targets::remove(std::span<const Character> owners, std::string_view name) {
    const std::optional<std::int32_t> index = find(name);
    if (!index) return;
    for (const Character owner : owners)
        addFollowers(*index, clear(names_[*index], names_[*index].rowOf(owner.index)));
}

void Targets::forget(std::uint32_t id) {
    const auto clearIn = [&](std::int32_t name) {
        addFollowers(name, clear(names_[name], names_[name].rowOf(id)));
    };
    std::ranges::for_each(denseNames_, clearIn);
    forEachSparseName(id, clearIn);
}

Result<Marker> Targets::addMarker(const GroundPose& groundPose) {
    THRONG_TRY(checkPosition(groundPose.position, "the marker's position"));
    THRONG_TRY(checkRange("the marker's yaw", groundPose.yaw, -kMaxAngle, kMaxAngle));
    markerHandles_.reserve(1);
    reserveFor(markers_, markerHandles_.indexLimit(1));
    const Marker marker = markerHandles_.issue();
    markers_.resize(markerHandles_.indexLimit());
    markers_[marker.index] = {groundPose.position, signedDegrees(groundPose.yaw)};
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
        GroundPose& marker = markers_[markers[i].index];
        marker = {positions[i], yaws.empty() ? marker.yaw : signedDegrees(yaws[i])};
    }
    return {};
}

Status Targets::removeMarker(Marker marker) {
    if (!markerHandles_.isLive(marker)) return staleHandle(marker, "the marker");
    markerHandles_.retire(marker);
    return {};
}

void Targets::resolveNewOnes(const PoseSource& poseSource) {
    for (const auto& [name, id] : unresolved_) {
        const std::int32_t row = names_[name].rowOf(id);
        const Character followed = names_[name].links[row].character;
        if (const std::optional<GroundPose> groundPose =
                followed ? poseSource.seenBy(id, followed) : std::nullopt)
            moveTo(names_[name].rows[row], *groundPose);
    }
    unresolved_.clear();
}

Character Targets::followedBy(std::int32_t name, std::uint32_t id) const {
    const Named& named = names_[name];
    return id < named.links.size() ? named.links[id].character : Character();
}

void Targets::follow(std::int32_t name, std::uint32_t id, bool windowIsOpen, const PoseSource& poseSource) {
    Named& named = names_[name];
    const std::int32_t row = named.rowOf(id);
    if (row == kNone) return;
    const Link& link = named.links[row];
    if (link.tracking == Tracking::Never || (link.tracking == Tracking::UntilWindowOpens && windowIsOpen))
        return;
    if (markerHandles_.isLive(link.marker)) moveTo(named.rows[row], markers_[link.marker.index]);
    if (const std::optional<GroundPose> groundPose =
            link.character ? poseSource.seenBy(id, link.character) : std::nullopt)
        moveTo(named.rows[row], *groundPose);
}

std::optional<Vec3d> Targets::positionOf(std::int32_t name, std::uint32_t id, Vec3d owner,
                                         const Frame& frame) const {
    const Named& named = names_[name];
    const std::int32_t place = named.rowOf(id);
    if (place == kNone || (named.rows[place].flags & simd::kTargetIsSet) == 0) return std::nullopt;
    const simd::TargetRow& row = named.rows[place];
    const Vec3d position = positionIn(row);
    if ((row.flags & simd::kTargetHasOffset) == 0) return position;
    const Vec3d offset = {named.offsets[place].x, named.offsets[place].y, named.offsets[place].z};
    if ((row.flags & simd::kOffsetInWorld) != 0) return position + offset;
    const Vec3d toOwner = frame.toFrame(owner - position);
    const double yaw =
        (row.flags & simd::kOffsetTowardOwner) != 0 ? atan2Degrees(toOwner.y, toOwner.x) : row.yaw;
    return position + frame.toWorld(yawed(offset, yaw));
}

void Targets::shift(Vec3d offset) {
    for (Named& named : names_) {
        for (simd::TargetRow& row : named.rows) placeAt(row, positionIn(row) + offset);
    }
    for (GroundPose& marker : markers_) marker.position = marker.position + offset;
}

}  // namespace throng::detail
