// Small vectors whose components are either plain floats or whole vectors of lanes.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

struct Vec2 {
    float x, y;
};
struct Vec3 {
    float x, y, z;

    THRONG_INLINE bool operator==(const Vec3& other) const {
        return x == other.x && y == other.y && z == other.z;
    }
};

struct Float2 {
    Float x, y;
};
struct Float3 {
    Float x, y, z;
};

template <class V>
concept Planar = std::is_same_v<V, Vec2> || std::is_same_v<V, Float2>;
template <class V>
concept Spatial = std::is_same_v<V, Vec3> || std::is_same_v<V, Float3>;

THRONG_INLINE Float2 broadcast(Vec2 a) { return {a.x, a.y}; }
THRONG_INLINE Float3 broadcast(Vec3 a) { return {a.x, a.y, a.z}; }
THRONG_INLINE Float2 rightOf(const Float2& a) { return {-a.y, a.x}; }
THRONG_INLINE Vec2 horizontal(Vec3 a) { return {a.x, a.y}; }
THRONG_INLINE Float2 horizontal(const Float3& a) { return {a.x, a.y}; }

// clang-format off
template <Planar V> THRONG_INLINE V operator+(const V& a, const V& b) { return {a.x + b.x, a.y + b.y}; }
template <Planar V> THRONG_INLINE V operator-(const V& a, const V& b) { return {a.x - b.x, a.y - b.y}; }
template <Planar V> THRONG_INLINE V operator*(const V& a, decltype(V::x) s) { return {a.x * s, a.y * s}; }
template <Planar V> THRONG_INLINE auto dot(const V& a, const V& b) { return a.x * b.x + a.y * b.y; }
template <Planar V> THRONG_INLINE auto cross(const V& a, const V& b) { return a.x * b.y - a.y * b.x; }

template <Spatial V> THRONG_INLINE V operator+(const V& a, const V& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
template <Spatial V> THRONG_INLINE V operator-(const V& a, const V& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
template <Spatial V> THRONG_INLINE V operator*(const V& a, decltype(V::x) s) { return {a.x * s, a.y * s, a.z * s}; }
template <Spatial V> THRONG_INLINE auto dot(const V& a, const V& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
template <Spatial V> THRONG_INLINE V min(const V& a, const V& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
template <Spatial V> THRONG_INLINE V max(const V& a, const V& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
// clang-format on

template <Spatial V>
THRONG_INLINE V cross(const V& a, const V& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class V>
THRONG_INLINE auto lengthSquared(const V& a) {
    return dot(a, a);
}
template <class V>
THRONG_INLINE auto length(const V& a) {
    return sqrt(dot(a, a));
}

/// A divisor that stands in for zero: its square and its reciprocal's square are still normal floats.
inline constexpr float kTiny = 1e-18F;

/// The zero vector stays zero.
template <class V>
THRONG_INLINE V normalized(const V& a) {
    return a * (1.0F / max(length(a), kTiny));
}

THRONG_INLINE Float2 select(Mask mask, const Float2& a, const Float2& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y)};
}
THRONG_INLINE Float3 select(Mask mask, const Float3& a, const Float3& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
/// Shortened to `longest`. Lanes that are short enough keep their bits.
template <class V>
THRONG_INLINE V capped(const V& a, Float longest) {
    const Float size = length(a);
    return select(size > longest, a * (longest / max(size, kTiny)), a);
}
THRONG_INLINE Float3 flipSign(const Float3& a, Float sign) {
    return {flipSign(a.x, sign), flipSign(a.y, sign), flipSign(a.z, sign)};
}

THRONG_INLINE Vec3 laneOf(const Float3& a, int lane) {
    return {Spilled(a.x)[lane], Spilled(a.y)[lane], Spilled(a.z)[lane]};
}

}  // namespace throng::simd::THRONG_ISA
