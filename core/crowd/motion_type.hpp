// From the public forms of a character's definition and position to the kernels' forms.
#pragma once

#include <cmath>

#include "simd/movement/motion_data.hpp"
#include "simd/movement/type_data.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// The definition must be valid.
simd::MotionType toMotionType(const CharacterDef& def, float worldGravity);
/// The type that it becomes while it is crouched.
CharacterDef crouchedForm(CharacterDef def);
/// Whether it has state in a ControlBlock without any call having put it there.
bool needsControlBlocks(const CharacterDef& def);

struct AnchoredPosition {
    float anchor[3];
    float offset[3];

    explicit AnchoredPosition(Vec3d position, double spacing = simd::kAnchorSpacing) {
        for (int axis = 0; axis < 3; ++axis) {
            const double nearest = std::floor(position[axis] / spacing + 0.5) * spacing;
            anchor[axis] = static_cast<float>(nearest);
            offset[axis] = static_cast<float>(position[axis] - nearest);
        }
    }

    [[nodiscard]] Vec3 anchorPart() const { return {anchor[0], anchor[1], anchor[2]}; }
    [[nodiscard]] Vec3 offsetPart() const { return {offset[0], offset[1], offset[2]}; }
};

inline simd::Origin toKernelPoint(Vec3d point) {
    const AnchoredPosition split(point);
    return {{split.anchor[0], split.anchor[1], split.anchor[2]},
            {split.offset[0], split.offset[1], split.offset[2]}};
}

}  // namespace throng::detail
