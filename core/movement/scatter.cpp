#include "core/movement/scatter.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "core/crowd/crowd_state.hpp"
#include "core/crowd/motion_type.hpp"
#include "core/level/box_tree.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/random.hpp"
#include "throng/scatterer.hpp"

namespace throng {
namespace detail {
namespace {

/// Tries for one spot before it settles for the spot known to be good.
constexpr std::uint64_t kAttempts = 1024;
constexpr std::size_t kMostGroundLists = 6;
constexpr std::size_t kGroundsInABlock = 512;
/// Of those that share one of Survey::blockBounds.
constexpr std::size_t kGroundsInABox = 16;

double areaOf(const Ground& ground) {
    return length(cross(ground.vertex(1) - ground.vertex(0), ground.vertex(2) - ground.vertex(0))) / 2;
}

void sumAreas(std::span<Ground> grounds) {
    double total = 0;
    for (Ground& ground : grounds) ground.area = total += ground.area;
}

bool isPlacedAlike(const PlacedEntry& a, const PlacedEntry& b) {
    return a.piece == b.piece && a.def.layers == b.def.layers &&
           a.def.transform.translation == b.def.transform.translation &&
           std::ranges::equal(a.rotation.rows, b.rotation.rows);
}

}  // namespace

Vec3d Ground::vertex(int corner) const {
    const Grid& grid = entry->piece->grid;
    const std::int32_t* units = triangle->vertices[corner];
    return entry->toWorld(grid.origin + toDouble({units[0], units[1], units[2]}) * (1 / grid.unitsPerCm));
}

Vec3d Ground::normal() const {
    return entry->rotation * Vec3d{triangle->normal[0], triangle->normal[1], triangle->normal[2]};
}

/// For one type of character.
class ScattererState::Search {
public:
    Search(const LevelState& level, const CharacterDef& character)
        : type(toMotionType(character, 0)),
          kernels_(simd::movementKernels(level.context().target)),
          view_(level.view()) {}

    [[nodiscard]] std::optional<Vec3d> trySpots(std::span<const Ground> grounds, std::uint64_t key,
                                                std::uint64_t attempts) const {
        return tryDraws(key, attempts, [&](double share) {
            return &*std::ranges::lower_bound(grounds, share * grounds.back().area, {}, &Ground::area);
        });
    }

    /// It gives up if groundAt(share of the area) is null.
    template <class GroundAt>
    [[nodiscard]] std::optional<Vec3d> tryDraws(std::uint64_t key, std::uint64_t attempts,
                                                const GroundAt& groundAt) const {
        for (std::uint64_t draw = 0; draw < 3 * attempts; draw += 3) {
            const Ground* const ground = groundAt(randomUnit(key, draw));
            if (ground == nullptr) break;
            const double u = randomUnit(key, draw + 1);
            const double v = randomUnit(key, draw + 2);
            if (auto spot = u + v <= 1 ? standAt(*ground, u, v) : standAt(*ground, 1 - u, 1 - v)) return spot;
        }
        return std::nullopt;
    }

    /// The feet of a capsule whose floor contact has these barycentric coordinates, if it fits.
    [[nodiscard]] std::optional<Vec3d> standAt(const Ground& ground, double u, double v) const {
        const Vec3d first = ground.vertex(0);
        const Vec3d contact = first + (ground.vertex(1) - first) * u + (ground.vertex(2) - first) * v;
        return ifItFits(feetOver(ground, contact));
    }

    [[nodiscard]] std::optional<Vec3d> trySpots(const AreaGround& ground, std::uint64_t key,
                                                std::uint64_t attempts) const {
        for (std::uint64_t draw = 0; draw < 3 * attempts && !ground.empty(); draw += 3) {
            if (auto spot = ifItFits(ground.pointAt(randomUnit(key, draw), randomUnit(key, draw + 1),
                                                    randomUnit(key, draw + 2))))
                return spot;
        }
        return std::nullopt;
    }

    [[nodiscard]] Vec3d feetOver(const Ground& ground, Vec3d contact) const {
        const double radius = type.tuning.radius;
        const Vec3d normal = ground.normal();
        return contact + normal * (normal.z < 0 ? -radius : radius) + Vec3d{0, 0, kFloorGap - radius};
    }

