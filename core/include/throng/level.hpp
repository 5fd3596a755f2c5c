// The geometry that characters collide with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "throng/cast.hpp"
#include "throng/character.hpp"
#include "throng/mesh.hpp"
#include "throng/owned.hpp"
#include "throng/runtime.hpp"

namespace throng {

namespace detail {
struct BakedPiece;
class LevelState;
struct PieceAccess;
struct CrowdState;
}  // namespace detail

/// No coordinate of a level or a character may lie further from zero, in centimetres: 10,000 km.
inline constexpr double kMaxCoordinate = 1e9;
/// The widest single piece, in centimetres: 600 km. Up to 40 km, vertices are kept to 0.001 cm.
inline constexpr double kMaxPieceSize = 6e7;
inline constexpr std::size_t kMaxPieceTriangles = std::size_t{1} << 24;
inline constexpr std::size_t kMaxPlacements = 4'000'000;

/// Triangles baked for collision with capsules of any size. A piece never changes; copies share it, and
/// any number of levels may place it any number of times. Bake on any thread.
class Piece {
public:
    /// Triangles of zero area are dropped; a shape that has no others is refused.
    static Result<Piece> bake(const TrianglesDef& def, Allocator* allocator = nullptr);
    static Result<Piece> bake(const BoxDef& def, Allocator* allocator = nullptr);
    static Result<Piece> bake(const HeightfieldDef& def, Allocator* allocator = nullptr);

    [[nodiscard]] Boundsd bounds() const;
    /// The caller's triangles that have an area.
    [[nodiscard]] std::size_t triangleCount() const;
    [[nodiscard]] std::size_t memoryBytes() const;

private:
    friend class Level;
    friend struct detail::PieceAccess;
    explicit Piece(std::shared_ptr<const detail::BakedPiece> baked) : baked_(std::move(baked)) {}

    std::shared_ptr<const detail::BakedPiece> baked_;
};

struct PlacementDef {
    Transform transform;
    std::uint32_t surface = 0;  ///< the host's own label
    std::uint32_t layers = 1;   ///< see CharacterDef::collisionLayers
};

/// A list of placed pieces. Const calls may run on several threads at once.
class Level {
public:
    static Result<Level> create(const Runtime& runtime = {});

    Result<Placement> add(const Piece& piece, const PlacementDef& def = {});
    Status remove(Placement placement);
    /// Puts a piece where it is to be at the end of a world's next step, in which it carries those who stand
    /// on it and pushes those in its way. Queries see it there at once.
    Status move(Placement placement, const Transform& transform);
    /// Puts it there without carrying or pushing anyone.
    Status teleport(Placement placement, const Transform& transform);

    [[nodiscard]] bool contains(Placement placement) const;
    [[nodiscard]] Result<PlacementDef> placementOf(Placement placement) const;

    [[nodiscard]] bool empty() const;
    /// Encloses every placement; all zero for an empty level.
    [[nodiscard]] Boundsd bounds() const;
    /// Counts a piece once for each placement.
    [[nodiscard]] std::size_t triangleCount() const;

    /// Fills `feet` with spots spread evenly by area over upward-facing ground that this character can
    /// walk on and has room to stand on. Refuses a level that has none. Solid characters do not overlap
    /// each other while there is room.
    Status scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet) const;

    /// Finds the first triangle that each cast meets, from either side.
    Status cast(Strided<const Cast> casts, Strided<CastHit> hits) const;

private:
    friend class Scatterer;
    friend class NavMesh;
    friend class World;
    friend struct detail::CrowdState;
    explicit Level(detail::Owned<detail::LevelState> state) : state_(std::move(state)) {}

    detail::Owned<detail::LevelState> state_;
};

}  // namespace throng
