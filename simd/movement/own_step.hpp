// Under levels of detail, each character has a step of its own.
#pragma once

#include "simd/movement/columns.hpp"

namespace throng::simd::THRONG_ISA {

/// Of a vector of slots. A kernel must leave those who are not due exactly as they are.
struct OwnStep {
    Float seconds;  ///< 0 unless it is due
    Mask isDue;
    Int lod;

    /// With null `steps`, everyone takes the world's step.
    THRONG_INLINE OwnStep(const StepBlock* steps, std::uint32_t slot, float worldSeconds)
        : seconds(worldSeconds), isDue(firstLanes(kWidth)), lod(kFullLod) {
        if (steps == nullptr) return;
        const Float listed = load(steps[slot / kBlockSize].seconds + slot % kBlockSize);
        seconds = max(listed, 0.0F);
        isDue = listed != kNotDue;
        lod = load(steps[slot / kBlockSize].lod + slot % kBlockSize);
    }
};

/// The share of each one's last step that lies ahead of the moment `rewind` of a world's step ago.
THRONG_INLINE Float lagOf(const DriveBlock& drive, int lane, float rewind, float worldSeconds) {
    const Float own = load(drive.stepSeconds + lane);
    const Float ahead = load(drive.lead + lane) + rewind * worldSeconds;
    return select(own > 0.0F, min(ahead / max(own, kTiny), kMostLag), rewind);
}

/// Those of a vector, up to the slot `end`, who are at the full level. They are always due.
THRONG_INLINE Mask atFullLod(const StepBlock* steps, std::uint32_t slot, std::uint32_t end) {
    const Mask used = firstLanes(static_cast<int>(end - slot));
    return steps == nullptr ? used
                            : used & (load(steps[slot / kBlockSize].lod + slot % kBlockSize) == kFullLod);
}

}  // namespace throng::simd::THRONG_ISA