    [[nodiscard]] std::optional<Vec3d> ifItFits(Vec3d feet) const {
        const AnchoredPosition position(feet);
        if (!kernels_.canStand(view_, type, position.anchor, position.offset, nullptr)) return std::nullopt;
        return feet;
    }

    simd::MotionType type;

private:
    const simd::MovementKernels& kernels_;
    simd::LevelView view_;
};

ScattererState::SlopeIndex::SlopeIndex(std::span<const Ground> grounds, const Array<double>& upward,
                                       std::uint32_t layers)
    : grounds_(grounds),
      layers_(layers),
      upward_(upward),
      slopes_(grounds.size(), upward.get_allocator().host()),
      areas_((grounds.size() + kGroundsInABlock - 1) / kGroundsInABlock, upward.get_allocator()) {
    for (std::size_t i = 0; i < grounds.size(); ++i) {
        if ((grounds[i].entry->def.layers & layers) == 0) upward_[i] = std::numeric_limits<double>::lowest();
        slopes_[i] = {upward_[i], grounds[i].area};
    }
    for (std::size_t first = 0; first < slopes_.size(); first += kGroundsInABlock) {
        const auto block =
            std::span(slopes_).subspan(first, std::min(kGroundsInABlock, slopes_.size() - first));
        std::ranges::sort(block, std::greater(), &Slope::upward);
        double total = 0;
        for (Slope& slope : block) slope.area = total += slope.area;
    }
}

void ScattererState::SlopeIndex::select(float walkableZ) {
    walkableZ_ = walkableZ;
    double total = 0;
    std::size_t count = 0;
    for (std::size_t first = 0; first < slopes_.size(); first += kGroundsInABlock) {
        const auto block =
            std::span(slopes_).subspan(first, std::min(kGroundsInABlock, slopes_.size() - first));
        const auto end = std::ranges::partition_point(
            block, [&](const Slope& slope) { return slope.upward >= walkableZ; });
        count += end - block.begin();
        if (end != block.begin()) total += std::prev(end)->area;
        areas_[first / kGroundsInABlock] = total;
    }
    // Each addition, the list's or one here, rounds by 2^-53 of the total at most, in the draw and in a sum.
    error_ = total * 0x1.01p-52 * static_cast<double>(count + areas_.size() + 4 * kGroundsInABlock);
}

const Ground* ScattererState::SlopeIndex::draw(double share) const {
    const double area = share * areas_.back();
    const std::size_t block = std::ranges::lower_bound(areas_, area) - areas_.begin();
    double total = block == 0 ? 0 : areas_[block - 1];
    for (std::size_t i = block * kGroundsInABlock;
         i < std::min((block + 1) * kGroundsInABlock, grounds_.size()); ++i) {
        if (upward_[i] < walkableZ_) continue;
        const double before = std::exchange(total, total + grounds_[i].area);
        if (area <= total) return before + error_ < area && area < total - error_ ? &grounds_[i] : nullptr;
    }
    return nullptr;
}

ScattererState::ScattererState(const LevelState& level, const CrowdState* crowd)
    : occupancy(level.context().allocator),
      level_(level),
      crowd_(crowd),
      surveyed_(level.context().allocator),
      lists_(level.context().allocator) {}

void ScattererState::reset() {
    occupancy.clear();
    const std::span<const PlacedEntry> entries = level_.entries();
    if (entries.data() == surveyedAt_ && std::ranges::equal(entries, surveyed_, isPlacedAlike)) return;
    for (std::optional<Survey>& kept : surveys_) kept.reset();
    lists_.clear();
}

ScattererState::Survey& ScattererState::survey(bool frontUp) {
    std::optional<Survey>& kept = surveys_[frontUp ? 1 : 0];
    if (kept) return *kept;
    Allocator& allocator = level_.context().allocator;
    surveyed_.assign(level_.entries().begin(), level_.entries().end());
    surveyedAt_ = level_.entries().data();
    Survey found = {Array<Ground>(allocator), Array<double>(allocator)};
    for (const PlacedEntry& entry : level_.entries()) {
        if (!entry.piece) continue;
        forEachTreeEntry(entry.piece->nodes, [&](std::int32_t item) {
            Ground ground = {&entry, &entry.piece->triangles[item >> simd::kTriangleFlagBits], 0};
            const bool frontIsNormal = (item & simd::kFrontIsBehind) == 0;
            const double upward = frontIsNormal == frontUp ? ground.normal().z : -ground.normal().z;
            if (upward < 0) return;
            ground.area = areaOf(ground);
            found.grounds.push_back(ground);
            found.upward.push_back(upward);
        });
    }
    return kept.emplace(std::move(found));
}

template <class Make>
const ScattererState::List& ScattererState::listFor(const Filter& filter, const Make& make) {
    if (const auto kept = std::ranges::find(lists_, filter, &List::filter); kept != lists_.end()) {
        std::rotate(kept, kept + 1, lists_.end());
        return lists_.back();
    }
    List list = {filter, Array<Ground>(level_.context().allocator)};
    if (lists_.size() == kMostGroundLists) {  // its memory is used again
        list.grounds.swap(lists_.front().grounds);
        list.grounds.clear();
        lists_.erase(lists_.begin());
    }
    make(list);
    sumAreas(list.grounds);
    return lists_.emplace_back(std::move(list));
}

const ScattererState::List& ScattererState::walkable(const Filter& filter) {
    return listFor(filter, [&](List& list) {
        const auto& [grounds, upward, slopes, blockBounds] = survey(filter.frontUp);
        list.grounds.reserve(grounds.size());
        for (std::size_t i = 0; i < grounds.size(); ++i) {
            if (upward[i] >= filter.walkableZ && (grounds[i].entry->def.layers & filter.layers) != 0)
                list.grounds.push_back(grounds[i]);
        }
    });
}

const ScattererState::List* ScattererState::findGround(const Filter& filter, const Search& search,
                                                       Vec3d& knownSpot) {
    const List* list = &walkable(filter);
    const std::span<const Ground> all = list->grounds;  // the newest list outlasts the making of the next
    if (all.empty()) return nullptr;
    std::optional<Vec3d> spot = search.trySpots(all, 0, kAttempts / 16);
    if (!spot) {
        // Room is scarce, so keep to the triangles that have it at their centres, if there are any.
        const Filter fitted = {filter.frontUp, filter.layers, filter.walkableZ, search.type.tuning.radius,
                               search.type.halfHeight};
        list = &listFor(fitted, [&](List& roomy) {
            for (const Ground& ground : all) {
                if (const std::optional<Vec3d> centre = search.standAt(ground, 1.0 / 3, 1.0 / 3)) {
                    roomy.knownSpot = centre;
                    roomy.grounds.push_back({ground.entry, ground.triangle, areaOf(ground)});
                }
            }
            if (roomy.grounds.empty()) roomy.knownSpot = search.trySpots(all, 0, 16 * kAttempts);
        });
        spot = list->knownSpot;
        if (list->grounds.empty()) list = &walkable(filter);
    }
    knownSpot = spot.value_or(Vec3d());
    return spot ? list : nullptr;
}

bool ScattererState::scatterWithoutList(const Filter& filter, const Search& search, std::uint64_t seed,
                                        Strided<Vec3d> feet) {
    if (lists_.size() < kMostGroundLists || std::ranges::find(lists_, filter, &List::filter) != lists_.end())
        return false;
    auto& [grounds, upward, slopes, blockBounds] = survey(filter.frontUp);
    if (feet.size() * kGroundsInABlock > 8 * grounds.size()) return false;  // a list is quicker
    if (!slopes) slopes.emplace(grounds, upward, filter.layers);
    if (slopes->layers() != filter.layers) return false;
    SlopeIndex& index = *slopes;
    index.select(filter.walkableZ);
    const auto groundAt = [&](double share) { return index.draw(share); };
    std::atomic<bool> succeeds = search.tryDraws(0, kAttempts / 16, groundAt).has_value();  // as findGround()
    level_.context().forEachRange(feet.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end && succeeds; ++i) {
            if (const auto spot = search.tryDraws(randomBits(randomBits(seed, 0), i), kAttempts, groundAt)) {
                feet.set(i, *spot);
            } else {
                succeeds = false;
            }
        }
    });
    return succeeds;
}

