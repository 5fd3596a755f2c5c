// Where an FBX node is, by the formula in the FBX SDK's manual.
#pragma once

#include <string_view>

#include "io/base/quaternion.hpp"

namespace throng::io {

/// A node's place in its parent, with its pivots folded in.
struct FbxLocal {
    Vec3d origin;
    Quaternion rotation;
    Vec3d scale;
};

/// What becomes of the parent's scale. The numbers are the file's.
enum class FbxInheritance : std::uint8_t {
    AlongOwnAxes,   ///< "RrSs": it applies after the child's rotation, so there is no shear
    Whole,          ///< "RSrs": a product of matrices
    NotParentsOwn,  ///< "Rrs", Maya's segment scale compensation: the parent's own scale only moves the child
};

/// A node's properties. Angles are in degrees.
struct FbxTransform {
    Vec3d translation, rotation, scaling{1, 1, 1};
    Vec3d preRotation, postRotation, rotationOffset, rotationPivot, scalingOffset, scalingPivot;
    Vec3d geometricTranslation, geometricRotation, geometricScaling{1, 1, 1};
    int rotationOrder = 0;        ///< from 0 to kLastRotationOrder
    bool rotationActive = false;  ///< without it, the order and the pre- and post-rotation do not apply
    FbxInheritance inheritance = FbxInheritance::AlongOwnAxes;

    static constexpr int kLastRotationOrder = 6;
    using Part = Vec3d FbxTransform::*;
    /// Null for any other property.
    static Part partNamed(std::string_view property);

    [[nodiscard]] FbxLocal local() const;
    /// Of the node's mesh, and not its children.
    [[nodiscard]] Affine geometric() const;
};

/// A node's place in the scene. The scale is apart, since children inherit it in several ways.
struct FbxPose {
    Affine unscaled;
    Vec3d scale{1, 1, 1};
    Vec3d inheritedScale{1, 1, 1};  ///< the factor in `scale` that is not the node's own

    [[nodiscard]] Affine whole() const;
    [[nodiscard]] FbxPose ofChild(const FbxLocal& local, FbxInheritance inheritance) const;
};

}  // namespace throng::io
