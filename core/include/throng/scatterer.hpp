#pragma once

#include <optional>

#include "throng/level.hpp"

namespace throng {

class NavMesh;
class World;
namespace detail {
class ScattererState;
}

/// Characters a square metre.
inline constexpr double kDefaultScatterDensity = 0.2;
inline constexpr double kMinScatterDensity = 1e-4;
inline constexpr double kMaxScatterDensity = 100;

/// The ground that a crowd may stand on. By default it is all that it can walk on.
struct ScatterDef {
    std::optional<Boundsd> area;     ///< their feet are inside it
    std::optional<Boundsd> keepOut;  ///< their feet are outside it
    /// They fill the least square about this point that has free ground for them at `density`, on any storey.
    /// If no square has, they stand closer together.
    std::optional<Vec3d> around;
    double density = kDefaultScatterDensity;
    std::optional<Vec3d> canReach;  ///< a way leads from each of them to this point
};

/// Level::scatter() for one crowd after another. It surveys the level once, so the level must outlive it and
/// a change of the level needs a reset().
class Scatterer {
public:
    static Result<Scatterer> create(const Level& level);
    /// For a world's level. place() then keeps to ground where its gravity volumes leave gravity down.
    static Result<Scatterer> create(const World& world);

    /// Those who are solid or avoid overlap no others who are or do, of any crowd so far, while there is
    /// room. Without room they all stand closer together, evenly. With an area, their feet are inside it.
    Status scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                   const std::optional<Boundsd>& area = {});
    /// As scatter(), but nobody overlaps. Returns how many found room; theirs are the first of `feet`. Where
    /// random spots leave too little room, they stand in rows. ScatterDef::canReach needs their `mesh`.
    Result<std::size_t> place(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                              const ScatterDef& def, const NavMesh* mesh = nullptr);
    /// As World::scatterUnderGravity(), but nobody overlaps, and it returns how many found room. It needs to
    /// have been made for a world, in which they must be spawned before any more are placed.
    Result<std::size_t> placeUnderGravity(const CharacterDef& character, std::uint64_t seed, Vec3 direction,
                                          const Boundsd& area, Strided<Vec3d> feet) const;
    /// Tells it of a crowd that is placed by hand.
    Status occupy(const CharacterDef& character, Strided<const Vec3d> feet);
    /// Forgets every crowd. It keeps its survey if the level has not changed.
    void reset();

private:
    explicit Scatterer(detail::Owned<detail::ScattererState> state) : state_(std::move(state)) {}

    detail::Owned<detail::ScattererState> state_;
};

}  // namespace throng
