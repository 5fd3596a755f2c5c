// Keeps the mesh a radius away from obstacles and ledges. Distances are to the triangles themselves, so a
// door has its true width whatever the cells.
#include <bit>

#include "core/navigation/clipping.hpp"
#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

/// For each span, the highest floor that is joined to it within the erosion's reach. What is lower than that
/// is a stair or a slope, and no obstacle.
Array<float> findRises(const Heightfield& field, int reach, Allocator& scratch) {
    const std::size_t count = field.spans.size();
    Array<float> rises(count, scratch);
    for (std::size_t i = 0; i < count; ++i) {
        const Span& span = field.spans[i];
        rises[i] = std::max({span.z, span.edges[0], span.edges[1], span.edges[2], span.edges[3]});
    }
    Array<float> before(count, scratch);
    for (const int side : {kLeft, kDown}) {
        for (int pass = 0; pass < reach; ++pass) {
            std::swap(before, rises);
            bool changed = false;
            for (std::size_t i = 0; i < count; ++i) {
                const Span& span = field.spans[i];
                const std::int32_t a = span.next[side], b = span.next[side + 1];
                const float highest = std::max({before[i], before[a < 0 ? i : a], before[b < 0 ? i : b]});
                rises[i] = span.isRoofed ? before[i] : highest;
                changed |= rises[i] != before[i];
            }
            if (!changed) break;
        }
    }
    return rises;
}

class ObstacleEraser {
public:
    ObstacleEraser(Heightfield& field, const BakeSource& source, Allocator& scratch)
        : field_(field),
          settings_(source.settings),
          kernels_(simd::pixelKernels(source.level.context().target)),
          size_(field.spans.size() + simd::kMaxWidth),
          columns_(5 * size_, 0.0F, scratch),
          found_(size_, scratch) {
        const Array<float> rises = findRises(field, settings_.reach, scratch);
        const float leastZ = std::max(settings_.walkableZ, 0.1F);
        const float steepestRise = settings_.stepHeight + (settings_.erosion + settings_.cell / 2) *
                                                              std::sqrt(1 - leastZ * leastZ) / leastZ;
        for (int y = 0; y < kTileCells; ++y) {
            for (int x = 0; x < kTileCells; ++x) {
                for (std::int32_t i = field.first(x, y); i < field.first(x + 1, y); ++i) {
                    const Span& span = field.spans[i];
                    x_[i] = (static_cast<float>(x) + 0.5F) * settings_.cell;
                    y_[i] = (static_cast<float>(y) + 0.5F) * settings_.cell;
                    // Treads too narrow for a capsule to rest on are no stairs.
                    const float rise = std::min(rises[i], span.z + steepestRise);
                    bottoms_[kRiser][i] = rise + settings_.kerb;
                    bottoms_[kFloor][i] =
                        std::max(rise + settings_.kerb, span.z + settings_.stepHeight + 0.05F);
                    const bool isBuried = span.isRoofed && field.spans[i - 1].covered == kAllPixels &&
                                          field.spans[i - 1].z > bottoms_[kFloor][i];
                    if (isBuried) field.spans[i].free = 0;
                    tops_[i] = span.free == 0 ? -kNoWay : span.z + settings_.height + kFloorGap + 0.25F;
                }
            }
        }
    }

