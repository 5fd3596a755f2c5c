// Makes a mesh, or the next version of one, a counted number of tiles at a time.
#pragma once

#include <optional>

#include "core/navigation/source.hpp"
#include "core/navigation/tiled_mesh.hpp"

namespace throng::detail::nav {

/// Its calls may throw std::bad_alloc, after which they can be made again.
class Builder {
public:
    explicit Builder(const Context& context)
        : context_(context), slots_(context.allocator), tiles_(context.allocator) {}

    /// Lists the tiles of the level as it is now. Those that no `stale` rectangle affects are taken from
    /// `old`, which may be null if they all are affected. What has been baked since is kept, unless it is
    /// `spoiled`. Returns how many tiles the spoiled rectangles affect.
    Result<std::size_t> survey(const BakeSource& source, const TiledMesh* old, std::span<const Rect> stale,
                               std::span<const Rect> spoiled);
    /// Lists those of a mesh that was behind the level: `kept` are its shapes that `stale` affects.
    Status surveyBehind(const BakeSource& source, std::span<const Rect> stale,
                        std::span<const ShapePtr> kept);
    /// How many tiles the last survey found to be stale.
    [[nodiscard]] std::size_t staleCount() const { return staleCount_; }

    /// Bakes up to this many more shapes.
    void bakeShapes(const BakeSource& source, std::size_t count);
    /// Bakes any shapes that are left, and returns how many tiles need connecting, done or not.
    std::size_t planTiles(const BakeSource& source, const TiledMesh* old);
    /// Goes on until this many are done.
    void connectTiles(std::size_t done);
    /// Does all that is left, and empties the builder.
    std::shared_ptr<TiledMesh> finish(const BakeSource& source, const TiledMesh* old);

    /// Refuses the first of the shapes baked so far that was left empty for having too many polygons.
    [[nodiscard]] Status checkDetail(const BakeSource& source) const;
    void clear();

private:
    struct Slot {
        TileKey key;
        ShapePtr shape;  ///< null until it is baked
    };
    class Surveyor;

    Context context_;
    Array<Slot> slots_;
    std::size_t staleCount_ = 0;
    std::optional<Plan> plan_;
    Array<TilePtr> tiles_;  ///< beside the plan's
    std::size_t toConnect_ = 0, connected_ = 0;
};

/// Whether a change in any of the rectangles can change a tile.
bool affects(std::span<const Rect> changes, const TileKey& key, const Settings& settings);

/// A whole mesh at once, or the version of `old` in which `stale` is brought up to date. It refuses a tile
/// that is too detailed.
Result<std::shared_ptr<TiledMesh>> bakeMesh(const Context& context, const BakeSource& source,
                                            const TiledMesh* old = nullptr,
                                            std::span<const Rect> stale = {&kEverywhere, 1});

/// Says why the mesh is of no use, if it is empty.
Status checkHasFloor(const TiledMesh& mesh);

}  // namespace throng::detail::nav
