// A world's mask. How it is painted counts as a definition; its pixels and its place are state.
#include "core/mask/mask_access.hpp"
#include "core/snapshot/parts.hpp"
#include "throng/hash.hpp"

namespace throng::detail {

template <>
struct Saved<Trails> {
    static void copy(Copier& copy, const Trails& from, Trails& to) {
        copy.members(from, to, &Trails::corner_, &Trails::wasComplete_);
        copy(from.reach_.min.z, to.reach_.min.z);
        copy(from.reach_.max.z, to.reach_.max.z);
    }
    static StoredTrails describe(const Trails& trails) {
        if (!trails.mask) return {};
        return {{}, trails.corner_, trails.reach_.min.z, trails.reach_.max.z, trails.wasComplete_};
    }
    static void build(const StoredTrails& stored, Trails& made) {
        demand(isWithin(Vec3d{stored.corner.x, stored.corner.y, 0}, kFarthest), "its mask is too far");
        made.corner_ = stored.corner;
        made.reach_.min.z = stored.lowest;
        made.reach_.max.z = stored.highest;
        made.wasComplete_ = stored.wasComplete;
    }
};

void copyTrails(Copier& copy, const Trails& from, Trails& to) { Saved<Trails>::copy(copy, from, to); }

StoredTrails describeTrails(const Trails& trails) { return Saved<Trails>::describe(trails); }

void buildTrails(const StoredTrails& stored, const Trails& trails, Trails& made) {
    demand(stored.pixels.size() == pixelCountOf(trails), "its pixels do not fit the mask");
    Saved<Trails>::build(stored, made);
}

std::uint64_t fingerprintOf(const Trails& trails) {
    if (!trails.mask) return 0;
    const Mask& mask = *trails.mask;
    const auto& [brush, area, groups, completedEvent] = trails.definition();
    const CoverageThresholds thresholds = MaskAccess::thresholdsOf(mask);
    HashedWords words;
    words.addAll(mask.width(), mask.height(), mask.coverage().rangeSum, thresholds.reveal,
                 thresholds.completion, brush.size, brush.strength, static_cast<std::uint32_t>(brush.shape),
                 brush.image.generation, brush.spacing, area->size(), groups, completedEvent.index);
    return words.hash(0);
}

std::size_t pixelCountOf(const Trails& trails) {
    return trails.mask ? static_cast<std::size_t>(trails.mask->width()) * trails.mask->height() : 0;
}

Status readPixels(const Trails& trails, std::span<std::uint8_t> pixels) {
    return trails.mask ? trails.mask->read({pixels, trails.mask->width(), trails.mask->height()}) : Status();
}

Status loadPixels(ByteView pixels, Trails& trails) {
    return trails.mask ? MaskAccess::restore(*trails.mask, pixels) : Status();
}

}  // namespace throng::detail
