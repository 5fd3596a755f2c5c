// Scatterer's searches for room, which join scattering to navigation.
#include <algorithm>
#include <cmath>

#include "core/level/batch_checks.hpp"
#include "core/movement/scatter.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/random.hpp"
#include "throng/scatterer.hpp"

namespace throng {
namespace detail {
namespace {

/// Finds room for one crowd: it draws spots in a box, and claims those that are free.
class RoomSearch {
public:
    /// `spacing` is the share of the distance at which two touch that they must keep.
    RoomSearch(ScattererState& state, const CharacterDef& character, std::uint64_t seed, std::size_t count,
               const ScatterDef& def, const NavMesh* mesh, double spacing = 1)
        : state_(state),
          allocator_(state.level().context().allocator),
          character_(character),
          def_(def),
          mesh_(mesh),
          seed_(seed),
          count_(count),
          keepsApart_(character.solid || character.avoids),
          frontUp_(state.hasGroundOnFronts(character)),
          spacing_(keepsApart_ ? spacing : 0),
          limit_(state.level().bounds()),
          ground_(allocator_, limit_),
          spots_(allocator_),
          placed_(allocator_) {
        limit_.max.z += character.radius + kFloorGap;  // feet hover, and more so on a slope
        for (int axis = 0; def.area && axis < 3; ++axis) {
            limit_.min[axis] = std::max(limit_.min[axis], def.area->min[axis]);
            limit_.max[axis] = std::min(limit_.max[axis], def.area->max[axis]);
        }
    }

    Result<std::size_t> run(Strided<Vec3d> feet) {
        const std::size_t others = state_.occupancy.size();
        if (def_.around) {
            THRONG_TRY(fillLeastSquare());
        } else {
            ground_ = state_.groundIn(limit_, character_, frontUp_);
        }
        THRONG_TRY(fillAtRandom());
        while (missing() > 0 && !isWhole_) {
            setSquare(1.1 * halfWidth_ + character_.radius);
            THRONG_TRY(fillAtRandom());
        }
        if (missing() > 0 && keepsApart_) THRONG_TRY(fillInRows(others));
        for (std::size_t i = 0; i < placed_.size(); ++i) feet.set(i, placed_[i]);
        return placed_.size();
    }

private:
    [[nodiscard]] std::size_t missing() const { return count_ - placed_.size(); }
    [[nodiscard]] double mostDraws() const { return std::max(1e6, 8 * static_cast<double>(count_)); }
    [[nodiscard]] double halfWidthTo(Vec3d spot) const {
        return std::max(std::abs(spot.x - def_.around->x), std::abs(spot.y - def_.around->y));
    }

    void setSquare(double halfWidth) {
        halfWidth_ = halfWidth;
        Boundsd box = limit_;
        for (const int axis : {0, 1}) {
            box.min[axis] = std::max(box.min[axis], (*def_.around)[axis] - halfWidth);
            box.max[axis] = std::min(box.max[axis], (*def_.around)[axis] + halfWidth);
        }
        isWhole_ = box.min == limit_.min && box.max == limit_.max;
        ground_ = state_.groundIn(box, character_, frontUp_);
    }

    /// Drops the spots that will not do.
    Status sift() {
        if (const std::optional<Boundsd>& box = def_.keepOut) {
            std::erase_if(spots_, [&](Vec3d spot) {
                const Boundsd both = joined(*box, {spot, spot});
                return both.min == box->min && both.max == box->max;
            });
        }
        state_.keepFree(character_, spacing_, spots_);
        if (!def_.canReach) return {};
        struct Answer {
            bool reaches;
        };
        Array<Answer> answers(spots_.size() + 1, {}, allocator_);
        THRONG_TRY(mesh_->reachable(spots_, Strided<const Vec3d>::repeat(*def_.canReach, spots_.size()),
                                    {&answers.front().reaches, spots_.size(), sizeof(Answer)}));
        std::size_t kept = 0;
        for (std::size_t i = 0; i < spots_.size(); ++i) {
            if (answers[i].reaches) spots_[kept++] = spots_[i];
        }
        spots_.resize(kept);
        return {};
    }

    Status draw(double draws) {
        const std::uint64_t key = randomBits(seed_, rounds_++);
        spots_.resize(ground_.empty() ? 0 : static_cast<std::size_t>(std::ceil(draws)));
        for (std::size_t i = 0; i < spots_.size(); ++i)
            spots_[i] = ground_.pointAt(randomUnit(key, 3 * i), randomUnit(key, 3 * i + 1),
                                        randomUnit(key, 3 * i + 2));
        return sift();
    }

    void claim() {
        for (std::size_t i = 0; i < spots_.size() && missing() > 0; ++i) {
            if (keepsApart_ && !state_.occupancy.hasRoom(character_, spots_[i], spacing_)) continue;
            if (keepsApart_) state_.occupancy.add(character_, spots_[i]);
            placed_.push_back(spots_[i]);
        }
    }

    /// Spots drawn at the density measure the free ground.
    Status fillLeastSquare() {
        const double perSquareCm = def_.density / 1e4;
        const auto wanted = static_cast<double>(count_);
        for (setSquare(0.55 * std::sqrt(wanted / perSquareCm));;) {
            THRONG_TRY(draw(std::min(ground_.area() * perSquareCm, 4 * mostDraws())));
            if (spots_.size() >= count_ || isWhole_) break;
            const double shortfall = wanted / static_cast<double>(spots_.size() + 1);
            setSquare(halfWidth_ * std::clamp(std::sqrt(shortfall), 1.1, 1.5));
        }
        if (spots_.size() > count_) {
            Array<double> widths(allocator_);
            for (const Vec3d spot : spots_) widths.push_back(halfWidthTo(spot));
            const auto last = widths.begin() + static_cast<std::ptrdiff_t>(count_ - 1);
            std::ranges::nth_element(widths, last);
            setSquare(*last);
            std::erase_if(spots_, [&](Vec3d spot) { return halfWidthTo(spot) > halfWidth_; });
        }
        claim();
        return {};
    }

