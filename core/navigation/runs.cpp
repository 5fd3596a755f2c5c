#include "core/navigation/runs.hpp"

#include <bit>

namespace throng::detail::nav {
namespace {

constexpr int kWordBits = 64;
using PixelRow = std::array<std::uint64_t, kTilePixels / kWordBits>;

void addRuns(Runs& all, const PixelRow& row, int y) {
    std::uint64_t carry = 0;
    bool isOpen = false;
    for (std::size_t word = 0; word < row.size(); ++word) {
        for (std::uint64_t changes = row[word] ^ (row[word] << 1 | carry); changes != 0;
             changes &= changes - 1) {
            const int x = static_cast<int>(word) * kWordBits + std::countr_zero(changes);
            isOpen = !isOpen;
            if (!isOpen) {
                all.runs.back().ends[kRight] = x;
                continue;
            }
            all.runs.push_back({.ends = {x, kTilePixels},
                                .y = y,
                                .strip = static_cast<std::int32_t>(all.strips.size()),
                                .above = {-1, -1},
                                .below = {-1, -1},
                                .polygon = -1});
        }
        carry = row[word] >> (kWordBits - 1);
    }
}

/// Finds the contacts between two strips' rows of pixels, from one X to another.
void addContacts(Runs& all, const Strip& lower, int lowerRow, const Strip& upper, int upperRow, int from,
                 int to) {
    std::int32_t a = lower.runs[lowerRow], b = upper.runs[upperRow];
    while (a < lower.runs[lowerRow + 1] && b < upper.runs[upperRow + 1]) {
        Run& below = all.runs[a];
        Run& above = all.runs[b];
        const int left = std::max({below.ends[kLeft], above.ends[kLeft], from});
        const int right = std::min({below.ends[kRight], above.ends[kRight], to});
        if (left < right) {
            const auto contact = static_cast<std::int32_t>(all.contacts.size());
            all.contacts.push_back({a, b, {left, right}});
            for (std::int32_t* outermost : {below.above, above.below}) {
                if (outermost[kLeft] < 0 || left < all.contacts[outermost[kLeft]].ends[kLeft])
                    outermost[kLeft] = contact;
                if (outermost[kRight] < 0 || left > all.contacts[outermost[kRight]].ends[kLeft])
                    outermost[kRight] = contact;
            }
        }
        ++(below.ends[kRight] < above.ends[kRight] ? a : b);
    }
}

/// Each of 16 bits, four times over.
std::uint64_t quadrupled(std::uint64_t bits) {
    bits = (bits | bits << 24) & 0x000000FF000000FF;
    bits = (bits | bits << 12) & 0x000F000F000F000F;
    bits = (bits | bits << 6) & 0x0303030303030303;
    return ((bits | bits << 3) & 0x1111111111111111) * 15;
}

void addStrip(Runs& all, const Heightfield& field, std::int32_t span, int x, int y,
              Array<std::int32_t>& stripOf) {
    const auto index = static_cast<std::int32_t>(all.strips.size());
    Strip strip = {index == 0 ? 0 : all.strips.back().firstSpan + all.strips.back().length, x, y, 0};
    std::int32_t* spans = &all.stripSpans[strip.firstSpan];
    PixelRow rows[kCellPixels] = {};
    std::uint64_t wholeCells = 0;
    // From each X on, the strip below.
    struct {
        int x;
        std::int32_t strip;
    } under[kTileCells + 1];
    int stretches = 0;
    for (std::int32_t last = kUnknownSpan; span >= 0 && x < kTileCells && field.free[span] != 0; ++x) {
        const SpanLinks next = field.next[span];
        const std::uint64_t free = field.free[span];
        stripOf[span] = index;
        *spans++ = std::exchange(span, next[kRight]);
        const std::int32_t below = next[kDown] < 0 ? kNoSpan : stripOf[next[kDown]];
        if (std::exchange(last, below) != below) under[stretches++] = {x, below};
        if (free == kAllPixels) {
            wholeCells |= std::uint64_t{1} << x;
            continue;
        }
        for (int row = 0; row < kCellPixels; ++row)
            rows[row][x * kCellPixels / kWordBits] |= (free >> row * kCellPixels & 15)
                                                      << (x * kCellPixels % kWordBits);
    }
    under[stretches].x = x;
    strip.length = x - strip.x;
    for (std::size_t word = 0; word < rows[0].size(); ++word) {
        const std::uint64_t whole = quadrupled(wholeCells >> word * (kWordBits / kCellPixels) & 0xFFFF);
        for (PixelRow& row : rows) row[word] |= whole;
    }
    for (int row = 0; row < kCellPixels; ++row) {
        strip.runs[row] = static_cast<std::int32_t>(all.runs.size());
        addRuns(all, rows[row], y * kCellPixels + row);
    }
    strip.runs.back() = static_cast<std::int32_t>(all.runs.size());
    all.strips.push_back(strip);

    for (int i = 0; i < stretches; ++i) {
        if (under[i].strip < 0) continue;
        addContacts(all, all.strips[under[i].strip], kCellPixels - 1, strip, 0, under[i].x * kCellPixels,
                    under[i + 1].x * kCellPixels);
    }
    for (int row = 1; row < kCellPixels; ++row) addContacts(all, strip, row - 1, strip, row, 0, kTilePixels);
}

/// Straightens the line of one side's ends, by Douglas and Peucker's method. No side crosses the middle of a
/// contact, so the narrowest passage stays open.
class Smoother {
public:
    Smoother(Runs& all, float tolerance, Allocator& scratch)
        : all_(all), tolerance_(tolerance), chain_(scratch), points_(scratch), pending_(scratch) {}

