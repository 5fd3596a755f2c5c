// A world's mask. Its pixels and its place are state.
#include "core/codec/archive.hpp"
#include "core/mask/mask_access.hpp"
#include "core/mask/trails.hpp"
#include "throng/hash.hpp"

namespace throng::detail {

void Trails::visitState(const Archive<Trails>& archive, const Archive<CrowdState>& crowd) {
    const std::optional<Mask>& mask = archive.source().mask;
    const std::size_t count = mask ? static_cast<std::size_t>(mask->width()) * mask->height() : 0;
    if (archive.isReserving()) reserveFor(archive.target().savedPixels, count);
    const Rows<std::uint8_t> pixels = archive.stored("pixels", [&] {
        const std::span<std::uint8_t> rows = archive.arena().allocate<std::uint8_t>(count);
        if (const Status read = mask ? mask->read({rows, mask->width(), mask->height()}) : Status(); !read)
            throw Unreadable{read};
        return rows;
    });
    archive.unhashed("corner", &Trails::corner_);
    archive.unhashed("lowest", [](auto& trails) -> auto& { return trails.reach_.min.z; });
    archive.unhashed("highest", [](auto& trails) -> auto& { return trails.reach_.max.z; });
    archive.unhashed("wasComplete", &Trails::wasComplete_);
    if (archive.isLoading()) {
        Trails& made = archive.target();
        demand(pixels.size() == count, "its pixels do not fit the mask");
        demand(isWithin(Vec3d{made.corner_.x, made.corner_.y, 0}, kFarthest), "its mask is too far");
        made.savedPixels.assign(pixels.begin(), pixels.end());
    }
    if (!archive.isHashing() || !mask) return;

    ArchivePass& pass = archive.pass();
    const CharacterStore& store = crowd.source().characters;
    for (std::uint32_t id = 0; id < store.handles().indexLimit(); ++id) {
        if (!store.handles().at(id)) continue;
        const ConstLane lane = store.lane(id);
        const float until = lane.drive.untilStamp[lane.index];
        if (pass.visitor != nullptr) FieldSplitter{*pass.visitor, id}(Phase::Mask, "until_stamp", until);
        pass.hash = hashBytes(&until, sizeof until, pass.hash);
    }
    std::uint8_t band[kMaxImageSide];
    const int width = mask->width();
    for (int top = 0; pass.visitor == nullptr && top < mask->height(); top += kMaxImageSide / width) {
        const int rows = std::min(kMaxImageSide / width, mask->height() - top);
        // A device that has failed has no pixels to hash, and its failure is reported by the next step.
        if (!mask->read({band, width, rows}, PixelRect{0, top, width, rows})) break;
        pass.hash = hashBytes(band, std::size_t(width) * rows, pass.hash);
    }
}

Status Trails::copyPixelsFrom(const Trails& source) {
    if (mask) return MaskAccess::restore(*mask, source.savedPixels);
    const int width = source.mask ? source.mask->width() : 0,
              height = source.mask ? source.mask->height() : 0;
    savedPixels.resize(static_cast<std::size_t>(width) * height);
    return source.mask ? source.mask->read({savedPixels, width, height}) : Status();
}

std::uint64_t Trails::fingerprint() const {
    if (!mask) return 0;
    const auto& [brush, area, groups, completedEvent] = def_;
    const CoverageThresholds thresholds = MaskAccess::thresholdsOf(*mask);
    HashedWords words;
    words.addAll(mask->width(), mask->height(), mask->coverage().rangeSum, thresholds.reveal,
                 thresholds.completion, brush.size, brush.strength, static_cast<std::uint32_t>(brush.shape),
                 brush.image.generation, brush.spacing, area->size(), groups, completedEvent.index);
    return words.hash(0);
}

}  // namespace throng::detail
