#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

/// As movement allows, so that a step of exactly the step height passes.
constexpr float kStepSlack = 0.05F;
constexpr std::uint16_t kEdgePixels[kSides] = {0x1111, 0x8888, 0x000F, 0xF000};
constexpr std::uint16_t kMiddlePixels = 0x0660;

/// A walkable triangle's plane.
struct FloorPlane {
    float slopeX, slopeY, low, high;
    Cost cost;
    bool facesUp;
};

/// A walkable triangle's part of one cell.
struct Fragment {
    float z;       ///< of its plane at the cell's centre
    float height;  ///< that, within the triangle's own heights
    std::int32_t plane;
    std::int32_t below;
    std::uint16_t covered;
};

/// A range of X.
struct Stretch {
    /// Keeps where x / perAcross + depth is not negative.
    void keepInside(float perAcross, float depth) {
        if (perAcross > 0) low = std::max(low, -depth * perAcross);
        if (perAcross < 0) high = std::min(high, -depth * perAcross);
    }

    float low, high;
};

class FloorRaster {
public:
    FloorRaster(const BakeSource& source, Heightfield& field, Allocator& scratch)
        : settings_(source.settings),
          kernels_(simd::pixelKernels(source.level.context().target)),
          field_(field),
          planes_(scratch),
          fragments_(scratch),
          tops_(static_cast<std::size_t>(field.side) * field.side, kNoSpan, scratch) {
        fragments_.reserve(3 * tops_.size());
    }

    void add(const Triangle& triangle) {
        simd::HalfPlane sides[3];
        if (!findSides(triangle, sides)) return;
        const FloorPlane plane = {-triangle.normal.x / triangle.normal.z,
                                  -triangle.normal.y / triangle.normal.z,
                                  triangle.low.z,
                                  triangle.high.z,
                                  triangle.cost,
                                  triangle.facesUp};
        const auto index = static_cast<std::int32_t>(planes_.size());
        planes_.push_back(plane);
        float halfSpans[3], perAcross[3];
        for (int i = 0; i < 3; ++i) {
            halfSpans[i] =
                1.5F * settings_.pixel * (std::abs(sides[i].across[0]) + std::abs(sides[i].across[1]));
            perAcross[i] = std::abs(sides[i].across[0]) < 1e-9F ? 1e9F : 1 / sides[i].across[0];
        }
        const Vec3 corner = triangle.corners[0];
        const int firstX = cellOf(triangle.low.x - settings_.growth, 0);
        const int lastX = cellOf(triangle.high.x + settings_.growth, -1);
        const int lastY = cellOf(triangle.high.y + settings_.growth, -1);
        for (int y = cellOf(triangle.low.y - settings_.growth, 0); y <= lastY; ++y) {
            const float centerY = centerOf(y);
            // The cells that it touches, and those that it fills.
            Stretch touched = {centerOf(firstX), centerOf(lastX)}, filled = touched;
            for (int i = 0; i < 3; ++i) {
                const float depth = centerY * sides[i].across[1] + sides[i].offset;
                touched.keepInside(perAcross[i], depth + halfSpans[i] + kSlop);
                filled.keepInside(perAcross[i], depth - halfSpans[i] - kSlop);
            }
            if (touched.low > touched.high) continue;
            const float rowZ = corner.z + plane.slopeY * (centerY - corner.y);
            const int end = std::min(cellOf(touched.high, -1), lastX);
            for (int x = cellOf(touched.low, 0); x <= end; ++x) {
                const float centerX = centerOf(x);
                const std::uint32_t covered = centerX >= filled.low && centerX <= filled.high
                                                  ? kAllPixels
                                                  : kernels_.inside(sides, centerX, centerY, settings_.pixel);
                if (covered == 0) continue;
                const float z = rowZ + plane.slopeX * (centerX - corner.x);
                insert(tops_[y * field_.side + x], {z, std::min(std::max(z, plane.low), plane.high), index,
                                                    kNoSpan, static_cast<std::uint16_t>(covered)});
            }
        }
    }

