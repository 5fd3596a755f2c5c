#include "core/movement/scatter.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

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

double areaOf(const Ground& ground) {
    return length(cross(ground.vertex(1) - ground.vertex(0), ground.vertex(2) - ground.vertex(0))) / 2;
}

void sumAreas(std::span<Ground> grounds) {
    double total = 0;
    for (Ground& ground : grounds) ground.area = total += ground.area;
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
        const double radius = type.tuning.radius;
        const Vec3d normal = ground.normal();
        const Vec3d feet =
            contact + normal * (normal.z < 0 ? -radius : radius) + Vec3d{0, 0, kFloorGap - radius};
        const AnchoredPosition position(feet);
        if (!kernels_.canStand(view_, type, position.anchor, position.offset)) return std::nullopt;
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

ScattererState::ScattererState(const LevelState& level) : level_(level), lists_(level.context().allocator) {}

ScattererState::Survey& ScattererState::survey(bool frontUp) {
    std::optional<Survey>& kept = surveys_[frontUp ? 1 : 0];
    if (kept) return *kept;
    Allocator& allocator = level_.context().allocator;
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
        const auto& [grounds, upward, slopes] = survey(filter.frontUp);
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
    auto& [grounds, upward, slopes] = survey(filter.frontUp);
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

Status ScattererState::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) {
    THRONG_TRY(validate(character));
    if (feet.empty()) return {};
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

}  // namespace detail

Status Level::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) const {
    return guarded([&] { return detail::ScattererState(*state_).scatter(character, seed, feet); });
}

Result<Scatterer> Scatterer::create(const Level& level) {
    return guarded([&]() -> Result<Scatterer> {
        return Scatterer(makeOwned<detail::ScattererState>(level.state_->context().allocator, *level.state_));
    });
}

Status Scatterer::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) {
    return guarded([&] { return state_->scatter(character, seed, feet); });
}

}  // namespace throng
