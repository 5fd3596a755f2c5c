#include "tools/command/replay/replay_recorder.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "io/scene/environment.hpp"
#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "throng/geometry.hpp"
#include "tools/command/replay/level_picture.hpp"
#include "tools/command/replay/octree_cells.hpp"

namespace throng::command {
namespace {

// Together these keep a page to a few megabytes.
constexpr std::size_t kMostCharacters = 2000;
constexpr std::size_t kMostCharacterFrames = 240'000;
constexpr std::size_t kMostFrames = 1200;
constexpr std::size_t kMostAttributes = 16;
constexpr std::size_t kMostPieces = 64;
constexpr std::size_t kMostCells = 50'000;  ///< over all frames
constexpr std::uint64_t kMostMasks = 8;
constexpr int kMaskSide = 512, kLevelSide = 1200, kPieceSide = 160;

/// The Z of a gravity above which a character is upside down, and not just on a wall.
constexpr float kLeastInversion = 0.01F;

/// Frames are spaced for a run this long, and thinned out if it goes on, since Ctrl-C may end it at any time.
constexpr std::uint64_t kFirstTicks = 1200;

/// Of frames with `width` elements each.
template <class T>
void keepEveryOther(std::vector<T>& list, std::size_t width = 1) {
    std::size_t kept = width;
    for (std::size_t first = 2 * width; first < list.size(); first += 2 * width, kept += width)
        std::ranges::move(std::span(list).subspan(first, width), &list[kept]);
    list.resize(std::min(kept, list.size()));
}

/// Calls visit(list) on those with an element for each slot and frame.
template <class Visit>
void forEachSlotList(Replay& replay, const Visit& visit) {
    visit(replay.occupants);
    visit(replay.feet);
    visit(replay.yaws);
    visit(replay.upsideDown);
    visit(replay.modes);
    visit(replay.ways);
    for (Replay::Attribute& attribute : replay.attributes) visit(attribute.values);
}

void thinOut(Replay& replay) {
    keepEveryOther(replay.ticks);
    keepEveryOther(replay.cells);
    forEachSlotList(replay, [&](auto& list) { keepEveryOther(list, replay.width); });
    for (Replay::Piece& piece : replay.pieces) keepEveryOther(piece.poses);
}

void keepFirstSlots(Replay& replay, std::size_t width) {
    forEachSlotList(replay, [&](auto& list) {
        const std::size_t count = replay.ticks.size() * width;
        for (std::size_t i = 0; i < count; ++i) list[i] = list[i / width * replay.width + i % width];
        list.resize(count);
    });
    replay.width = width;
}

/// Where the sampled characters have been.
Boundsd boundsOfFeet(const Replay& replay) {
    Boundsd bounds = kEmptyBounds;
    for (const Vec3d& feet : replay.feet) include(bounds, feet);
    return bounds;
}

std::uint64_t strideFor(std::uint64_t ticks, std::uint64_t most) {
    return std::max<std::uint64_t>((ticks + most - 1) / most, 1);
}

std::size_t slotsFor(const io::Scene& scene) {
    return scene.spawns() ? kMostCharacters
                          : std::clamp<std::size_t>(scene.characterCount(), 1, kMostCharacters);
}

std::size_t framesFor(const io::Scene& scene) {
    return std::min(kMostCharacterFrames / slotsFor(scene), kMostFrames);
}

/// Averages whole blocks of pixels.
Result<Picture> shrink(const Mask& mask, const Boundsd& area) {
    const int block = (std::max(mask.width(), mask.height()) + kMaskSide - 1) / kMaskSide;
    Picture picture = {area, (mask.width() + block - 1) / block, (mask.height() + block - 1) / block};
    std::vector<std::uint8_t> band(static_cast<std::size_t>(mask.width()) * block);
    for (int top = 0; top < mask.height(); top += block) {
        const int rows = std::min(block, mask.height() - top);
        THRONG_TRY(mask.read({band, mask.width(), rows}, PixelRect{0, top, mask.width(), rows}));
        for (int left = 0; left < mask.width(); left += block) {
            const int columns = std::min(block, mask.width() - left);
            int sum = 0;
            for (int y = 0; y < rows; ++y) {
                const std::uint8_t* first = &band[static_cast<std::size_t>(y) * mask.width() + left];
                sum = std::accumulate(first, first + columns, sum);
            }
            picture.pixels.push_back(static_cast<std::uint8_t>(sum / (rows * columns)));
        }
    }
    return picture;
}

std::array<double, 6> poseFromAbove(const Transform& transform, Vec3d shift) {
    const auto& [x, y, z, w] = transform.rotation;
    const double twice = 2 / (x * x + y * y + z * z + w * w);
    const Vec3d origin = transform.translation - shift;
    return {1 - twice * (y * y + z * z),
            twice * (x * y + z * w),
            twice * (x * y - z * w),
            1 - twice * (x * x + z * z),
            origin.x,
            origin.y};
}

/// Of the first type that has one.
Status readNavMesh(const World& world, Vec3d shift, std::vector<NavPolygon>& polygons) {
    constexpr std::size_t kMostPolygons = 100'000;
    for (CharacterType type = {0, 1};; ++type.index) {
        const Result<NavMesh> mesh = world.navigation().mesh(type);
        if (mesh.status().code() == ErrorCode::StaleHandle ||
            (mesh && mesh->stats().polygons > kMostPolygons))
            return {};
        if (!mesh) continue;
        polygons.resize(mesh->stats().polygons);
        THRONG_TRY(mesh->readPolygons(polygons));
        for (NavPolygon& own : polygons)
            own = {own.a - shift, own.b - shift, own.c - shift, own.d - shift, own.island};
        return {};
    }
}

}  // namespace

ReplayRecorder::ReplayRecorder(const io::Scene& scene, std::uint64_t ticks)
    : scene_(scene),
      ticksBetweenFrames_(strideFor(std::min(ticks, kFirstTicks), framesFor(scene))),
      ticksBetweenMasks_(strideFor(std::min(ticks, kFirstTicks), kMostMasks)),
      cellsPerFrame_(kMostCells / (std::min(ticks, kFirstTicks) / ticksBetweenFrames_ + 1)) {}

/// Half are spread over the crowd, and half are all of those in one place, so that zooming in shows them
/// meet.
Status ReplayRecorder::chooseSample(const io::Simulation& simulation) {
    const std::span<const Character> everyone = simulation.characters();
    if (everyone.size() <= kMostCharacters) {
        sample_.assign(everyone.begin(), everyone.end());
        return {};
    }
    std::vector<std::uint32_t> ids(everyone.size());  // places in that list
    std::iota(ids.begin(), ids.end(), 0U);
    std::vector<Vec3d> feet(everyone.size());
    THRONG_TRY(simulation.world().read(everyone, {.feet = feet}));
    Vec3d center =
        std::accumulate(feet.begin(), feet.end(), Vec3d()) * (1 / static_cast<double>(feet.size()));
    const auto distanceOf = [&](std::uint32_t id) {
        return std::max(std::abs(feet[id].x - center.x), std::abs(feet[id].y - center.y));
    };
    center =
        scene_.center ? *scene_.center + shiftAfter(firstTick_) : feet[std::ranges::min(ids, {}, distanceOf)];
    constexpr std::size_t kHalf = kMostCharacters / 2;
    std::ranges::nth_element(ids, ids.begin() + kHalf, {}, distanceOf);
    const double reach = std::max(distanceOf(ids[kHalf]), 100.0);
    replay_.focus = Boundsd{center - Vec3d{reach, reach, 0}, center + Vec3d{reach, reach, 0}};

    for (const std::uint32_t id : std::span(ids).first(kHalf)) sample_.push_back(everyone[id]);
    // The first few of each crowd, so that no hero is left out.
    constexpr std::size_t kLeaders = 8;
    for (std::size_t crowd = 0; crowd < scene_.crowds.size(); ++crowd) {
        const std::span<const Character> members = simulation.crowd(crowd);
        for (std::size_t i = 0; i < std::min(members.size(), kLeaders) && sample_.size() < kHalf + kHalf / 2;
             ++i)
            sample_.push_back(members[i]);
    }
    const std::size_t spread = kMostCharacters - sample_.size();
    for (std::size_t i = 0; i < spread; ++i) sample_.push_back(everyone[i * everyone.size() / spread]);
    std::ranges::sort(sample_, {}, [&](Character character) { return simulation.idOf(character); });
    sample_.erase(std::ranges::unique(sample_).begin(), sample_.end());
    return {};
}

void ReplayRecorder::renewSample(const io::Simulation& simulation) {
    std::vector<std::size_t> free;
    for (std::size_t slot = 0; slot < sample_.size(); ++slot) {
        if (!simulation.world().contains(sample_[slot])) free.push_back(slot);
    }
    const std::span<const Character> everyone = simulation.characters();
    const std::span newcomers(std::ranges::partition_point(
                                  everyone, [&](Character own) { return *simulation.idOf(own) < idLimit_; }),
                              everyone.end());
    const std::size_t taken = std::min(free.size(), newcomers.size());
    for (std::size_t i = 0; i < free.size(); ++i)
        sample_[free[i]] = i < taken ? newcomers[i * newcomers.size() / taken] : Character();
    if (taken > 0) slotsUsed_ = std::max(slotsUsed_, free[taken - 1] + 1);
    idLimit_ = simulation.idLimit();
}

Status ReplayRecorder::start(const io::Simulation& simulation) {
    firstTick_ = simulation.ticksDone();
    idLimit_ = simulation.idLimit();
    THRONG_TRY(chooseSample(simulation));
    slotsUsed_ = std::max(slotsUsed_, sample_.size());
    replay_.width = std::max(slotsFor(scene_), sample_.size());
    sample_.resize(replay_.width);
    const AbilitySystem& abilities = simulation.world().abilities();
    for (std::uint32_t i = 0; i < std::min(abilities.attributeCount(), kMostAttributes); ++i)
        replay_.attributes.push_back({std::string(abilities.nameOf(Attribute{i, 1}))});
    replay_.pieces.resize(std::min(scene_.pieces.size(), kMostPieces));
    if (scene_.mask) maskArea_ = scene_.mask->trail.area.value_or(simulation.world().level().bounds());
    return {};
}

Vec3d ReplayRecorder::shiftAfter(std::uint64_t ticks) const {
    Vec3d sum;
    for (const io::SceneEvent& event : scene_.events) {
        if (event.action == io::Action::Shift && io::firstTickAtOrAfter(event.time, scene_.tickRate) < ticks)
            sum = sum + event.vector;
    }
    return sum;
}

Status ReplayRecorder::addCharacters(const io::Simulation& simulation, Vec3d shift) {
    const World& world = simulation.world();
    const std::size_t count = sample_.size();
    const auto extend = [count](auto& list) {
        list.resize(list.size() + count);
        return std::span(list).last(count);
    };
    const std::span occupants = extend(replay_.occupants);
    const std::span feet = extend(replay_.feet);
    const std::span ways = extend(replay_.ways);
    std::vector<Rotator> rotations(count);
    std::vector<Vec3> downs(count, kDown);
    std::array<MovementMode, kMostCharacters> modes = {};
    std::array<bool, kMostCharacters> flags = {};

    // An empty slot repeats someone else, so that it stretches no range.
    std::vector<Character> read;
    if (simulation.characters().empty()) {
        std::ranges::fill(feet, world.level().bounds().center() - shift);
    } else {
        for (const Character own : sample_) read.push_back(own ? own : simulation.characters().front());
    }
    const std::size_t size = read.size();
    THRONG_TRY(world.read(read, {.feet = feet.first(size),
                                 .modes = {modes.data(), size},
                                 .asleep = {flags.data(), size},
                                 .rotations = {rotations.data(), size},
                                 .gravityDirections = {downs.data(), size}}));
    THRONG_TRY(world.navigation().read(read, ways.first(size)));
    for (std::size_t i = 0; i < count; ++i) {
        if (sample_[i])
            occupants[i] = {static_cast<std::int64_t>(*simulation.idOf(sample_[i])),
                            static_cast<std::uint32_t>(*simulation.crowdOf(sample_[i]))};
        if (i < size) feet[i] = feet[i] - shift;
        ways[i].aim = i < size ? ways[i].aim - shift : feet[i];
        replay_.yaws.push_back(rotations[i].yaw);
        replay_.upsideDown.push_back(downs[i].z > kLeastInversion ? 1 : 0);
        replay_.modes.push_back(flags[i] ? Replay::kAsleep : static_cast<std::uint8_t>(modes[i]));
    }
    for (std::uint32_t attribute = 0; attribute < replay_.attributes.size(); ++attribute) {
        const std::span values = extend(replay_.attributes[attribute].values);
        THRONG_TRY(world.abilities().read(read, {attribute, 1},
                                          {.current = values.first(size), .present = {flags.data(), size}}));
        for (std::size_t i = 0; i < count; ++i)
            values[i] = flags[i] ? values[i] : std::numeric_limits<float>::quiet_NaN();
    }
    return {};
}

Status ReplayRecorder::addFrame(const io::Simulation& simulation) {
    const World& world = simulation.world();
    const Vec3d shift = shiftAfter(simulation.ticksDone());
    renewSample(simulation);
    THRONG_TRY(addCharacters(simulation, shift));
    for (std::size_t piece = 0; piece < replay_.pieces.size(); ++piece) {
        const Result<PlacementDef> placed = world.level().placementOf(simulation.placement(piece));
        replay_.pieces[piece].poses.push_back(placed ? std::optional(poseFromAbove(placed->transform, shift))
                                                     : std::nullopt);
    }
    const auto focus = replay_.focus ? std::optional(shifted(*replay_.focus, shift)) : std::nullopt;
    for (Cell& cell : replay_.cells.emplace_back(listCells(world, focus, cellsPerFrame_)))
        cell.box = shifted(cell.box, shift * -1);
    replay_.ticks.push_back(tickOf(simulation));
    return {};
}

Status ReplayRecorder::addMask(const io::Simulation& simulation) {
    const Mask* mask = simulation.world().mask();
    if (mask == nullptr || (!replay_.masks.empty() && replay_.masks.back().tick == tickOf(simulation)))
        return {};
    Result<Picture> picture = shrink(*mask, maskArea_);
    THRONG_TRY(picture.status());
    replay_.masks.push_back({tickOf(simulation), *std::move(picture)});
    return {};
}

Status ReplayRecorder::record(const io::Simulation& simulation) {
    if (replay_.ticks.empty()) THRONG_TRY(start(simulation));
    const std::uint64_t tick = tickOf(simulation);
    if (tick > ticksBetweenFrames_ * framesFor(scene_)) {
        thinOut(replay_);
        ticksBetweenFrames_ *= 2;
    }
    if (tick > ticksBetweenMasks_ * kMostMasks) {
        keepEveryOther(replay_.masks);
        ticksBetweenMasks_ *= 2;
    }
    if (tick % ticksBetweenFrames_ == 0) THRONG_TRY(addFrame(simulation));
    return tick % ticksBetweenMasks_ == 0 ? addMask(simulation) : Status();
}

Result<Replay> ReplayRecorder::finish(const io::Simulation& simulation) {
    if (replay_.ticks.back() != tickOf(simulation)) THRONG_TRY(addFrame(simulation));
    THRONG_TRY(addMask(simulation));
    keepFirstSlots(replay_, slotsUsed_);
    THRONG_TRY(readNavMesh(simulation.world(), shiftAfter(simulation.ticksDone()), replay_.navMesh));
    const Result<Mesh> level = io::makeLevelMesh(scene_);
    THRONG_TRY(level.status());
    if (!level->indices.empty()) {
        const Boundsd whole = boundsOf(*level);
        replay_.level.push_back(drawFromAbove(*level, whole, kLevelSide));
        const Boundsd focus = replay_.focus.value_or(boundsOfFeet(replay_));
        const double margin = std::max(0.4 * longestSide(focus), 100.0);
        const Boundsd around = {focus.min - Vec3d{margin, margin, 0}, focus.max + Vec3d{margin, margin, 0}};
        if (longestSide(around) < longestSide(whole) / (replay_.focus ? 1 : 2))
            replay_.level.push_back(drawFromAbove(*level, around, kLevelSide));
    }
    for (std::size_t piece = 0; piece < replay_.pieces.size(); ++piece) {
        const Result<Mesh> mesh = io::makeShapeMesh(scene_, scene_.pieces[piece].shape);
        THRONG_TRY(mesh.status());
        const int side = std::max(kPieceSide, kLevelSide / static_cast<int>(replay_.pieces.size()));
        replay_.pieces[piece].picture = drawFromAbove(*mesh, boundsOf(*mesh), side);
    }
    return std::move(replay_);
}

}  // namespace throng::command
