// Reading and writing a block's columns, a vector of lanes or one character at a time.
#pragma once

#include "simd/lanes/vec.hpp"
#include "simd/movement/motion_data.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE Float2 load(const Column2& column, int lane) {
    return {load(column.x + lane), load(column.y + lane)};
}
THRONG_INLINE Float3 load(const Column3& column, int lane) {
    return {load(column.x + lane), load(column.y + lane), load(column.z + lane)};
}
THRONG_INLINE void store(Column3& column, int lane, const Float3& value) {
    store(column.x + lane, value.x);
    store(column.y + lane, value.y);
    store(column.z + lane, value.z);
}

THRONG_INLINE Vec3 get(const Column3& column, int lane) {
    return {column.x[lane], column.y[lane], column.z[lane]};
}
THRONG_INLINE void set(Column3& column, int lane, Vec3 value) {
    column.x[lane] = value.x;
    column.y[lane] = value.y;
    column.z[lane] = value.z;
}

THRONG_INLINE Mask hasFlag(Int flags, std::int32_t flag) { return (flags & flag) == flag; }

}  // namespace throng::simd::THRONG_ISA