    void erase(const Triangle& triangle) {
        const float reach = settings_.erosion + 1.5F * settings_.pixel;
        const int firstY = cellFrom(triangle.low.y - reach), endY = cellFrom(triangle.high.y + reach);
        const int firstX = cellFrom(triangle.low.x - reach), endX = cellFrom(triangle.high.x + reach);
        if (firstX == endX) return;
        const Vec3 normal = triangle.normal;
        const float* bottoms = bottoms_[normal.z >= settings_.walkableZ ? kFloor : kRiser];
        const simd::SlabQuery query = {
            .x = x_,
            .y = y_,
            .bottom = bottoms,
            .top = tops_,
            .starts = &field_.starts[(firstY + field_.border) * field_.side + firstX + field_.border],
            .columns = endX - firstX,
            .rows = endY - firstY,
            .stride = field_.side,
            .low = triangle.low.z,
            .high = triangle.high.z,
            .normal = {normal.x, normal.y, normal.z},
            .offset = dot(normal, triangle.corners[0]),
            .reach = Point{normal.x, normal.y}.length() * settings_.erosion +
                     (std::abs(normal.x) + std::abs(normal.y)) * 1.5F * settings_.pixel + kSlop};
        float cutBottom = kNoWay, cutTop = kNoWay;
        simd::Outline outline;
        for (const std::int32_t i : std::span(found_).first(kernels_.findSlabs(query, found_.data()))) {
            const float bottom = std::max(bottoms[i], triangle.low.z),
                        top = std::min(tops_[i], triangle.high.z);
            if (bottom != cutBottom || top != cutTop) outline = outlineBetween(triangle, bottom, top);
            cutBottom = bottom;
            cutTop = top;
            std::uint16_t& free = field_.spans[i].free;
            free &= static_cast<std::uint16_t>(
                ~kernels_.within(outline, x_[i], y_[i], settings_.pixel, settings_.erosion));
            tops_[i] = free == 0 ? -kNoWay : tops_[i];
        }
    }

private:
    /// A capsule steps onto a floor, and over anything else only if a floor lies beyond.
    enum Kind : std::uint8_t { kRiser, kFloor };

    /// The first cell of the tile whose centre is not before this.
    [[nodiscard]] int cellFrom(float at) const {
        return static_cast<int>(std::clamp(at / settings_.cell + 0.5F, 0.0F, float{kTileCells}));
    }

    Heightfield& field_;
    const Settings& settings_;
    const simd::PixelKernels& kernels_;
    std::size_t size_;
    Array<float> columns_;
    Array<std::int32_t> found_;

    // By span: the slab of space that a capsule over it needs. Those with no pixel left have no top.
    float* x_ = columns_.data();
    float* y_ = x_ + size_;
    float* bottoms_[2] = {x_ + 2 * size_, x_ + 3 * size_};  ///< by Kind
    float* tops_ = x_ + 4 * size_;
};

class LedgeEraser {
public:
    LedgeEraser(Heightfield& field, const Settings& settings, Allocator& scratch)
        : field_(field),
          reach_(settings.reach + 1),
          width_(2 * reach_ + 1),
          area_(static_cast<std::size_t>(width_) * width_),
          stamps_((kCellPixels * kCellPixels + kSides) * area_, 0, scratch),
          stamp_(area_, scratch) {
        const float radius = settings.erosion / settings.pixel;
        for (int y = 0; y < kCellPixels; ++y) {
            for (int x = 0; x < kCellPixels; ++x) addDisc(y * kCellPixels + x, x, y, radius);
            addDisc(kBeyond + kLeft, -1, y, radius);
            addDisc(kBeyond + kRight, kCellPixels, y, radius);
            addDisc(kBeyond + kDown, y, -1, radius);
            addDisc(kBeyond + kUp, y, kCellPixels, radius);
        }
    }

    /// `known` has a bit for each side on which the field goes on.
    void eraseAround(std::int32_t index, unsigned known) {
        const Span& span = field_.spans[index];
        if ((span.next[0] | span.next[1] | span.next[2] | span.next[3]) >= 0 || span.cost == 0) return;
        std::uint32_t voids = 0;
        for (int side = 0; side < kSides; ++side) {
            if (span.next[side] == kNoSpan && (known >> side & 1) != 0) voids |= 1U << (kBeyond + side);
        }
        if (voids == 0) return;
        voids |= ~span.covered & kAllPixels;
        if (voids != stamped_) std::ranges::fill(stamp_, 0);
        for (std::uint32_t left = voids == stamped_ ? 0 : voids; left != 0; left &= left - 1) {
            const std::uint16_t* from = &stamps_[std::countr_zero(left) * area_];
            for (std::size_t i = 0; i < area_; ++i) stamp_[i] |= from[i];
        }
        stamped_ = voids;
        // It spreads only along the floor, so that other storeys are left alone.
        const std::uint16_t* center = &stamp_[area_ / 2];
        along(index, center, kDown, width_,
              [&](std::int32_t row, const std::uint16_t* at) { clear(row, at, kLeft, 1); });
        along(index, center, kLeft, 1,
              [&](std::int32_t column, const std::uint16_t* at) { clear(column, at, kDown, width_); });
    }

private:
    /// Stamps below this are of the cell's own pixels, and the rest of those just beyond each side.
    static constexpr int kBeyond = kCellPixels * kCellPixels;

