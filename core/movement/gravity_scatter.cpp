// Which triangles are ground depends on the place, so this draws from all of them and rejects.
#include "core/movement/gravity_scatter.hpp"

#include <unordered_map>

#include "core/movement/scatter.hpp"
#include "throng/random.hpp"
#include "throng/scatterer.hpp"

namespace throng::detail {
namespace {

constexpr std::uint64_t kDrawsForAPlace = 8192;
/// After this many places that are taken, it takes one of them.
constexpr int kMostTakenPlaces = 64;
/// After this many, one who may not overlap finds the ground full.
constexpr int kMostTakenWhenFull = 2048;

/// The fronts of the triangles that reach into a box, to draw points from evenly by area.
class Fronts {
public:
    struct Front {
        std::array<Vec3d, 3> corners;
        Vec3d normal;
        double area;  ///< of this and all before it
    };

    Fronts(const LevelState& level, std::uint32_t layers, const Boundsd& box)
        : box_(box), all_(level.context().allocator) {
        for (const PlacedEntry& entry : level.entries()) {
            if (!entry.piece || (entry.def.layers & layers) == 0) continue;
            forEachTreeEntry(entry.piece->nodes, [&](std::int32_t item) {
                const Ground ground = {&entry, &entry.piece->triangles[item >> simd::kTriangleFlagBits], 0};
                add({ground.vertex(0), ground.vertex(1), ground.vertex(2)},
                    ground.normal() * ((item & simd::kFrontIsBehind) == 0 ? 1 : -1));
            });
        }
    }

    [[nodiscard]] bool empty() const { return all_.empty(); }
    [[nodiscard]] const Front& at(double share) const {
        return *std::ranges::lower_bound(all_, share * all_.back().area, {}, &Front::area);
    }

private:
    /// One that is much larger than the box is halved, so that few draws miss it.
    void add(std::array<Vec3d, 3> corners, Vec3d normal) {
        Boundsd bounds = kEmptyBounds;
        for (const Vec3d corner : corners) include(bounds, corner);
        for (int axis = 0; axis < 3; ++axis) {
            if (bounds.min[axis] > box_.max[axis] || bounds.max[axis] < box_.min[axis]) return;
        }
        const auto& [a, b, c] = corners;
        if (longestSide(bounds) > longestSide(box_)) {
            while (length(b - a) < std::max(length(c - b), length(a - c)))
                std::ranges::rotate(corners, corners.begin() + 1);
            add({a, (a + b) * 0.5, c}, normal);
            return add({(a + b) * 0.5, b, c}, normal);
        }
        if (const double area = length(cross(b - a, c - a)); area > 0)
            all_.push_back({corners, normal, (all_.empty() ? 0 : all_.back().area) + area});
    }

    Boundsd box_;
    Array<Front> all_;
};

/// Capsules by the cubes that their centres are in.
class TakenPlaces {
public:
    struct Capsule {
        Vec3d center, up;
        double radius, halfHeight;
    };

    TakenPlaces(Allocator& allocator, double reach) : reach_(reach), cells_(allocator) {}

    void add(const Capsule& capsule) { cells_.emplace(cellOf(capsule.center), capsule); }

    [[nodiscard]] bool hasRoom(const Capsule& own) const {
        for (int corner = 0; corner < 8; ++corner) {
            const auto [first, end] =
                cells_.equal_range(cellOf(own.center + cornerOf({{-1, -1, -1}, {1, 1, 1}}, corner) * reach_));
            for (auto next = first; next != end; ++next) {
                const Capsule& other = next->second;
                const Vec3d apart = other.center - own.center;
                if (std::abs(dot(apart, own.up)) < own.halfHeight + other.halfHeight &&
                    length(cross(apart, own.up)) < own.radius + other.radius)
                    return false;
            }
        }
        return true;
    }

private:
    [[nodiscard]] std::uint64_t cellOf(Vec3d point) const {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash = randomBits(hash, static_cast<std::uint64_t>(
                                        static_cast<std::int64_t>(std::floor(point[axis] / (2 * reach_)))));
        return hash;
    }

    double reach_;
    std::unordered_multimap<std::uint64_t, Capsule, std::hash<std::uint64_t>, std::equal_to<>,
                            HostAllocator<std::pair<const std::uint64_t, Capsule>>>
        cells_;
};

class GravityScatter {
public:
    /// An area with no size is everywhere. With `upright`, it keeps from those too, and never overlaps.
    GravityScatter(const CrowdState& crowd, const CharacterDef& def, const Boundsd& area,
                   const Occupancy* upright = nullptr)
        : crowd_(crowd),
          upright_(upright),
          def_(def),
          type_(toMotionType(def, 0)),
          area_(area.min != area.max ? area : grown({}, kMaxCoordinate)),
          fronts_(crowd.levelState(), def.collisionLayers, grown(area_, def.radius + kFloorGap)),
          taken_(crowd.context.allocator,
                 1.5 * (def.halfHeight + std::max(def.halfHeight, crowd.largestHalfHeight))) {
        const CharacterStore& store = crowd.characters;
        for (std::uint32_t id = 0; keepsApart(def) && id < store.handles().indexLimit(); ++id) {
            if (!store.handles().at(id)) continue;
            const ConstLane lane = store.lane(id);
            const CharacterDef& other = crowd.defOf(lane);
            if (keepsApart(other))
                taken_.add({capsuleCenter(lane), lane.up(), other.radius, other.halfHeight});
        }
    }

