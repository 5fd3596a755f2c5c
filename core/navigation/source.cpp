#include "core/navigation/source.hpp"

namespace throng::detail::nav {
namespace {

/// The triangles of one placement that touch a rectangle.
class PieceWalk {
public:
    PieceWalk(const BakeSource& source, const PlacedEntry& entry, const Rect& rect, TriangleVisitor& visitor)
        : entry_(entry),
          piece_(*entry.piece),
          rect_(rect),
          visitor_(visitor),
          zero_(entry.toWorld(piece_.grid.origin) - source.origin),
          cost_(source.options.costOf(entry.def.surface)) {
        const Boundsd column = {{rect.minX, rect.minY, entry.bounds.min.z - source.origin.z},
                                {rect.maxX, rect.maxY, entry.bounds.max.z - source.origin.z}};
        const Vec3d* rows = entry.rotation.rows;
        Boundsd inPiece = kEmptyBounds;
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3d at = (cornerOf(column, corner) - zero_) * piece_.grid.unitsPerCm;
            include(inPiece, rows[0] * at.x + rows[1] * at.y + rows[2] * at.z);
        }
        for (int axis = 0; axis < 3; ++axis) {
            constexpr double kMost = std::numeric_limits<std::int32_t>::max();
            low_[axis] = static_cast<std::int32_t>(std::clamp(inPiece.min[axis] - 3, -kMost, kMost));
            high_[axis] = static_cast<std::int32_t>(std::clamp(inPiece.max[axis] + 3, -kMost, kMost));
        }
    }

    [[nodiscard]] bool descend(const simd::TreeNode& node) const {
        std::int32_t touches[simd::kTreeFanout];
        for (int slot = 0; slot < simd::kTreeFanout; ++slot) {
            touches[slot] = node.min[0][slot] <= node.max[0][slot] ? 1 : 0;
            for (int axis = 0; axis < 3; ++axis)
                touches[slot] &= (node.min[axis][slot] <= high_[axis] ? 1 : 0) &
                                 (node.max[axis][slot] >= low_[axis] ? 1 : 0);
        }
        for (int slot = 0; slot < simd::kTreeFanout; ++slot) {
            const std::int32_t child = node.child[slot];
            if (touches[slot] != 0 && !(child < 0 ? descend(piece_.nodes[~child]) : show(child)))
                return false;
        }
        return true;
    }

private:
    [[nodiscard]] bool show(std::int32_t entry) const {
        const simd::PackedTriangle& packed = piece_.triangles[entry >> simd::kTriangleFlagBits];
        LevelTriangle triangle;
        Boundsd bounds = kEmptyBounds;
        for (int i = 0; i < 3; ++i) {
            const std::int32_t* vertex = packed.vertices[i];
            triangle.corners[i] =
                zero_ + entry_.rotation * (toDouble({vertex[0], vertex[1], vertex[2]}) * cmPerUnit_);
            include(bounds, triangle.corners[i]);
        }
        if (!rect_.touches(Rect::of(bounds))) return true;
        const Vec3d normal = entry_.rotation * Vec3d{packed.normal[0], packed.normal[1], packed.normal[2]};
        triangle.normal = normal.z < 0 ? normal * -1 : normal;
        triangle.facesUp = (normal.z < 0) == ((entry & simd::kFrontIsBehind) != 0);
        triangle.cost = cost_;
        return visitor_.visit(triangle);
    }

    const PlacedEntry& entry_;
    const BakedPiece& piece_;
    const Rect& rect_;
    TriangleVisitor& visitor_;
    Vec3d zero_;
    Cost cost_;
    double cmPerUnit_ = 1 / piece_.grid.unitsPerCm;
    std::int32_t low_[3], high_[3];  ///< of the rectangle's column, in the piece's units
};

struct FirstTriangle final : TriangleVisitor {
    bool visit(const LevelTriangle& /*triangle*/) override { return false; }
};

struct Gatherer final : TriangleVisitor {
    Gatherer(Vec3d tileCorner, Allocator& scratch) : corner(tileCorner), triangles(scratch) {
        constexpr std::size_t kUsualTriangles = 2048;
        triangles.reserve(kUsualTriangles);
    }

    bool visit(const LevelTriangle& found) override {
        if (triangles.empty()) corner.z = std::floor(found.corners[0].z);
        Triangle& triangle = triangles.emplace_back();
        for (int i = 0; i < 3; ++i) triangle.corners[i] = narrowed(found.corners[i] - corner);
        const auto& [a, b, c] = triangle.corners;
        for (int axis = 0; axis < 3; ++axis) {
            triangle.low[axis] = std::min({a[axis], b[axis], c[axis]});
            triangle.high[axis] = std::max({a[axis], b[axis], c[axis]});
        }
        triangle.normal = narrowed(found.normal);
        triangle.facesUp = found.facesUp;
        triangle.cost = found.cost;
        return true;
    }

    Vec3d corner;
    Array<Triangle> triangles;
};

}  // namespace

bool BakeSource::forEachTriangle(const Rect& rect, Allocator& scratch, TriangleVisitor& visitor) const {
    Array<std::int32_t> placements(scratch);
    level.tree().forEachOver(
        {{rect.minX + origin.x, rect.minY + origin.y, 0}, {rect.maxX + origin.x, rect.maxY + origin.y, 0}},
        [&](std::int32_t index) { placements.push_back(index); });
    // The tree's order depends on the level's past.
    std::ranges::sort(placements);
    return std::ranges::all_of(placements, [&](std::int32_t index) {
        const PlacedEntry& entry = level.entries()[index];
        const bool counts =
            settings.usesHostMesh ? entry.def.layers == 0 : (entry.def.layers & settings.layers) != 0;
        const auto mover =
            std::ranges::lower_bound(moving, static_cast<std::uint32_t>(index), {}, MovingPiece::indexOf);
        if (!counts || (mover != moving.end() && mover->placement == level.handles().at(index))) return true;
        return PieceWalk(*this, entry, rect, visitor).descend(entry.piece->nodes[0]);
    });
}

bool BakeSource::hasTriangles(const Rect& rect, Allocator& scratch) const {
    FirstTriangle first;
    return !forEachTriangle(rect, scratch, first);
}

Array<Triangle> BakeSource::gather(TileShape& shape, Allocator& scratch) const {
    const Rect rect = shape.key.rect(settings.tile);
    Gatherer gatherer({rect.minX, rect.minY, 0}, scratch);
    forEachTriangle(rect.grown(settings.margin), scratch, gatherer);
    shape.baseZ = gatherer.corner.z;
    return std::move(gatherer.triangles);
}

}  // namespace throng::detail::nav
