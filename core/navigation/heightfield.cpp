#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

/// As movement allows, so that a step of exactly the step height passes.
constexpr float kStepSlack = 0.05F;
constexpr std::uint16_t kMiddlePixels = 0x0660;

using Edges = std::array<float, kSides>;

/// A bit for each side of a cell that some of the pixels lie on.
unsigned sidesOf(std::uint16_t pixels) {
    // Each side's pixels get 16 bits, whose top one is set if any is. The product gathers those.
    constexpr std::uint64_t kEdgePixels = 0xF000'000F'8888'1111, kTops = 0x8000'8000'8000'8000;
    const std::uint64_t onSides = pixels * std::uint64_t{0x0001'0001'0001'0001} & kEdgePixels;
    const std::uint64_t any = (((onSides & ~kTops) + ~kTops) | onSides) & kTops;
    return static_cast<unsigned>(any * std::uint64_t{0x0000'2000'4000'8001} >> 60);
}

/// By such bits: 0 for those sides, and infinite for the others. It spares a branch that nothing predicts.
constexpr std::array kLowering = [] {
    std::array<Edges, 1 << kSides> table = {};
    for (unsigned sides = 0; sides < table.size(); ++sides) {
        for (int side = 0; side < kSides; ++side) table[sides][side] = (sides >> side & 1) != 0 ? 0 : kNoWay;
    }
    return table;
}();

/// A walkable triangle's plane.
struct FloorPlane {
    [[nodiscard]] float at(Point cell) const { return z + edges[kRight] * cell.x + edges[kUp] * cell.y; }
    /// Within the triangle's own heights.
    [[nodiscard]] float clamped(float height) const { return std::min(std::max(height, low), high); }
    [[nodiscard]] Edges edgesAt(Point cell) const {
        const float center = at(cell);
        Edges heights;
        THRONG_ROLLED
        for (int side = 0; side < kSides; ++side) heights[side] = clamped(center + edges[side]);
        return heights;
    }

    Edges edges;  ///< the rise from a cell's centre to each side
    float z;      ///< at the centre of cell (0, 0). Others are counted from there in half cells
    float low, high;
    float lift;
    Cost cost;
    bool facesUp;
};

/// A walkable triangle's part of one cell. Cells that the same level triangles cover alike share a list of
/// them, and its spans are made once.
struct Fragment {
    float height;  ///< at the cell's centre
    std::int32_t plane;
    std::int32_t earlier;
    std::uint16_t covered;
};

/// Before erosion. A capsule bridges a crack that is narrower than a cell, unless it is narrow itself.
std::uint16_t freePixelsOf(const Span& span, const Settings& settings) {
    return span.cost == 0 ? 0 : settings.radius < settings.cell ? span.covered : kAllPixels;
}

Point inHalfCells(std::uint32_t x, std::uint32_t y) {
    return {static_cast<float>(static_cast<int>(2 * x)), static_cast<float>(static_cast<int>(2 * y))};
}

class FloorRaster {
public:
    FloorRaster(const BakeSource& source, Heightfield& field, Allocator& scratch)
        : settings_(source.settings),
          kernels_(simd::pixelKernels(source.level.context().target)),
          field_(field),
          planes_(scratch),
          fragments_(scratch),
          column_(scratch),
          lists_(static_cast<std::size_t>(field.side) * field.side, kNoSpan, scratch),
          cells_(lists_.size() + simd::kMaxWidth, scratch) {
        fragments_.reserve(3 * lists_.size());
    }

    void add(const Triangle& triangle) {
        simd::CoverQuery query = {.origin = origin_, .cell = settings_.cell};
        if (!findSides(triangle, query.sides)) return;
        for (int axis = 0; axis < 2; ++axis) {
            query.first[axis] = cellOf(triangle.low[axis] - settings_.growth, 0);
            query.last[axis] = cellOf(triangle.high[axis] + settings_.growth, -1);
        }
        const std::span cells(cells_.data(), kernels_.cover(query, cells_.data()));
        const FloorPlane plane = planeOf(triangle);
        const auto index = static_cast<std::int32_t>(planes_.size());
        planes_.push_back(plane);
        field_.hasOneCost = field_.hasOneCost && plane.cost == planes_[0].cost;

        auto added = static_cast<std::int32_t>(fragments_.size());
        fragments_.resize(fragments_.size() + cells.size());
        Fragment* const fragments = fragments_.data();
        const auto side = static_cast<std::uint32_t>(field_.side);
        const bool isLevel = plane.low == plane.high;
        Fragment last = {.covered = 0};
        for (const std::uint32_t cell : cells) {
            const std::uint32_t x = cell & 255, y = cell >> 8 & 255;
            const auto covered = static_cast<std::uint16_t>(cell >> 16);
            std::int32_t& list = lists_[y * side + x];
            if (!isLevel || list != last.earlier || covered != last.covered)
                last =
                    fragments[added++] = {plane.clamped(plane.at(inHalfCells(x, y))), index, list, covered};
            list = added - 1;
        }
        fragments_.resize(added);
        coveredCells_ += cells.size();
    }

    /// Each span is the highest fragment left, with those within a step below it.
    void makeSpans() {
        field_.starts.resize(lists_.size() + 1);
        field_.spans.resize(coveredCells_);
        field_.free.resize(coveredCells_);
        column_.resize(planes_.size());
        Span* const spans = field_.spans.data();
        std::uint16_t* const free = field_.free.data();
        const Settings settings = settings_;
        const auto side = static_cast<std::uint32_t>(field_.side);
        std::int32_t count = 0, storeys = 0, list = kNoSpan;
        for (std::uint32_t y = 0, cell = 0; y < side; ++y) {
            for (std::uint32_t x = 0; x < side; ++x, ++cell) {
                field_.starts[cell] = count;
                const bool isNew = std::exchange(list, lists_[cell]) != lists_[cell];
                if (isNew) storeys = makeColumn(list, inHalfCells(x, y), spans + count);
                for (const std::int32_t end = count + storeys; count < end; ++count) {
                    if (!isNew) spans[count] = spans[count - storeys];
                    free[count] = freePixelsOf(spans[count], settings);
                }
            }
        }
        field_.starts.back() = count;
        field_.spans.resize(count);
        field_.free.resize(count);
    }

private:
    [[nodiscard]] bool findSides(const Triangle& triangle, simd::HalfPlane* sides) const {
        const auto& [a, b, c] = triangle.corners;
        const float turn = cross(b - a, c - a).z;
        for (int i = 0; i < 3; ++i) {
            const Vec3 from = triangle.corners[i], to = triangle.corners[(i + 1) % 3];
            const Point inward = {from.y - to.y, to.x - from.x};
            if (inward.length() == 0) return false;
            const Point across = inward * ((turn < 0 ? -1.0F : 1.0F) / inward.length());
            sides[i] = {{across.x, across.y}, settings_.growth - dot(across, Point{from.x, from.y})};
        }
        return true;
    }

    [[nodiscard]] FloorPlane planeOf(const Triangle& triangle) const {
        const Vec3 corner = triangle.corners[0], normal = triangle.normal;
        const Point slope = Point{normal.x, normal.y} * (-1 / normal.z);
        const Point rise = slope * (settings_.cell / 2);
        // A capsule touches a slope uphill of its axis, which may stand on the cell's highest pixel.
        const float lift =
            settings_.radius * (1 / normal.z - 1) + 0.75F * (std::abs(rise.x) + std::abs(rise.y));
        return {{-rise.x, rise.x, -rise.y, rise.y},
                corner.z + dot(slope, Point{origin_ - corner.x, origin_ - corner.y}),
                triangle.low.z,
                triangle.high.z,
                lift,
                triangle.cost,
                triangle.facesUp};
    }

    /// Counted from the border. `least` is 0 for the first of a range and -1 for the last.
    [[nodiscard]] int cellOf(float at, int least) const {
        const float after = at * perCell_ + static_cast<float>(field_.border + 1);
        return static_cast<int>(std::clamp(after, static_cast<float>(least + 1),
                                           static_cast<float>(field_.side + least + 1))) -
               1;
    }

    /// Returns how many spans it wrote.
    std::int32_t makeColumn(std::int32_t list, Point cell, Span* spans) {
        // The later of two at one height goes on top.
        const Fragment** const first = column_.data();
        const Fragment** end = first;
        while (list != kNoSpan) {
            const Fragment& fragment = fragments_[list];
            const Fragment** place = end++;
            for (; place != first && place[-1]->height < fragment.height; --place) *place = place[-1];
            *place = &fragment;
            list = fragment.earlier;
        }
        std::int32_t count = 0;
        float ceiling = kNoWay;
        bool isUnderBack = false;
        for (const Fragment** next = first; next != end;) {
            Span& span = spans[count++];
            span.seemsInside = isUnderBack;
            next = merge(next, end, cell, span, isUnderBack);
            span.peak = std::max({span.z, span.edges[0], span.edges[1], span.edges[2], span.edges[3]});
            isUnderBack = isUnderBack && span.covered == kAllPixels;
            span.isRoofed = std::exchange(ceiling, span.z) - span.z < settings_.height;
        }
        return count;
    }

    /// Returns the first fragment that is not in the span.
    const Fragment** merge(const Fragment** next, const Fragment** end, Point cell, Span& span,
                           bool& endsFacingUp) const {
        const Fragment& top = **next;
        const FloorPlane& topPlane = planes_[top.plane];
        span.z = top.height;
        span.edges = topPlane.edgesAt(cell);
        span.lift = topPlane.lift;
        span.covered = top.covered;
        span.cost = topPlane.cost;
        endsFacingUp = topPlane.facesUp;
        float lowest = span.z;
        while (++next != end) {
            const Fragment& fragment = **next;
            const FloorPlane& plane = planes_[fragment.plane];
            // Planes that differ may meet within the cell, though they are apart at its centre.
            const float crease = std::abs(plane.edges[kRight] - topPlane.edges[kRight]) +
                                 std::abs(plane.edges[kUp] - topPlane.edges[kUp]);
            if (span.z - fragment.height > std::max(step_, crease) + kStepSlack) {
                if (lowest - fragment.height <= step_) span.covered |= fragment.covered;
                break;
            }
            endsFacingUp = plane.facesUp && (endsFacingUp || fragment.height < lowest);
            lowest = fragment.height;
            // Each side is as high as the highest fragment that reaches it.
            const Edges edges = plane.edgesAt(cell);
            const Edges &had = kLowering[sidesOf(span.covered) | (sidesOf(fragment.covered) ^ 15)],
                        &has = kLowering[sidesOf(fragment.covered)];
            THRONG_ROLLED
            for (int side = 0; side < kSides; ++side)
                span.edges[side] = std::max(span.edges[side] - had[side], edges[side] - has[side]);
            if ((span.covered & kMiddlePixels) == 0) span.cost = plane.cost;
            span.covered |= fragment.covered;
        }
        return next;
    }

    const Settings& settings_;
    const simd::PixelKernels& kernels_;
    Heightfield& field_;
    float perCell_ = 1 / settings_.cell, step_ = settings_.stepHeight;
    float origin_ = (0.5F - static_cast<float>(field_.border)) * settings_.cell;
    Array<FloorPlane> planes_;
    Array<Fragment> fragments_;
    Array<const Fragment*> column_;  ///< of one cell, downward
    Array<std::int32_t> lists_;      ///< by cell
    Array<std::uint32_t> cells_;
    std::size_t coveredCells_ = 0;  ///< summed over the triangles
};

void paintVolumes(Heightfield& field, const BakeSource& source, const TileShape& shape) {
    const Settings& settings = source.settings;
    const Rect tile = shape.key.rect(settings.tile);
    for (const CostVolume& volume : source.options.volumes) {
        const Boundsd box = shifted(volume.box, Vec3d{tile.minX, tile.minY, shape.baseZ} * -1);
        // The cells whose centres are inside, or all that a barrier touches, so that a thin one holds.
        const Cost cost = toCost(volume.cost);
        const double inset = cost == 0 ? 0.01 : 0.5;
        const auto cellAt = [&](double at) {
            return static_cast<int>(
                std::clamp<double>(std::floor(at), -field.border, kTileCells + field.border));
        };
        const int firstX = cellAt(box.min.x / settings.cell + inset),
                  endX = cellAt(box.max.x / settings.cell + 1 - inset);
        const int endY = cellAt(box.max.y / settings.cell + 1 - inset);
        for (int y = cellAt(box.min.y / settings.cell + inset); y < endY; ++y) {
            for (std::int32_t i = field.first(firstX, y); i < field.first(endX, y); ++i) {
                Span& span = field.spans[i];
                if (span.z < box.min.z - settings.stepHeight || span.z > box.max.z) continue;
                span.cost = cost;
                field.free[i] = freePixelsOf(span, settings);
                field.hasOneCost = false;
            }
        }
    }
}

/// Pairs the spans of each cell with those of the next toward `kSide`, from the top down.
template <Side kSide>
void linkCells(Heightfield& field, float step) {
    const Span* const spans = field.spans.data();
    SpanLinks* const next = field.next.data();
    const int side = field.side, stride = kSide == kRight ? 1 : side;
    const int rows = kSide == kRight ? side : side - 1, columns = kSide == kRight ? side - 1 : side;
    for (int y = 0; y < rows; ++y) {
        const std::int32_t* starts = &field.starts[static_cast<std::size_t>(y) * side];
        for (int x = 0; x < columns; ++x) {
            const std::int32_t hereEnd = starts[x + 1], thereEnd = starts[x + stride + 1];
            for (std::int32_t here = starts[x], there = starts[x + stride];
                 here < hereEnd && there < thereEnd;) {
                const float rise = spans[there].edges[kSide ^ 1] - spans[here].edges[kSide];
                if (std::abs(rise) > step) {
                    ++(rise > 0 ? there : here);
                    continue;
                }
                if (spans[here].cost != 0 && spans[there].cost != 0) {
                    next[here][kSide] = there;
                    next[there][kSide ^ 1] = here;
                }
                ++here;
                ++there;
            }
        }
    }
}

void linkSpans(Heightfield& field, const Settings& settings) {
    field.next.assign(field.spans.size(), {kNoSpan, kNoSpan, kNoSpan, kNoSpan});
    const auto markEdge = [&](int x, int y, Side side) {
        for (std::int32_t i = field.first(x, y); i < field.first(x + 1, y); ++i)
            field.next[i][side] = kUnknownSpan;
    };
    const int first = -field.border, last = kTileCells + field.border - 1;
    for (int along = first; along <= last; ++along) {
        markEdge(first, along, kLeft);
        markEdge(last, along, kRight);
        markEdge(along, first, kDown);
        markEdge(along, last, kUp);
    }
    // Two planes that meet are known to a pixel or so, which matters to a walker with next to no step.
    const float step = std::max(settings.stepHeight + kStepSlack, settings.pixel / 2);
    linkCells<kRight>(field, step);
    linkCells<kUp>(field, step);
}

}  // namespace

Heightfield::Heightfield(const BakeSource& source, const TileShape& shape,
                         std::span<const Triangle> triangles, Allocator& scratch)
    : border(source.settings.reach + 1),
      side(kTileCells + 2 * border),
      starts(scratch),
      spans(scratch),
      next(scratch),
      free(scratch) {
    const Settings& settings = source.settings;
    FloorRaster raster(source, *this, scratch);
    for (const Triangle& triangle : triangles) {
        // A face that is nearly upright has no height to speak of, however steep a floor may be.
        if (triangle.normal.z >= std::max(settings.walkableZ, 0.1F)) raster.add(triangle);
    }
    raster.makeSpans();
    paintVolumes(*this, source, shape);
    linkSpans(*this, settings);
    if (!settings.usesHostMesh) erodeObstacles(*this, source, triangles, scratch);
    erodeLedges(*this, settings, scratch);
}

}  // namespace throng::detail::nav
