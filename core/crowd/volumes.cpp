#include "core/crowd/volumes.hpp"

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kMaxVolumes = std::size_t{1} << 24;

Status validate(const Volume& volume) {
    THRONG_TRY(checkBox(volume.box, "its box"));
    if (!volume.hull.empty())
        THRONG_TRY(checkRange("the number of its hull's points", volume.hull.size(), 4, kMaxHullPoints));
    THRONG_TRY(checkPositions("its hull's point ", volume.hull));
    THRONG_TRY(checkRange("fluidFriction", volume.fluidFriction, 0, kMaxFluidFriction));
    return checkRange("terminalSpeed", volume.terminalSpeed, 0, kMaxSpeed);
}

simd::VolumeFace faceThrough(Vec3d point, Vec3d normal) {
    return {toKernelPoint(point),
            {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z)}};
}

// These two return the bounds.

Boundsd addBoxFaces(const Boundsd& box, const Rotation& rotation, Array<simd::VolumeFace>& faces) {
    const auto turned = [&](int corner) {
        return box.center() + rotation * (cornerOf(box, corner) - box.center());
    };
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d normal;
        normal[axis] = 1;
        faces.push_back(faceThrough(turned(0), rotation * normal * -1));
        faces.push_back(faceThrough(turned(7), rotation * normal));
    }
    Boundsd bounds = kEmptyBounds;
    for (int corner = 0; corner < 8; ++corner) include(bounds, turned(corner));
    return bounds;
}

/// A face is any plane through three points that has the rest on one side, and some of them off it.
Boundsd addHullFaces(std::span<const Vec3d> points, Array<simd::VolumeFace>& faces) {
    Boundsd bounds = kEmptyBounds;
    for (const Vec3d point : points) include(bounds, point);
    const double tolerance = 1e-6 * longestSide(bounds);
    Array<Vec3d> normals(faces.get_allocator().host());
    const auto tryPlane = [&](Vec3d corner, Vec3d across) {
        if (length(across) <= tolerance * longestSide(bounds)) return;
        Vec3d normal = across * (1 / length(across));
        bool above = false, below = false;
        for (const Vec3d point : points) {
            above |= dot(point - corner, normal) > tolerance;
            below |= dot(point - corner, normal) < -tolerance;
            if (above && below) return;
        }
        if (above) normal = normal * -1;
        if (above == below ||
            std::ranges::any_of(normals, [&](Vec3d known) { return dot(known, normal) > 1 - 1e-9; }))
            return;
        normals.push_back(normal);
        faces.push_back(faceThrough(corner, normal));
    };
    for (std::size_t a = 0; a < points.size(); ++a) {
        for (std::size_t b = a + 1; b < points.size(); ++b) {
            for (std::size_t c = b + 1; c < points.size(); ++c)
                tryPlane(points[a], cross(points[b] - points[a], points[c] - points[a]));
        }
    }
    return bounds;
}

}  // namespace

Status Volumes::add(const Volume& volume, Array<TreeItem>& items) {
    THRONG_TRY(validate(volume));
    const Result<Rotation> rotation = toRotation(volume.rotation);
    THRONG_TRY(rotation.status());
    given_.push_back({volume, points_.size(), volume.hull.size()});
    given_.back().volume.hull = {};
    for (std::size_t i = 0; i < volume.hull.size(); ++i) points_.push_back(volume.hull[i]);

    const std::size_t firstFace = faces_.size();
    const Quat& turn = volume.rotation;
    const bool fillsBounds = volume.hull.empty() && Vec3d{turn.x, turn.y, turn.z} == Vec3d();
    Boundsd bounds = volume.hull.empty() ? addBoxFaces(volume.box, *rotation, faces_)
                                         : addHullFaces(std::span(points_).last(volume.hull.size()), faces_);
    if (fillsBounds) bounds = volume.box;
    if (faces_.size() < firstFace + 4) return invalid("its hull's points lie in one plane");
    if (faces_.size() > 6 * kMaxVolumes)
        return invalid("the volumes have more than ", 6 * kMaxVolumes, " faces");
    THRONG_TRY(checkBox(bounds, "its turned box"));
    if (volume.water) water_ = joined(water_, bounds);
    items.push_back(worldItem(bounds, static_cast<std::int32_t>(packed_.size())));
    packed_.push_back({toKernelPoint(bounds.min), toKernelPoint(bounds.max),
                       static_cast<std::int32_t>(firstFace),
                       static_cast<std::int32_t>(faces_.size() - firstFace), fillsBounds,
                       volume.fluidFriction, volume.terminalSpeed, volume.water});
    return {};
}

Result<Volumes> Volumes::with(Strided<const Volume> volumes) const {
    if (volumes.size() > kMaxVolumes)
        return fail(ErrorCode::LimitExceeded, "there are ", volumes.size(), " volumes; the limit is ",
                    kMaxVolumes);
    Allocator& allocator = given_.get_allocator().host();
    Volumes made(allocator, {.terminalSpeed = terminalSpeed_, .fluidFriction = friction_});
    Array<TreeItem> items(allocator);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        if (const Status fault = made.add(volumes[i], items); !fault)
            return invalid("volume ", i, ": ", fault.message());
    }
    if (!items.empty()) buildBoxTree(items, made.nodes_);
    return made;
}

Volume Volumes::withHull(const Given& given) const {
    Volume volume = given.volume;
    volume.hull = {points_.data() + given.firstPoint, given.pointCount};
    return volume;
}

Result<Volumes> Volumes::shiftedBy(Vec3d offset) const {
    Volumes moved = *this;
    for (Vec3d& point : moved.points_) point = point + offset;
    Array<Volume> all(given_.get_allocator().host());
    for (const Given& given : given_) {
        all.push_back(moved.withHull(given));
        if (given.pointCount == 0) all.back().box = shifted(given.volume.box, offset);
    }
    return with(all);
}

}  // namespace throng::detail