    void addDisc(int stamp, int centerX, int centerY, float radius) {
        const int extent = static_cast<int>(radius);
        for (int y = -extent; y <= extent; ++y) {
            for (int x = -extent; x <= extent; ++x) {
                if (static_cast<float>(x * x + y * y) >= radius * radius) continue;
                const int atX = centerX + x + reach_ * kCellPixels, atY = centerY + y + reach_ * kCellPixels;
                stamps_[stamp * area_ +
                        static_cast<std::size_t>(atY / kCellPixels * width_ + atX / kCellPixels)] |=
                    static_cast<std::uint16_t>(1U << (atY % kCellPixels * kCellPixels + atX % kCellPixels));
            }
        }
    }

    /// Calls visit(span, pixels) on a span and on those in line with it, both ways.
    template <class Visit>
    void along(std::int32_t start, const std::uint16_t* pixels, int side, std::ptrdiff_t stride,
               const Visit& visit) const {
        visit(start, pixels);
        for (const int sign : {-1, 1}) {
            std::int32_t index = start;
            for (int step = 1; step <= reach_ && pixels[stride * sign * step] != 0; ++step) {
                index = field_.spans[index].next[side + (sign + 1) / 2];
                if (index == kNoSpan) break;
                visit(index, pixels + stride * sign * step);
            }
        }
    }

    void clear(std::int32_t start, const std::uint16_t* pixels, int side, std::ptrdiff_t stride) const {
        along(start, pixels, side, stride, [&](std::int32_t index, const std::uint16_t* at) {
            field_.spans[index].free &= static_cast<std::uint16_t>(~*at);
        });
    }

    Heightfield& field_;
    int reach_, width_;
    std::size_t area_;
    Array<std::uint16_t> stamps_;  ///< the pixels that each void clears, in the cells around
    Array<std::uint16_t> stamp_;
    std::uint32_t stamped_ = 0;  ///< the voids that stamp_ joins
};

}  // namespace

simd::Outline outlineBetween(const Triangle& triangle, float bottom, float top) {
    ClippedTriangle part(triangle.corners);
    if (triangle.low.z < bottom || triangle.high.z > top) part.keepBetween(2, bottom, top);
    simd::Outline outline;
    outline.count = 0;
    const auto addSide = [&](Vec3 from, Vec3 to) {
        const Point along = {to.x - from.x, to.y - from.y};
        outline.sides[outline.count++] = {
            {from.x, from.y}, {along.x, along.y}, 1 / std::max(dot(along, along), 1e-12F)};
    };
    const std::span corners(part.corners.data(), std::min<std::size_t>(part.count, simd::Outline::kMaxSides));
    if (corners.empty()) return outline;
    if (triangle.normal.z < 1e-4F) {
        const auto [from, to] = std::ranges::minmax(
            corners, {}, [&](Vec3 at) { return at.x * triangle.normal.y - at.y * triangle.normal.x; });
        addSide(from, to);
        return outline;
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec3 from = corners[i], to = corners[(i + 1) % corners.size()];
        if (from != to || corners.size() == 1) addSide(from, to);
    }
    return outline;
}

void erodeObstacles(Heightfield& field, const BakeSource& source, std::span<const Triangle> triangles,
                    Allocator& scratch) {
    ObstacleEraser eraser(field, source, scratch);
    for (const Triangle& triangle : triangles) eraser.erase(triangle);
}

void erodeLedges(Heightfield& field, const Settings& settings, Allocator& scratch) {
    LedgeEraser eraser(field, settings, scratch);
    const int last = field.side - 1;
    for (int y = 0; y <= last; ++y) {
        for (int x = 0; x <= last; ++x) {
            const unsigned known = (x > 0 ? 1U << kLeft : 0) | (x < last ? 1U << kRight : 0) |
                                   (y > 0 ? 1U << kDown : 0) | (y < last ? 1U << kUp : 0);
            const int cell = y * field.side + x;
            for (std::int32_t i = field.starts[cell]; i < field.starts[cell + 1]; ++i)
                eraser.eraseAround(i, known);
        }
    }
}

}  // namespace throng::detail::nav