    void smoothFrom(std::int32_t run, int side) {
        side_ = side;
        chain_.clear();
        for (; run >= 0; run = follower(run, side)) chain_.push_back(run);
        firstY_ = all_.runs[chain_[0]].y;
        points_.clear();
        points_.push_back(pointOf(0, 0));
        for (std::size_t i = 1; i < chain_.size(); ++i) {
            if (pointOf(i - 1, 1).x == pointOf(i, 0).x) continue;
            points_.push_back(pointOf(i - 1, 1));
            points_.push_back(pointOf(i, 0));
        }
        points_.push_back(pointOf(chain_.size() - 1, 1));

        // What lies on the tile's border stays there.
        const float border = side == kLeft ? 0 : kTilePixels;
        for (std::size_t from = 0, to = 1; to < points_.size(); ++to) {
            if (points_[to].x == border || to + 1 == points_.size()) smooth(std::exchange(from, to), to);
        }
    }

    /// The run above on which this one's side goes on, or -1.
    [[nodiscard]] std::int32_t follower(std::int32_t run, int side) const {
        const std::int32_t contact = all_.runs[run].above[side];
        if (contact < 0) return -1;
        const std::int32_t upper = all_.contacts[contact].upper;
        return all_.runs[upper].below[side] == contact ? upper : -1;
    }

private:
    [[nodiscard]] Point pointOf(std::size_t link, int up) const {
        const Run& run = all_.runs[chain_[link]];
        return {static_cast<float>(run.ends[side_]), static_cast<float>(run.y + up)};
    }

    void smooth(std::size_t from, std::size_t end) {
        pending_.assign(1, end);
        while (!pending_.empty()) {
            const std::size_t to = pending_.back();
            std::size_t farthest = from + 1;
            float greatest = 0;
            for (std::size_t i = from + 1; i < to; ++i) {
                const Point off = nearestOnSegment(points_[i], points_[from], points_[to]) - points_[i];
                if (dot(off, off) <= greatest) continue;
                greatest = dot(off, off);
                farthest = i;
            }
            const bool isClose = greatest <= tolerance_ * tolerance_;
            if (farthest < to && !(isClose && leavesRoom(points_[from], points_[to]))) {
                pending_.push_back(farthest);
                continue;
            }
            adopt(points_[from], points_[to]);
            from = to;
            pending_.pop_back();
        }
    }

    [[nodiscard]] bool leavesRoom(Point from, Point to) const {
        const float inward = side_ == kLeft ? 1 : -1;
        const float slope = (to.x - from.x) / std::max(to.y - from.y, 1.0F);
        for (int y = static_cast<int>(from.y) + 1; y < static_cast<int>(to.y); ++y) {
            const Contact& contact = all_.contacts[all_.runs[chain_[y - firstY_]].below[side_]];
            const float middle = static_cast<float>(contact.ends[kLeft] + contact.ends[kRight]) / 2;
            if ((middle - from.x - slope * (static_cast<float>(y) - from.y)) * inward < 0.4F) return false;
        }
        return true;
    }

    void adopt(Point from, Point to) {
        const int first = static_cast<int>(from.y), end = static_cast<int>(to.y);
        if (first == end) return;
        const float slope = (to.x - from.x) / (to.y - from.y);
        for (int y = first; y < end; ++y) {
            Run& run = all_.runs[chain_[y - firstY_]];
            run.bottom[side_] = from.x + slope * static_cast<float>(y - first);
            run.top[side_] = y + 1 == end ? to.x : from.x + slope * static_cast<float>(y + 1 - first);
        }
        all_.runs[chain_[end - 1 - firstY_]].hasVertexAbove = true;
    }

    Runs& all_;
    float tolerance_;  ///< in pixels
    int side_ = kLeft;
    int firstY_ = 0;
    Array<std::int32_t> chain_;  ///< of runs, upward
    Array<Point> points_;
    Array<std::size_t> pending_;
};

}  // namespace

Runs::Runs(const Heightfield& field, const Settings& settings, Allocator& scratch)
    : strips(scratch), stripSpans(scratch), runs(scratch), contacts(scratch) {
    constexpr std::size_t kUsualRuns = std::size_t{8} * kTilePixels;
    stripSpans.resize(field.spans.size());
    runs.reserve(kUsualRuns);
    contacts.reserve(kUsualRuns);
    Array<std::int32_t> stripOf(field.spans.size(), -1, scratch);
    for (int y = 0; y < kTileCells; ++y) {
        for (std::int32_t span = field.first(0, y), end = field.first(kTileCells, y), x = 0; span < end;
             ++span) {
            if (stripOf[span] >= 0 || field.free[span] == 0) continue;
            while (field.first(x + 1, y) <= span) ++x;
            addStrip(*this, field, span, x, y, stripOf);
        }
    }
    stripSpans.resize(strips.empty() ? 0 : strips.back().firstSpan + strips.back().length);

    Smoother smoother(*this, std::clamp(0.25F * settings.erosion / settings.pixel, 1.1F, 2.5F), scratch);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const auto run = static_cast<std::int32_t>(i);
        for (const int side : {kLeft, kRight}) {
            const std::int32_t contact = runs[i].below[side];
            if (contact < 0 || runs[contacts[contact].lower].above[side] != contact)
                smoother.smoothFrom(run, side);
        }
    }
}

}  // namespace throng::detail::nav