Status ScattererState::scatterAnywhere(const CharacterDef& character, std::uint64_t seed,
                                       Strided<Vec3d> feet) {
    const Search search(level_, character);
    // A level wound the other way round is still a level.
    for (const bool frontUp : {true, false}) {
        Vec3d knownSpot;
        const Filter filter = {frontUp, static_cast<std::uint32_t>(search.type.layers),
                               search.type.tuning.walkableZ};
        if (scatterWithoutList(filter, search, seed, feet)) return {};
        const List* const list = findGround(filter, search, knownSpot);
        if (list == nullptr) continue;
        level_.context().forEachRange(feet.size(), 256, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                feet.set(i, search.trySpots(list->grounds, randomBits(randomBits(seed, 0), i), kAttempts)
                                .value_or(knownSpot));
        });
        return {};
    }
    return invalid("the level has nowhere to stand: no ground with a normal's Z of at least ",
                   character.walkableFloorZ, " has room for a capsule of radius ", character.radius,
                   " and half height ", character.halfHeight, " cm");
}

bool ScattererState::hasGroundOnFronts(const CharacterDef& character) {
    const Search search(level_, character);
    const Survey& fronts = survey(true);
    const Filter filter = {true, static_cast<std::uint32_t>(search.type.layers),
                           search.type.tuning.walkableZ};
    // This nearly always answers at once, and needs no list.
    for (std::size_t i = 0; i < fronts.grounds.size(); ++i) {
        const Ground& ground = fronts.grounds[i];
        if (fronts.upward[i] >= filter.walkableZ && (ground.entry->def.layers & filter.layers) != 0 &&
            search.standAt(ground, 1.0 / 3, 1.0 / 3))
            return true;
    }
    Vec3d spot;
    return findGround(filter, search, spot) != nullptr;
}