    /// Each span is the highest fragment left, with those within a step below it.
    void makeSpans() {
        field_.starts.resize(tops_.size() + 1);
        field_.spans.resize(fragments_.size());
        std::int32_t count = 0;
        for (std::size_t cell = 0; cell < tops_.size(); ++cell) {
            field_.starts[cell] = count;
            float ceiling = kNoWay;
            bool isUnderBack = false;
            for (std::int32_t next = tops_[cell]; next != kNoSpan;) {
                Span& span = field_.spans[count++];
                span.seemsInside = isUnderBack;
                next = merge(next, span, isUnderBack);
                isUnderBack = isUnderBack && span.covered == kAllPixels;
                span.isRoofed = std::exchange(ceiling, span.z) - span.z < settings_.height;
            }
        }
        field_.starts.back() = count;
        field_.spans.resize(count);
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

    /// Counted from the border. `least` is 0 for the first of a range and -1 for the last.
    [[nodiscard]] int cellOf(float at, int least) const {
        const float after = at * perCell_ + static_cast<float>(field_.border + 1);
        return static_cast<int>(std::clamp(after, static_cast<float>(least + 1),
                                           static_cast<float>(field_.side + least + 1))) -
               1;
    }
    [[nodiscard]] float centerOf(int cell) const {
        return (static_cast<float>(cell - field_.border) + 0.5F) * settings_.cell;
    }
    [[nodiscard]] float heightOf(const Fragment& fragment, float offset) const {
        const FloorPlane& plane = planes_[fragment.plane];
        return std::min(std::max(fragment.z + offset, plane.low), plane.high);
    }

    /// The later of two at one height goes on top.
    void insert(std::int32_t& top, Fragment fragment) {
        fragments_.push_back(fragment);
        std::int32_t* place = &top;
        while (*place != kNoSpan && fragments_[*place].height > fragment.height)
            place = &fragments_[*place].below;
        fragments_.back().below = std::exchange(*place, static_cast<std::int32_t>(fragments_.size() - 1));
    }

    void findEdges(const Fragment& fragment, float* edges) const {
        const FloorPlane& plane = planes_[fragment.plane];
        const float x = plane.slopeX * settings_.cell / 2, y = plane.slopeY * settings_.cell / 2;
        edges[kLeft] = heightOf(fragment, -x);
        edges[kRight] = heightOf(fragment, x);
        edges[kDown] = heightOf(fragment, -y);
        edges[kUp] = heightOf(fragment, y);
    }

    /// Returns the first fragment that is not in the span.
    std::int32_t merge(std::int32_t next, Span& span, bool& endsFacingUp) const {
        const Fragment& top = fragments_[next];
        const FloorPlane& topPlane = planes_[top.plane];
        span = {.z = top.height,
                .next = {kNoSpan, kNoSpan, kNoSpan, kNoSpan},
                .covered = top.covered,
                .free = kAllPixels,
                .cost = topPlane.cost,
                .seemsInside = span.seemsInside};
        endsFacingUp = topPlane.facesUp;
        findEdges(top, span.edges);
        float lowest = span.z;
        for (next = top.below; next != kNoSpan; next = fragments_[next].below) {
            const Fragment& fragment = fragments_[next];
            const FloorPlane& plane = planes_[fragment.plane];
            // Planes that differ may meet within the cell, though they are apart at its centre.
            const float crease =
                (std::abs(plane.slopeX - topPlane.slopeX) + std::abs(plane.slopeY - topPlane.slopeY)) *
                settings_.cell / 2;
            if (span.z - fragment.height > std::max(settings_.stepHeight, crease) + kStepSlack) {
                if (lowest - fragment.height <= settings_.stepHeight) span.covered |= fragment.covered;
                break;
            }
            endsFacingUp = plane.facesUp && (endsFacingUp || fragment.height < lowest);
            lowest = fragment.height;
            float edges[kSides];
            findEdges(fragment, edges);
            for (int side = 0; side < kSides; ++side) {
                if ((fragment.covered & kEdgePixels[side]) == 0) continue;
                const bool isSet = (span.covered & kEdgePixels[side]) != 0;
                span.edges[side] = isSet ? std::max(span.edges[side], edges[side]) : edges[side];
            }
            if ((span.covered & kMiddlePixels) == 0) span.cost = plane.cost;
            span.covered |= fragment.covered;
        }
        return next;
    }

    const Settings& settings_;
    const simd::PixelKernels& kernels_;
    Heightfield& field_;
    float perCell_ = 1 / settings_.cell;
    Array<FloorPlane> planes_;
    Array<Fragment> fragments_;
    Array<std::int32_t> tops_;  ///< by cell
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
                if (span.z >= box.min.z - settings.stepHeight && span.z <= box.max.z) span.cost = cost;
            }
        }
    }
}

/// Pairs the spans of two cells from the top down.
void linkCells(Heightfield& field, int cell, int beyond, Side side, float step) {
    std::int32_t here = field.starts[cell], there = field.starts[beyond];
    while (here < field.starts[cell + 1] && there < field.starts[beyond + 1]) {
        Span& from = field.spans[here];
        Span& to = field.spans[there];
        const float rise = to.edges[side ^ 1] - from.edges[side];
        if (std::abs(rise) > step) {
            ++(rise > 0 ? there : here);
            continue;
        }
        if (from.cost != 0 && to.cost != 0) {
            from.next[side] = there;
            to.next[side ^ 1] = here;
        }
        ++here;
        ++there;
    }
}

}  // namespace

Heightfield::Heightfield(const BakeSource& source, const TileShape& shape,
                         std::span<const Triangle> triangles, Allocator& scratch)
    : border(source.settings.reach + 1), side(kTileCells + 2 * border), starts(scratch), spans(scratch) {
    const Settings& settings = source.settings;
    FloorRaster raster(source, *this, scratch);
    for (const Triangle& triangle : triangles) {
        // A face that is nearly upright has no height to speak of, however steep a floor may be.
        if (triangle.normal.z >= std::max(settings.walkableZ, 0.1F)) raster.add(triangle);
    }
    raster.makeSpans();
    paintVolumes(*this, source, shape);

    // Two planes that meet are known to a pixel or so, which matters to a walker with next to no step.
    const float step = std::max(settings.stepHeight + kStepSlack, settings.pixel / 2);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const int cell = y * side + x;
            if (x + 1 < side) linkCells(*this, cell, cell + 1, kRight, step);
            if (y + 1 < side) linkCells(*this, cell, cell + side, kUp, step);
        }
    }
    for (Span& span : spans) {
        // A capsule bridges a crack that is narrower than a cell, unless it is narrow itself.
        if (settings.radius < settings.cell) span.free = span.covered;
        if (span.cost == 0) span.free = 0;
    }
    if (!settings.usesHostMesh) erodeObstacles(*this, source, triangles, scratch);
    erodeLedges(*this, settings, scratch);
}

}  // namespace throng::detail::nav
