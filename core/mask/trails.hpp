#pragma once

#include <optional>

#include "core/base/context.hpp"
#include "core/base/task_lists.hpp"
#include "core/crowd/character_store.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/mask/zones.hpp"
#include "throng/mask.hpp"

namespace throng::detail {

/// The world's mask, and the stamps that characters leave on it.
class Trails : public System {
public:
    explicit Trails(Allocator& allocator) : savedPixels(allocator), stamps_(allocator), centers_(allocator) {}

    Status start(CrowdState& crowd, Mask&& newMask, const TrailDef& def);
    /// After the move. It allocates nothing, and only a device can make it fail.
    Status paint(CrowdState& crowd);

    /// The event to send, once each time that the mask is completed; otherwise null.
    Tag takeCompletion() {
        const bool isComplete = mask && completedEvent_ && mask->coverage().completed;
        return !std::exchange(wasComplete_, isComplete) && isComplete ? completedEvent_ : Tag();
    }
    [[nodiscard]] std::uint32_t groups() const { return groups_; }
    /// Its area has the right size across the ground, but is centred on zero and has no height.
    [[nodiscard]] const TrailDef& definition() const { return def_; }

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override {
        if (mask) centers_.reserve(crowd.characters.size() + more);
    }
    void shift(Vec3d offset) override {
        corner_ = corner_ + offset;
        reach_ = {reach_.min + Vec3d{0, 0, offset.z}, reach_.max + Vec3d{0, 0, offset.z}};
    }

    static void visitState(const Archive<Trails>& archive, const Archive<CrowdState>& crowd);
    /// The pixels are copied between a copy's two passes, since a device may fail.
    Status copyPixelsFrom(const Trails& source);
    /// Of how it is painted, which counts as a definition; 0 without a mask.
    [[nodiscard]] std::uint64_t fingerprint() const;

    std::optional<Mask> mask;

    /// In a world that a snapshot holds, which has no mask.
    Array<std::uint8_t> savedPixels;

private:
    static constexpr int kCentersInATask = kStreamGrain / 2;

    /// Calls lay(center) for the stamps that fell due along the last moves of these slots. It stops at a
    /// character that may have more than `room` allows, and returns false.
    template <class Lay>
    bool follow(CharacterBlocks& awake, std::size_t begin, std::size_t end, double room,
                const Lay& lay) const;
    template <class Lay>
    void follow(const Lane& lane, double count, const Lay& lay) const;
    void flush();

    TrailDef def_;
    Vec3d corner_;  ///< of the area
    Vec3d pixelsPerCm_;
    Boundsd reach_;  ///< where a stamp counts: x and y in pixels, z in cm
    Stamp stamp_;
    double spacing_ = 0;  ///< cm
    std::uint32_t groups_ = 0;
    Tag completedEvent_;
    bool wasComplete_ = false;
    Array<Stamp> stamps_;  ///< those waiting; it never grows
    TaskLists<MaskPoint, kStreamGrain, kCentersInATask> centers_;
    Status failure_;
};

}  // namespace throng::detail