bool ScattererState::hasGravityVolumes() const {
    return crowd_ != nullptr && !crowd_->gravityVolumes.all().empty();
}

bool ScattererState::isUprightAt(const CharacterDef& character, Vec3d feet) const {
    return !hasGravityVolumes() || crowd_->upAt(feet + Vec3d{0, 0, character.halfHeight}, {}) == Vec3();
}

void ScattererState::keepFree(const CharacterDef& character, double spacing, Array<Vec3d>& spots) const {
    constexpr double kDropped = std::numeric_limits<double>::infinity();
    const Search search(level_, character);
    level_.context().forEachRange(spots.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (Vec3d& spot : std::span(spots).subspan(begin, end - begin)) {
            if ((spacing > 0 && !occupancy.hasRoom(character, spot, spacing)) ||
                !isUprightAt(character, spot) || !search.ifItFits(spot))
                spot.x = kDropped;
        }
    });
    std::erase_if(spots, [](Vec3d spot) { return spot.x == kDropped; });
}

AreaGround ScattererState::groundIn(const Boundsd& area, const CharacterDef& character, bool frontUp) {
    const Search search(level_, character);
    // So that the area may give the height of the floor or that of the feet.
    constexpr Vec3d kLeeway = {0, 0, 2 * kFloorGap};
    Survey& all = survey(frontUp);
    if (!all.blockBounds) {
        Array<Boundsd> bounds(all.grounds.size() / kGroundsInABox + 1, kEmptyBounds,
                              level_.context().allocator);
        for (std::size_t i = 0; i < all.grounds.size(); ++i) {
            for (int corner = 0; corner < 3; ++corner)
                include(bounds[i / kGroundsInABox], all.grounds[i].vertex(corner));
        }
        all.blockBounds = std::move(bounds);
    }
    AreaGround found(level_.context().allocator, {area.min - kLeeway, area.max + kLeeway});
    const double reach = search.type.tuning.radius + 2 * kLeeway.z;
    for (std::size_t first = 0; first < all.grounds.size(); first += kGroundsInABox) {
        const Boundsd& block = (*all.blockBounds)[first / kGroundsInABox];
        bool isNear = true;
        for (int axis = 0; axis < 3; ++axis)
            isNear &= block.min[axis] <= area.max[axis] + reach && block.max[axis] >= area.min[axis] - reach;
        for (std::size_t i = first; isNear && i < std::min(first + kGroundsInABox, all.grounds.size()); ++i) {
            const Ground& ground = all.grounds[i];
            const auto feetAt = [&](int corner) { return search.feetOver(ground, ground.vertex(corner)); };
            if (all.upward[i] >= search.type.tuning.walkableZ &&
                (ground.entry->def.layers & search.type.layers) != 0)
                found.add(feetAt(0), feetAt(1), feetAt(2));
        }
    }
    return found;
}