    /// It gives up once draws that lie about a radius apart place few of those who are left.
    Status fillAtRandom() {
        const double radius = character_.radius;
        const double thorough = std::clamp(2 * ground_.area() / (radius * radius), 256.0, mostDraws());
        for (double draws = 2 * static_cast<double>(missing()) + 16; missing() > 0; draws *= 3) {
            const std::size_t before = missing();
            draws = std::min(draws, thorough);
            THRONG_TRY(draw(draws));
            claim();
            if (draws == thorough && before - missing() <= (keepsApart_ ? before / 8 : 0)) break;
        }
        return {};
    }

    /// Random spots jam at about half the ground, and a lattice at nine tenths. It keeps the better of the
    /// two.
    Status fillInRows(std::size_t others) {
        const double pitch = 2.01 * character_.radius * spacing_;
        if (ground_.area() / (pitch * pitch) > mostDraws()) return {};
        Array<Vec3d> atRandom(allocator_);
        atRandom.swap(placed_);
        state_.occupancy.truncate(others);
        spots_.clear();
        ground_.addLattice(pitch, spots_);
        THRONG_TRY(sift());
        const std::uint64_t key = randomBits(seed_, rounds_++);
        for (std::size_t i = 1; i < spots_.size(); ++i)
            std::swap(spots_[i], spots_[randomBits(key, i) % (i + 1)]);
        claim();
        if (placed_.size() >= atRandom.size()) return {};
        state_.occupancy.truncate(others);
        placed_.clear();
        spots_.swap(atRandom);
        claim();
        return {};
    }

    ScattererState& state_;
    Allocator& allocator_;
    const CharacterDef& character_;
    const ScatterDef& def_;
    const NavMesh* mesh_;
    std::uint64_t seed_, rounds_ = 0;
    std::size_t count_;
    bool keepsApart_, frontUp_;
    double spacing_;
    Boundsd limit_;
    double halfWidth_ = 0;  ///< of the square about ScatterDef::around
    bool isWhole_ = true;   ///< ground_ is all that lies within limit_
    AreaGround ground_;
    Array<Vec3d> spots_, placed_;
};

/// Places a crowd again, ever closer together until all fit. `others` were in the occupancy before it.
Status packEvenly(ScattererState& state, const CharacterDef& character, std::uint64_t seed,
                  Strided<Vec3d> feet, const ScatterDef& def, std::size_t others) {
    // A search slows with the square of the density. Those who do not fit even so stay where they fell.
    constexpr double kLeastSpacing = 1.0 / 3;
    for (double spacing = 1, step = 0.02;; step *= 1.5) {
        state.occupancy.truncate(others);
        const Result<std::size_t> placed =
            RoomSearch(state, character, seed, feet.size(), def, nullptr, spacing).run(feet);
        if (!placed || *placed == feet.size() || spacing == kLeastSpacing) return placed.status();
        const double share =
            static_cast<double>(others + *placed) / static_cast<double>(others + feet.size());
        spacing = std::max(spacing * std::min(std::sqrt(share), 1 - step), kLeastSpacing);
    }
}

Status checkScatterDef(const ScatterDef& def, const NavMesh* mesh) {
    if (def.area) THRONG_TRY(checkBox(*def.area, "the area"));
    if (def.keepOut) THRONG_TRY(checkBox(*def.keepOut, "the box to keep out of"));
    if (def.around) THRONG_TRY(checkPosition(*def.around, "the point to stand around"));
    THRONG_TRY(checkRange("the density", def.density, kMinScatterDensity, kMaxScatterDensity));
    if (!def.canReach) return {};
    if (mesh == nullptr) return invalid("a point to reach needs a navigation mesh");
    const Strided<const Vec3d> goal(&*def.canReach, 1);
    bool isOnMesh = false;
    THRONG_TRY(mesh->reachable(goal, goal, {&isOnMesh, 1}));
    if (isOnMesh) return {};
    return invalid("the point to reach, ", *def.canReach, ", is not on ground that the crowd can stand on");
}

}  // namespace
}  // namespace detail

Status Scatterer::scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                          const std::optional<Boundsd>& area) {
    return guarded([&]() -> Status {
        const std::size_t others = state_->occupancy.size();
        THRONG_TRY(state_->scatter(character, seed, feet, area, character.solid || character.avoids));
        return state_->overlapping > 0 ? detail::packEvenly(*state_, character, seed, feet, {area}, others)
                                       : Status();
    });
}

Result<std::size_t> Scatterer::place(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                                     const ScatterDef& def, const NavMesh* mesh) {
    return guarded([&]() -> Result<std::size_t> {
        THRONG_TRY(validate(character));
        THRONG_TRY(detail::checkScatterDef(def, mesh));
        if (def.canReach && !state_->isUprightAt(character, *def.canReach))
            return invalid("the point to reach, ", *def.canReach,
                           ", is in a gravity volume, and navigation needs gravity that is down");
        if (feet.empty()) return feet.size();
        if (!def.area && !def.keepOut && !def.around && !def.canReach && !state_->hasGravityVolumes()) {
            const std::size_t others = state_->occupancy.size();
            THRONG_TRY(state_->scatter(character, seed, feet, {}, character.solid || character.avoids));
            if (state_->overlapping == 0) return feet.size();
            state_->occupancy.truncate(others);
        }
        return detail::RoomSearch(*state_, character, seed, feet.size(), def, mesh).run(feet);
    });
}

}  // namespace throng
