#include "io/fbx/transform.hpp"

#include <utility>

namespace throng::io {
namespace {

Vec3d scaledBy(Vec3d v, Vec3d by) { return {v.x * by.x, v.y * by.y, v.z * by.z}; }

Affine withScale(const Affine& affine, Vec3d scale) {
    return {affine.x * scale.x, affine.y * scale.y, affine.z * scale.z, affine.origin};
}

/// The inner turn comes first.
Quaternion productOf(const Quaternion& outer, const Quaternion& inner) {
    const Vec3d a{outer[0], outer[1], outer[2]}, b{inner[0], inner[1], inner[2]};
    const Vec3d axis = b * outer[3] + a * inner[3] + cross(a, b);
    return {axis.x, axis.y, axis.z, outer[3] * inner[3] - dot(a, b)};
}

Quaternion fromEuler(Vec3d degrees, int order = 0) {
    // The last, "spheric XYZ", is taken as XYZ.
    constexpr std::string_view kOrders[FbxTransform::kLastRotationOrder + 1] = {"XYZ", "XZY", "YZX", "YXZ",
                                                                                "ZXY", "ZYX", "XYZ"};
    Quaternion whole = {0, 0, 0, 1};
    for (const char letter : kOrders[order]) {
        const int axis = letter - 'X';
        if (degrees[axis] == 0) continue;
        const double half = std::remainder(degrees[axis] / 2, 360);  // which is exact
        Quaternion turn = {0, 0, 0, cosDegrees(half)};
        turn[axis] = sinDegrees(half);
        whole = productOf(turn, whole);
    }
    return whole;
}

}  // namespace

FbxTransform::Part FbxTransform::partNamed(std::string_view property) {
    constexpr std::pair<std::string_view, Part> kParts[] = {
        {"Lcl Translation", &FbxTransform::translation},
        {"Lcl Rotation", &FbxTransform::rotation},
        {"Lcl Scaling", &FbxTransform::scaling},
        {"PreRotation", &FbxTransform::preRotation},
        {"PostRotation", &FbxTransform::postRotation},
        {"RotationOffset", &FbxTransform::rotationOffset},
        {"RotationPivot", &FbxTransform::rotationPivot},
        {"ScalingOffset", &FbxTransform::scalingOffset},
        {"ScalingPivot", &FbxTransform::scalingPivot},
        {"GeometricTranslation", &FbxTransform::geometricTranslation},
        {"GeometricRotation", &FbxTransform::geometricRotation},
        {"GeometricScaling", &FbxTransform::geometricScaling}};
    for (const auto& [name, part] : kParts) {
        if (name == property) return part;
    }
    return nullptr;
}

/// T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1.
FbxLocal FbxTransform::local() const {
    Quaternion turn = fromEuler(rotation, rotationActive ? rotationOrder : 0);
    if (rotationActive) {
        const Quaternion post = fromEuler(postRotation);
        turn = productOf(fromEuler(preRotation), productOf(turn, {-post[0], -post[1], -post[2], post[3]}));
    }
    const Vec3d fromPivot = scalingOffset + scalingPivot - scaledBy(scalingPivot, scaling) - rotationPivot;
    return {translation + rotationOffset + rotationPivot + rotationBy(turn).direction(fromPivot), turn,
            scaling};
}

Affine FbxTransform::geometric() const {
    Affine affine = withScale(rotationBy(fromEuler(geometricRotation)), geometricScaling);
    affine.origin = geometricTranslation;
    return affine;
}

Affine FbxPose::whole() const { return withScale(unscaled, scale); }

FbxPose FbxPose::ofChild(const FbxLocal& local, FbxInheritance inheritance) const {
    const Affine parent = whole();
    const bool isWhole = inheritance == FbxInheritance::Whole;
    FbxPose child = {(isWhole ? parent : unscaled) * rotationBy(local.rotation)};
    child.unscaled.origin = parent.point(local.origin);
    if (!isWhole) child.inheritedScale = inheritance == FbxInheritance::AlongOwnAxes ? scale : inheritedScale;
    child.scale = scaledBy(local.scale, child.inheritedScale);
    return child;
}

}  // namespace throng::io
