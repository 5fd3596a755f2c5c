#include "core/crowd/gravity.hpp"

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kMaxGravityVolumes = std::size_t{1} << 24;

template <class... Parts>
Status checkDirection(Vec3 direction, const Parts&... what) {
    if (isWithin(direction, std::numeric_limits<float>::max()) && direction != Vec3()) return {};
    return invalid(what..., " is ", direction, "; it must be finite and not zero");
}

bool hasAxis(GravityKind kind) {
    return kind == GravityKind::TowardAxis || kind == GravityKind::AwayFromAxis;
}
bool hasBox(const GravityVolume& volume) { return volume.box.min != volume.box.max; }

Status validate(const GravityVolume& volume) {
    THRONG_TRY(
        checkRange("kind", static_cast<int>(volume.kind), 0, static_cast<int>(GravityKind::AwayFromAxis)));
    THRONG_TRY(checkPosition(volume.point, "its point"));
    if (volume.kind == GravityKind::Constant || hasAxis(volume.kind))
        THRONG_TRY(checkDirection(volume.direction, "its direction"));
    THRONG_TRY(checkRange("radius", volume.radius, 0, std::numeric_limits<float>::infinity()));
    return checkBox(volume.box, "its box");
}

Boundsd boundsOf(const GravityVolume& volume) {
    if (hasBox(volume)) return volume.box;
    const double reach = volume.radius > 0 && !hasAxis(volume.kind) ? volume.radius : kHuge;
    Boundsd bounds;
    for (int axis = 0; axis < 3; ++axis) {
        bounds.min[axis] = std::max(volume.point[axis] - reach, -kMaxCoordinate);
        bounds.max[axis] = std::min(volume.point[axis] + reach, kMaxCoordinate);
    }
    return bounds;
}

simd::GravityVolume toKernelForm(const GravityVolume& volume) {
    const Boundsd bounds = boundsOf(volume);
    simd::GravityVolume packed = {toKernelPoint(bounds.min), toKernelPoint(bounds.max),
                                  toKernelPoint(volume.point)};
    packed.radius = volume.radius > 0 ? volume.radius : std::numeric_limits<float>::infinity();
    const bool isConstant = volume.kind == GravityKind::Constant;
    if (!isConstant)
        packed.pull =
            volume.kind == GravityKind::TowardPoint || volume.kind == GravityKind::TowardAxis ? 1 : -1;
    if (!isConstant && !hasAxis(volume.kind)) return packed;
    const Vec3 against = narrowed(Frame(upAgainst(volume.direction)).up());
    for (int axis = 0; axis < 3; ++axis) (isConstant ? packed.up : packed.axis)[axis] = against[axis];
    return packed;
}

}  // namespace

Result<GravityVolumes> GravityVolumes::with(Strided<const GravityVolume> volumes, Vec3d offset) const {
    if (volumes.size() > kMaxGravityVolumes)
        return fail(ErrorCode::LimitExceeded, "there are ", volumes.size(), " gravity volumes; the limit is ",
                    kMaxGravityVolumes);
    Allocator& allocator = given_.get_allocator().host();
    GravityVolumes made(allocator);
    Array<TreeItem> items(allocator);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        GravityVolume volume = volumes[i];
        volume.point = volume.point + offset;
        if (hasBox(volume)) volume.box = shifted(volume.box, offset);
        if (const Status fault = validate(volume); !fault)
            return invalid("gravity volume ", i, ": ", fault.message());
        made.given_.push_back(volume);
        made.packed_.push_back(toKernelForm(volume));
        items.push_back(worldItem(boundsOf(volume), static_cast<std::int32_t>(i)));
    }
    if (!items.empty()) buildBoxTree(items, made.nodes_);
    return made;
}

Status checkGravityDirections(Strided<const Vec3> directions) {
    for (std::size_t i = 0; i < directions.size(); ++i)
        THRONG_TRY(checkDirection(directions[i], "gravity direction ", i));
    return {};
}

bool areAllDown(Strided<const Vec3> directions) {
    for (std::size_t i = 0; i < directions.size(); ++i) {
        if (upAgainst(directions[i]) != Vec3()) return false;
    }
    return true;
}

Frame shownFrameOf(const ConstLane& lane, Vec3 lag) {
    const Frame now(lane.gravity != nullptr ? lane.get(lane.gravity->shownUp) : Vec3());
    const Vec3d then = now.up() + widened(lag);
    return lag != Vec3() && dot(then, then) > 1e-6 ? Frame(storedUp(then)) : now;
}

Vec3 toWorldAngles(const ConstLane& lane, Vec3 angles, Vec3 lag) {
    if (lane.gravity == nullptr) return angles;
    const Frame shown = shownFrameOf(lane, lag);
    return shown.anglesInWorld(shown.anglesFrom(lane.frame(), angles));
}

Vec3 fromWorldAngles(const ConstLane& lane, Vec3 angles) {
    if (lane.gravity == nullptr) return angles;
    const Frame shown = shownFrameOf(lane);
    return lane.frame().anglesFrom(shown, shown.anglesInFrame(angles));
}

Vec3 CrowdState::upAt(Vec3d point, Vec3 ownUp) const {
    const AnchoredPosition position(point);
    float up[] = {ownUp.x, ownUp.y, ownUp.z};
    kernels.findUp(gravityVolumes.view(), position.anchor, position.offset, up);
    return {up[0], up[1], up[2]};
}

void CrowdState::standAlong(const Lane& lane, Vec3 up) const {
    const float parts[] = {up.x, up.y, up.z};
    kernels.standAlong(
        {lane.motion, lane.drive, lane.pursuit, *lane.gravity, lane.control, nullptr, lane.index}, parts);
}

}  // namespace throng::detail
