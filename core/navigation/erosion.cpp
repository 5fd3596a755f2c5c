// Keeps the mesh a radius away from obstacles. Distances are to the triangles themselves, so a door has its
// true width whatever the cells.
#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

/// Raises each height to the greatest within `reach` spans, toward `side` or away. NaN stops that.
void spreadHeights(const Heightfield& field, Side side, int reach, const Array<float>& from,
                   Array<float>& to) {
    std::ranges::copy(from, to.begin());
    const auto spread = [&](float height, std::int32_t span, int toward) {
        for (int left = reach; left > 0 && span >= 0 && from[span] < height; --left) {
            to[span] = std::max(to[span], height);
            span = field.next[span][toward];
        }
    };
    const auto count = static_cast<std::int32_t>(from.size());
    for (std::int32_t span = 0; span < count; ++span) {
        const std::int32_t beyond = field.next[span][side];
        if (beyond < 0 || from[span] == from[beyond]) continue;
        from[span] > from[beyond] ? spread(from[span], beyond, side) : spread(from[beyond], span, side ^ 1);
    }
}

/// For each span, the highest floor that is joined to it within the erosion's reach. What is lower than that
/// is a stair or a slope, and no obstacle. A floor with no room to stand is no stair, and gets NaN.
Array<float> findRises(const Heightfield& field, int reach, Allocator& scratch) {
    Array<float> rises(field.spans.size(), scratch), alongX(field.spans.size(), scratch);
    std::ranges::transform(field.spans, rises.begin(), [](const Span& span) {
        return span.isRoofed ? std::numeric_limits<float>::quiet_NaN() : span.peak;
    });
    spreadHeights(field, kRight, reach, rises, alongX);
    spreadHeights(field, kUp, reach, alongX, rises);
    return rises;
}

simd::Outline::Side sideBetween(Point from, Point to) {
    const Point along = to - from;
    return {{from.x, from.y}, {along.x, along.y}, 1 / std::max(dot(along, along), 1e-12F)};
}

/// Triangles that follow each other and lie close together, as those of a post or a spike do.
struct Cluster {
    std::span<const Triangle> triangles;
    Vec3 low, high;
};

class ObstacleEraser {
public:
    ObstacleEraser(Heightfield& field, const BakeSource& source, Allocator& scratch)
        : field_(field),
          settings_(source.settings),
          kernels_(simd::pixelKernels(source.level.context().target)),
          size_(field.spans.size() + simd::kMaxWidth),
          columns_(5 * size_, scratch),
          found_(size_, scratch),
          nearby_(size_, scratch) {
        const Array<float> rises = findRises(field, settings_.reach, scratch);
        const float leastZ = std::max(settings_.walkableZ, 0.1F);
        const float steepestRise = settings_.stepHeight + (settings_.erosion + settings_.cell / 2) *
                                                              std::sqrt(1 - leastZ * leastZ) / leastZ;
        const float kerb = settings_.kerb, step = settings_.stepHeight + 0.05F;
        const float height = settings_.height + kFloorGap + 0.25F, cell = settings_.cell;
        for (int y = 0; y < kTileCells; ++y) {
            for (int x = 0; x < kTileCells; ++x) {
                for (std::int32_t i = field.first(x, y), end = field.first(x + 1, y); i < end; ++i) {
                    const Span& span = field.spans[i];
                    // Treads too narrow for a capsule to rest on are no stairs.
                    const float rise = std::min(span.isRoofed ? span.peak : rises[i], span.z + steepestRise);
                    const float bottom = std::max(rise + kerb, span.z + step);
                    const bool isBuried = span.isRoofed && field.spans[i - 1].covered == kAllPixels &&
                                          field.spans[i - 1].z > bottom;
                    if (isBuried) field.free[i] = 0;
                    tops_[i] = field.free[i] == 0 ? -kNoWay : span.z + span.lift + height;
                    bottoms_[kRiser][i] = rise + kerb;
                    bottoms_[kFloor][i] = bottom;
                    x_[i] = (static_cast<float>(x) + 0.5F) * cell;
                    y_[i] = (static_cast<float>(y) + 0.5F) * cell;
                }
            }
            // The kernel reads a vector past the end of a row.
            for (std::size_t column = 0; column < 5; ++column)
                std::fill_n(&columns_[column * size_ + field.first(kTileCells, y)], simd::kMaxWidth, 0.0F);
        }
    }

