// Level::scatter(): random spots on a level where a character can stand.
#include <algorithm>
#include <optional>

#include "core/base/random.hpp"
#include "core/level/box_tree.hpp"
#include "core/level/level_state.hpp"
#include "core/movement/motion_type.hpp"
#include "simd/movement/kernels.hpp"

namespace throng {
namespace {

using namespace detail;

/// Tries for one spot before it settles for the spot known to be good.
constexpr std::uint64_t kAttempts = 1024;

/// A walkable triangle.
struct Ground {
    const PlacedEntry* entry;
    const simd::PackedTriangle* triangle;
    double areaSoFar;  ///< of this and all before it

    [[nodiscard]] Vec3d vertex(int corner) const {
        const Grid& grid = entry->piece->grid;
        const std::int32_t* units = triangle->vertices[corner];
        return entry->toWorld(grid.origin + toDouble({units[0], units[1], units[2]}) * (1 / grid.unitsPerCm));
    }
    [[nodiscard]] Vec3d normal() const {
        return entry->rotation * Vec3d{triangle->normal[0], triangle->normal[1], triangle->normal[2]};
    }
    [[nodiscard]] double area() const {
        return length(cross(vertex(1) - vertex(0), vertex(2) - vertex(0))) / 2;
    }
};

class Scatterer {
public:
    Scatterer(const LevelState& level, const CharacterDef& character)
        : level_(level),
          view_(level.view()),
          type_(toMotionType(character, 0)),
          grounds_(level.context().allocator) {}

    /// Lists the ground whose front (or else whose back) faces up. Returns whether any of it has room.
    bool findGround(bool frontUp) {
        grounds_.clear();
        for (const PlacedEntry& entry : level_.entries()) {
            if (entry.piece && (entry.def.layers & type_.layers) != 0) addGround(entry, frontUp);
        }
        if (grounds_.empty()) return false;
        sumAreas();
        knownSpot_ = trySpots(0, kAttempts / 16);
        if (knownSpot_) return true;

        // Room is scarce, so keep to the triangles that have it at their centres, if there are any.
        Array<Ground> roomy(level_.context().allocator);
        for (const Ground& ground : grounds_) {
            if (const std::optional<Vec3d> spot = standAt(ground, 1.0 / 3, 1.0 / 3)) {
                knownSpot_ = spot;
                roomy.push_back(ground);
            }
        }
        if (roomy.empty()) {
            knownSpot_ = trySpots(0, 16 * kAttempts);
        } else {
            grounds_ = std::move(roomy);
            sumAreas();
        }
        return knownSpot_.has_value();
    }

    [[nodiscard]] Vec3d spotFor(std::uint64_t key) const {
        return trySpots(key, kAttempts).value_or(*knownSpot_);
    }

private:
    void addGround(const PlacedEntry& entry, bool frontUp) {
        forEachTreeEntry(entry.piece->nodes, [&](std::int32_t item) {
            const Ground ground = {&entry, &entry.piece->triangles[item >> simd::kTriangleFlagBits], 0};
            const bool frontIsNormal = (item & simd::kFrontIsBehind) == 0;
            const double upward = frontIsNormal == frontUp ? ground.normal().z : -ground.normal().z;
            if (upward >= type_.tuning.walkableZ) grounds_.push_back(ground);
        });
    }

    void sumAreas() {
        double total = 0;
        for (Ground& ground : grounds_) ground.areaSoFar = total += ground.area();
    }

    [[nodiscard]] std::optional<Vec3d> trySpots(std::uint64_t key, std::uint64_t attempts) const {
        for (std::uint64_t draw = 0; draw < 3 * attempts; draw += 3) {
            const double area = randomUnit(key, draw) * grounds_.back().areaSoFar;
            const Ground& ground = *std::ranges::lower_bound(grounds_, area, {}, &Ground::areaSoFar);
            const double u = randomUnit(key, draw + 1);
            const double v = randomUnit(key, draw + 2);
            if (auto spot = u + v <= 1 ? standAt(ground, u, v) : standAt(ground, 1 - u, 1 - v)) return spot;
        }
        return std::nullopt;
    }

    /// The feet of a capsule whose floor contact has these barycentric coordinates, if it fits.
    [[nodiscard]] std::optional<Vec3d> standAt(const Ground& ground, double u, double v) const {
        const Vec3d first = ground.vertex(0);
        const Vec3d contact = first + (ground.vertex(1) - first) * u + (ground.vertex(2) - first) * v;
        const double radius = type_.tuning.radius;
        const Vec3d normal = ground.normal();
        const Vec3d feet =
            contact + normal * (normal.z < 0 ? -radius : radius) + Vec3d{0, 0, kFloorGap - radius};
        const AnchoredPosition position(feet);
        const simd::MovementKernels& kernels = simd::movementKernels(level_.context().target);
        if (!kernels.canStand(view_, type_, position.anchor, position.offset)) return std::nullopt;
        return feet;
    }

    const LevelState& level_;
    simd::LevelView view_;
    simd::MotionType type_;
    Array<Ground> grounds_;
    std::optional<Vec3d> knownSpot_;
};

}  // namespace

Status Level::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) const {
    return guarded([&]() -> Status {
        THRONG_TRY(validate(character));
        if (feet.empty()) return {};
        Scatterer scatterer(*state_, character);
        // A level wound the other way round is still a level.
        if (!scatterer.findGround(true) && !scatterer.findGround(false)) {
            return invalid("the level has nowhere to stand: no ground with a normal's Z of at least ",
                           character.walkableFloorZ, " has room for a capsule of radius ", character.radius,
                           " and half height ", character.halfHeight, " cm");
        }
        state_->context().forEachRange(feet.size(), 256, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                feet.set(i, scatterer.spotFor(randomBits(randomBits(seed, 0), i)));
        });
        return {};
    });
}

}  // namespace throng