    std::optional<Vec3d> place(std::uint64_t key, Vec3 ownUp) {
        std::optional<Vec3d> found;
        int taken = 0;
        const int mostTaken = upright_ != nullptr ? kMostTakenWhenFull : kMostTakenPlaces;
        for (std::uint64_t draw = 0; draw < 3 * kDrawsForAPlace && taken < mostTaken && !fronts_.empty();
             draw += 3) {
            const std::optional<Stance> stance =
                standAt(fronts_.at(randomUnit(key, draw)), randomUnit(key, draw + 1),
                        randomUnit(key, draw + 2), ownUp);
            if (!stance) continue;
            found = stance->feet;
            if (!keepsApart(def_)) break;
            const TakenPlaces::Capsule capsule = {stance->feet + stance->up * def_.halfHeight, stance->up,
                                                  def_.radius, def_.halfHeight};
            if (taken_.hasRoom(capsule) && (upright_ == nullptr || upright_->hasRoom(def_, stance->feet))) {
                taken_.add(capsule);
                break;
            }
            if (upright_ != nullptr) found.reset();
            ++taken;
        }
        return found;
    }

private:
    struct Stance {
        Vec3d feet, up;
    };

    static bool keepsApart(const CharacterDef& def) { return def.solid || def.avoids; }
    static Boundsd grown(const Boundsd& box, double by) {
        return {box.min - Vec3d{by, by, by}, box.max + Vec3d{by, by, by}};
    }

    [[nodiscard]] std::optional<Stance> standAt(const Fronts::Front& front, double u, double v,
                                                Vec3 ownUp) const {
        const auto& [a, b, c] = front.corners;
        const Vec3d contact =
            u + v <= 1 ? a + (b - a) * u + (c - a) * v : a + (b - a) * (1 - u) + (c - a) * (1 - v);
        const Vec3d sphere = contact + front.normal * def_.radius;
        const Vec3 stored = crowd_.upAt(sphere, ownUp);
        const Vec3d up = Frame(stored).up();
        const Vec3d feet = sphere + up * (kFloorGap - def_.radius);
        if (dot(up, front.normal) < def_.walkableFloorZ || joined(area_, {feet, feet}) != area_)
            return std::nullopt;
        const AnchoredPosition position(feet, simd::kTurnedAnchorSpacing);
        const float parts[] = {stored.x, stored.y, stored.z};
        if (!crowd_.kernels.canStand(crowd_.levelState().view(), type_, position.anchor, position.offset,
                                     parts))
            return std::nullopt;
        return Stance{feet, up};
    }

    const CrowdState& crowd_;
    const Occupancy* upright_;
    const CharacterDef& def_;
    simd::MotionType type_;
    Boundsd area_;
    Fronts fronts_;
    TakenPlaces taken_;
};

}  // namespace

Status scatterUnderGravity(const CrowdState& crowd, const CharacterDef& character, std::uint64_t seed,
                           Strided<const Vec3> directions, const Boundsd& area, Strided<Vec3d> feet) {
    THRONG_TRY(validate(character));
    THRONG_TRY(checkOneEach("places", feet.size(), directions.size(), false));
    THRONG_TRY(checkGravityDirections(directions));
    THRONG_TRY(checkBox(area, "the area"));
    if (feet.empty()) return {};
    const StandardFloatMode floatMode;
    GravityScatter scatter(crowd, character, area);
    for (std::size_t i = 0; i < feet.size(); ++i) {
        const std::optional<Vec3d> place = scatter.place(randomBits(seed, i), upAgainst(directions[i]));
        if (!place)
            return invalid("character ", i,
                           " has nowhere to stand: too little of the ground faces against its gravity and "
                           "has room for a capsule of radius ",
                           character.radius, " and half height ", character.halfHeight, " cm");
        feet.set(i, *place);
    }
    return {};
}

}  // namespace throng::detail

namespace throng {

Result<std::size_t> Scatterer::placeUnderGravity(const CharacterDef& character, std::uint64_t seed,
                                                 Vec3 direction, const Boundsd& area,
                                                 Strided<Vec3d> feet) const {
    return guarded([&]() -> Result<std::size_t> {
        if (state_->crowd() == nullptr) return invalid("gravity needs a scatterer that was made for a world");
        THRONG_TRY(validate(character));
        THRONG_TRY(detail::checkGravityDirections({&direction, 1}));
        THRONG_TRY(detail::checkBox(area, "the area"));
        const StandardFloatMode floatMode;
        detail::GravityScatter scatter(*state_->crowd(), character, area, &state_->occupancy);
        std::size_t placed = 0;
        for (; placed < feet.size(); ++placed) {
            const std::optional<Vec3d> place =
                scatter.place(randomBits(seed, placed), detail::upAgainst(direction));
            if (!place) break;
            feet.set(placed, *place);
        }
        return placed;
    });
}

}  // namespace throng