    void erase(const Triangle& triangle) {
        const Vec3 normal = triangle.normal;
        simd::SlabQuery query = slabsNear(triangle.low, triangle.high, bottomsFor(triangle));
        std::copy_n(std::array{normal.x, normal.y, normal.z}.begin(), 3, query.normal);
        query.offset = dot(normal, triangle.corners[0]);
        query.reach = Point{normal.x, normal.y}.length() * settings_.erosion +
                      (std::abs(normal.x) + std::abs(normal.y)) * 1.5F * settings_.pixel + kSlop;
        clear(triangle, std::span(found_).first(kernels_.findSlabs(query, found_.data())));
    }

    /// One search serves them all, and a span leaves it once it has lost every pixel that is near them.
    void erase(const Cluster& cluster) {
        const auto& [triangles, low, high] = cluster;
        std::span spans(found_.data(),
                        kernels_.findSlabs(slabsNear(low, high, bottoms_[kRiser]), found_.data()));
        const bool liesAlongX = high.x - low.x > high.y - low.y;
        const Point inset = liesAlongX ? Point{0, (high.y - low.y) / 2} : Point{(high.x - low.x) / 2, 0};
        const simd::Outline axis = {{sideBetween(Point{low.x, low.y} + inset, Point{high.x, high.y} - inset)},
                                    1};
        const float radius = settings_.erosion + inset.x + inset.y + kSlop;
        for (const std::int32_t i : spans)
            nearby_[i] =
                static_cast<std::uint16_t>(kernels_.within(axis, x_[i], y_[i], settings_.pixel, radius));
        for (const Triangle& triangle : triangles) {
            std::size_t kept = 0;
            for (const std::int32_t i : spans) {
                spans[kept] = i;
                kept += (field_.free[i] & nearby_[i]) != 0 ? 1 : 0;
            }
            if (kept == 0) return;
            spans = spans.first(kept);
            clear(triangle, spans);
        }
    }

private:
    /// A capsule steps onto a floor, and over anything else only if a floor lies beyond.
    enum Kind : std::uint8_t { kRiser, kFloor };

    [[nodiscard]] const float* bottomsFor(const Triangle& triangle) const {
        return bottoms_[triangle.normal.z >= settings_.walkableZ ? kFloor : kRiser];
    }

    /// The first cell of the tile whose centre is not before this.
    [[nodiscard]] int cellFrom(float at) const {
        return static_cast<int>(std::clamp(at * perCell_ + 0.5F, 0.0F, float{kTileCells}));
    }

    /// It has no plane, and so finds all that are near the box.
    [[nodiscard]] simd::SlabQuery slabsNear(Vec3 low, Vec3 high, const float* bottoms) const {
        const float reach = settings_.erosion + 1.5F * settings_.pixel + kSlop;
        const int firstX = cellFrom(low.x - reach), firstY = cellFrom(low.y - reach);
        return {.x = x_,
                .y = y_,
                .bottom = bottoms,
                .top = tops_,
                .starts = &field_.starts[(firstY + field_.border) * field_.side + firstX + field_.border],
                .columns = cellFrom(high.x + reach) - firstX,
                .rows = cellFrom(high.y + reach) - firstY,
                .stride = field_.side,
                .low = low.z,
                .high = high.z};
    }

    void clear(const Triangle& triangle, std::span<const std::int32_t> spans) {
        if (spans.empty()) return;
        const Slicer slicer(triangle);
        const float* bottoms = bottomsFor(triangle);
        float cutBottom = kNoWay, cutTop = kNoWay;
        simd::Outline outline;
        for (const std::int32_t i : spans) {
            if (bottoms[i] >= triangle.high.z || tops_[i] <= triangle.low.z) continue;
            const float bottom = std::max(bottoms[i], triangle.low.z),
                        top = std::min(tops_[i], triangle.high.z);
            if (bottom != cutBottom || top != cutTop) outline = slicer.between(bottom, top);
            cutBottom = bottom;
            cutTop = top;
            std::uint16_t& free = field_.free[i];
            free &= static_cast<std::uint16_t>(
                ~kernels_.within(outline, x_[i], y_[i], settings_.pixel, settings_.erosion));
            tops_[i] = free == 0 ? -kNoWay : tops_[i];
        }
    }

    Heightfield& field_;
    const Settings& settings_;
    const simd::PixelKernels& kernels_;
    float perCell_ = 1 / settings_.cell;
    std::size_t size_;
    Array<float> columns_;
    Array<std::int32_t> found_;
    Array<std::uint16_t> nearby_;  ///< by span: the pixels that a cluster may reach

