#include "core/spatial/positions.hpp"

#include "core/base/error.hpp"

namespace throng::detail {

Status checkAxesAgree(const Positions& positions) {
    if (positions.y.size() == positions.size() && positions.z.size() == positions.size()) return {};
    return invalid("the positions have ", positions.x.size(), " x, ", positions.y.size(), " y and ",
                   positions.z.size(), " z values; the counts must be equal");
}

Status checkSize(std::string_view what, std::size_t size, std::size_t expected, bool mayBeEmpty) {
    if (size == expected || (mayBeEmpty && size == 0)) return {};
    return invalid("there are ", size, " ", what, "; there must be ", expected, mayBeEmpty ? " or none" : "");
}

Status checkPoint(std::string_view what, Vec3 point) {
    if (isWithin(point, kMaxSpatialCoordinate)) return {};
    return invalid(what, " is ", point, "; each coordinate must be a number within ", kMaxSpatialCoordinate,
                   " of zero");
}

Status checkBox(std::string_view what, const Bounds& box) {
    const bool ordered = box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
    if (ordered && isWithin(box.min, kMaxSpatialCoordinate) && isWithin(box.max, kMaxSpatialCoordinate)) {
        return {};
    }
    return invalid(what, " runs from ", box.min, " to ", box.max,
                   "; min must not exceed max, and both must be within ", kMaxSpatialCoordinate, " of zero");
}

bool isPlainArray(Strided<const float> values, std::size_t floatsApart) {
    return values.strideBytes() == floatsApart * sizeof(float) &&
           reinterpret_cast<std::uintptr_t>(values.first()) % alignof(float) == 0;
}

void PositionBlock::fill(simd::Target target, const Positions& positions, std::size_t first,
                         std::size_t count) {
    const float* triples = positions.x.first();
    if (isPlainArray(positions.x, 3) && isPlainArray(positions.y, 3) && isPlainArray(positions.z, 3) &&
        positions.y.first() == triples + 1 && positions.z.first() == triples + 2) {
        simd::mortonKernels(target).unpack(triples + 3 * first, static_cast<int>(count), axis[0], axis[1],
                                           axis[2]);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) set(index, positions[first + index]);
}

}  // namespace throng::detail
