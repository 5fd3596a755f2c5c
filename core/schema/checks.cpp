// The validators that follow from the tables in this folder.
#include "core/base/error.hpp"
#include "throng/schema/avoidance.hpp"
#include "throng/schema/character.hpp"

namespace throng {
namespace {

/// Of a field that has several numbers.
template <class Number>
Status checkPart(std::string_view what, std::string_view part, Number value, Number low, Number high) {
    const Status status = checkRange(part, value, low, high);
    return status ? status : invalid(what, ".", status.message());
}

}  // namespace

Status checkField(std::string_view what, const Field<int>& field, int value) {
    return checkRange(what, value, field.low, field.high);
}

Status checkField(std::string_view what, const Field<float>& field, float value) {
    return checkRange(what, value, field.low, field.high);
}

Status checkField(std::string_view what, const Field<Rotator>& field, const Rotator& value) {
    THRONG_TRY(checkPart(what, "pitch", value.pitch, field.low.pitch, field.high.pitch));
    THRONG_TRY(checkPart(what, "yaw", value.yaw, field.low.yaw, field.high.yaw));
    return checkPart(what, "roll", value.roll, field.low.roll, field.high.roll);
}

Status checkField(std::string_view what, const Field<std::optional<Vec3d>>& field,
                  const std::optional<Vec3d>& value) {
    if (!value) return {};
    THRONG_TRY(checkPart(what, "x", value->x, field.low->x, field.high->x));
    THRONG_TRY(checkPart(what, "y", value->y, field.low->y, field.high->y));
    return checkPart(what, "z", value->z, field.low->z, field.high->z);
}

Status validate(const AvoidanceDef& def) { return checkFields(def); }
Status validate(const CharacterDef& def) { return checkFields(def); }

}  // namespace throng