    // By span: the slab of space that a capsule over it needs. Those with no pixel left have no top.
    float* x_ = columns_.data();
    float* y_ = x_ + size_;
    float* bottoms_[2] = {x_ + 2 * size_, x_ + 3 * size_};  ///< by Kind
    float* tops_ = x_ + 4 * size_;
};

/// The longest that starts with the first triangle. It has at least that one.
Cluster clusterAt(std::span<const Triangle> triangles, const Settings& settings) {
    Cluster cluster = {triangles.first(1), triangles[0].low, triangles[0].high};
    for (const Triangle& triangle : triangles.subspan(1)) {
        Cluster grown = {triangles.first(cluster.triangles.size() + 1)};
        for (int axis = 0; axis < 3; ++axis) {
            grown.low[axis] = std::min(cluster.low[axis], triangle.low[axis]);
            grown.high[axis] = std::max(cluster.high[axis], triangle.high[axis]);
        }
        const Vec3 size = grown.high - grown.low;
        if (std::min(size.x, size.y) > settings.cell || std::max(size.x, size.y) > 3 * settings.cell) break;
        cluster = grown;
    }
    return cluster;
}

}  // namespace

Slicer::Slicer(const Triangle& triangle)
    : low_(triangle.corners[0]), middle_(triangle.corners[1]), high_(triangle.corners[2]) {
    if (middle_.z < low_.z) std::swap(low_, middle_);
    if (high_.z < middle_.z) std::swap(middle_, high_);
    if (middle_.z < low_.z) std::swap(low_, middle_);
    if (triangle.normal.z < 1e-4F) along_ = {triangle.normal.y, -triangle.normal.x};
}

simd::Outline Slicer::between(float bottom, float top) const {
    simd::Outline outline;
    outline.count = 0;
    if (bottom > high_.z || top < low_.z || bottom > top) return outline;
    const auto flat = [](Vec3 corner) { return Point{corner.x, corner.y}; };
    const auto onEdge = [&](Vec3 from, Vec3 to, float z) {
        return flat(from) + flat(to - from) * ((z - from.z) / (to.z - from.z));
    };
    const auto onShortEdges = [&](float z) {
        return z == middle_.z  ? flat(middle_)
               : z < middle_.z ? onEdge(low_, middle_, z)
                               : onEdge(middle_, high_, z);
    };
    // Up the two short edges, and down the long one.
    std::array<Point, simd::Outline::kMaxSides> corners;
    std::size_t count = 0;
    const bool cutsBottom = bottom > low_.z, cutsTop = top < high_.z;
    corners[count++] = cutsBottom ? onEdge(low_, high_, bottom) : flat(low_);
    if (cutsBottom) corners[count++] = onShortEdges(bottom);
    if ((!cutsBottom || bottom < middle_.z) && (!cutsTop || top > middle_.z))
        corners[count++] = flat(middle_);
    if (cutsTop) corners[count++] = onShortEdges(top);
    corners[count++] = cutsTop ? onEdge(low_, high_, top) : flat(high_);

    if (along_.x == 0 && along_.y == 0) {
        for (std::size_t i = 0; i < count; ++i) {
            const Point from = corners[i], to = corners[i + 1 == count ? 0 : i + 1];
            if (from.x != to.x || from.y != to.y) outline.sides[outline.count++] = sideBetween(from, to);
        }
        if (outline.count > 0) return outline;
    }
    float least = 0, most = 0;
    for (std::size_t i = 1; i < count; ++i) {
        least = std::min(least, dot(corners[i] - corners[0], along_));
        most = std::max(most, dot(corners[i] - corners[0], along_));
    }
    outline.sides[outline.count++] = sideBetween(corners[0] + along_ * least, corners[0] + along_ * most);
    return outline;
}

void erodeObstacles(Heightfield& field, const BakeSource& source, std::span<const Triangle> triangles,
                    Allocator& scratch) {
    constexpr std::size_t kLeastCluster = 3;
    ObstacleEraser eraser(field, source, scratch);
    // Walls go first, and leave little for the detail on them to do.
    Array<Cluster> clusters(scratch);
    while (!triangles.empty()) {
        const Cluster cluster = clusterAt(triangles, source.settings);
        const bool isDetail = cluster.triangles.size() >= kLeastCluster;
        isDetail ? clusters.push_back(cluster) : eraser.erase(triangles[0]);
        triangles = triangles.subspan(isDetail ? cluster.triangles.size() : 1);
    }
    for (const Cluster& cluster : clusters) eraser.erase(cluster);
}

}  // namespace throng::detail::nav