template <class Draw>
Status ScattererState::keepApart(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                                 const Draw& draw) {
    // It gives up once fewer than one draw in this many finds room, and leaves the rest where they fell.
    constexpr std::size_t kMostDrawsEach = 300;
    const auto claim = [&](Vec3d spot) {
        if (!occupancy.hasRoom(character, spot)) return false;
        occupancy.add(character, spot);
        return true;
    };
    Array<std::uint32_t> waiting(level_.context().allocator);
    for (std::uint32_t i = 0; i < feet.size(); ++i) {
        if (!claim(feet[i])) waiting.push_back(i);
    }
    Array<Vec3d> spots(level_.context().allocator);
    for (std::uint64_t round = 1; !waiting.empty(); ++round) {
        const std::size_t before = waiting.size();
        spots.resize(
            std::max(before, std::min<std::size_t>(std::size_t{4} << std::min<std::uint64_t>(2 * round, 16),
                                                   4 * kMostDrawsEach)));
        THRONG_TRY(draw(randomBits(seed, round), spots));
        for (std::size_t i = 0; i < spots.size() && !waiting.empty(); ++i) {
            if (!claim(spots[i])) continue;
            feet.set(waiting.back(), spots[i]);
            waiting.pop_back();
        }
        if (before - waiting.size() < spots.size() / kMostDrawsEach) break;
    }
    overlapping = waiting.size();
    return {};
}

Status ScattererState::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                               const std::optional<Boundsd>& area, bool keepsApart) {
    THRONG_TRY(validate(character));
    if (area) THRONG_TRY(checkBox(*area, "the area"));
    overlapping = 0;
    if (feet.empty()) return {};
    const auto place = [&](const auto& draw) -> Status {
        THRONG_TRY(draw(seed, feet));
        return keepsApart ? keepApart(character, seed, feet, draw) : Status();
    };
    if (!area)
        return place(
            [&](std::uint64_t key, Strided<Vec3d> spots) { return scatterAnywhere(character, key, spots); });

    const Search search(level_, character);
    for (const bool frontUp : {true, false}) {
        const AreaGround ground = groundIn(*area, character, frontUp);
        const std::optional<Vec3d> knownSpot = search.trySpots(ground, 0, 16 * kAttempts);
        if (!knownSpot) continue;
        return place([&](std::uint64_t key, Strided<Vec3d> spots) {
            level_.context().forEachRange(spots.size(), 256, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i)
                    spots.set(i, search.trySpots(ground, randomBits(randomBits(key, 0), i), kAttempts)
                                     .value_or(*knownSpot));
            });
            return Status();
        });
    }
    return invalid("the area from ", area->min, " to ", area->max,
                   " has nowhere to stand: it holds no walkable ground with room for a capsule of radius ",
                   character.radius, " and half height ", character.halfHeight, " cm");
}

}  // namespace detail

Status Level::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) const {
    return guarded(
        [&] { return detail::ScattererState(*state_).scatter(character, seed, feet, {}, character.solid); });
}

Result<Scatterer> Scatterer::create(const Level& level) {
    return guarded([&]() -> Result<Scatterer> {
        return Scatterer(makeOwned<detail::ScattererState>(level.state_->context().allocator, *level.state_));
    });
}

void Scatterer::reset() { state_->reset(); }

Status Scatterer::occupy(const CharacterDef& character, Strided<const Vec3d> feet) {
    return guarded([&]() -> Status {
        THRONG_TRY(validate(character));
        for (std::size_t i = 0; i < feet.size(); ++i)
            THRONG_TRY(detail::checkPosition(feet[i], "position ", i));
        for (std::size_t i = 0; (character.solid || character.avoids) && i < feet.size(); ++i)
            state_->occupancy.add(character, feet[i]);
        return {};
    });
}

}  // namespace throng
