// The axes of a character whose gravity is not down.
#pragma once

#include "simd/lanes/vec.hpp"

namespace throng::simd::THRONG_ISA {

template <Spatial V>
struct FrameOf {
    V x, y, z;

    [[nodiscard]] THRONG_INLINE V toFrame(const V& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
    [[nodiscard]] THRONG_INLINE V toWorld(const V& v) const { return x * v.x + y * v.y + z * v.z; }
    /// The half size, along the world's axes, of a box in this frame.
    [[nodiscard]] THRONG_INLINE V spanOf(const V& halfSize) const {
        const auto sizes = [](const V& v) THRONG_INLINE_LAMBDA { return V{abs(v.x), abs(v.y), abs(v.z)}; };
        return sizes(x) * halfSize.x + sizes(y) * halfSize.y + sizes(z) * halfSize.z;
    }
};
using Frame = FrameOf<Vec3>;
using FrameLanes = FrameOf<Float3>;

/// The world's axes after the shortest turn that takes Z to this unit vector, or half a turn about X if that
/// is straight down. core/base/frame.cpp has the same in double precision.
template <Spatial V>
THRONG_INLINE FrameOf<V> frameAlong(const V& up) {
    using Number = decltype(V::x);
    const Number flat = up.x * up.x + up.y * up.y;
    const Number below = (1.0F - up.z) / max(flat, Number(1e-20F));  // 1 / (1 + z), without the cancellation
    const auto isPole = select(up.z < 0.0F, flat, Number(1.0F)) < 1e-20F;
    const Number scale =
        select(isPole, Number(0.0F), select(up.z < 0.0F, below, 1.0F / max(1.0F + up.z, Number(1.0F))));
    const Number mixed = 0.0F - up.x * up.y * scale;
    return {{1.0F - up.x * up.x * scale, mixed, 0.0F - up.x},
            {mixed, select(isPole, Number(-1.0F), 1.0F - up.y * up.y * scale), 0.0F - up.y},
            up};
}

}  // namespace throng::simd::THRONG_ISA
