// Between the host's axes and units and Throng's.
#pragma once

#include <algorithm>
#include <cmath>

#include "throng/c/context.h"
#include "throng/geometry.hpp"

namespace throng::c {

/// Whether a vector changes with the unit.
enum class Measure : std::uint8_t { Direction, Length };

class Space {
public:
    /// Throws a Failure unless the three axes differ, the unit is within reason and the winding is known.
    explicit Space(const throng_space& space);

    /// The host's axis that holds Throng's axis k.
    [[nodiscard]] int axisOf(int k) const { return axes_[k]; }
    /// What a component of the host's is multiplied by to give Throng's axis k.
    [[nodiscard]] double factorOf(int k, Measure measure) const {
        return measure == Measure::Length ? signs_[k] * unit_ : signs_[k];
    }
    [[nodiscard]] bool mirrors() const { return handedness_ < 0; }
    /// Throng's own fronts are clockwise.
    [[nodiscard]] bool windsCounterclockwise() const {
        return winding_ == THRONG_WINDING_CROSS_PRODUCT ? mirrors()
                                                        : winding_ == THRONG_WINDING_COUNTERCLOCKWISE;
    }

    template <class Number>
    [[nodiscard]] Number in(Number length) const
        requires std::is_floating_point_v<Number>
    {
        return static_cast<Number>(length * unit_);
    }
    template <class Number>
    [[nodiscard]] Number out(Number length) const
        requires std::is_floating_point_v<Number>
    {
        return static_cast<Number>(length / unit_);
    }

    [[nodiscard]] Vec3 in(throng_vec3 v, Measure measure = Measure::Length) const {
        return inward(Vec3{v.x, v.y, v.z}, measure);
    }
    [[nodiscard]] Vec3d in(throng_dvec3 v) const { return inward(Vec3d{v.x, v.y, v.z}, Measure::Length); }
    [[nodiscard]] throng_vec3 out(Vec3 v, Measure measure = Measure::Length) const {
        const Vec3 host = outward(v, measure);
        return {host.x, host.y, host.z};
    }
    [[nodiscard]] throng_dvec3 out(Vec3d v) const {
        const Vec3d host = outward(v, Measure::Length);
        return {host.x, host.y, host.z};
    }

    [[nodiscard]] Boundsd in(const throng_box& box) const { return ordered(in(box.min), in(box.max)); }
    [[nodiscard]] throng_box out(const Boundsd& box) const {
        const auto [low, high] =
            ordered(outward(box.min, Measure::Length), outward(box.max, Measure::Length));
        return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    }

    /// A mirror reverses the way that an axis turns.
    [[nodiscard]] Transform in(const throng_transform& transform) const {
        const throng_quat& q = transform.rotation;
        const Vec3d axis = inward(Vec3d{q.x, q.y, q.z}, Measure::Direction) * handedness_;
        return {in(transform.position),
                axis == Vec3d() && q.w == 0 ? Quat() : Quat{axis.x, axis.y, axis.z, q.w}};
    }

    [[nodiscard]] throng_transform out(const Transform& transform) const {
        const Quat& q = transform.rotation;
        const Vec3 axis = narrowed(outward(Vec3d{q.x, q.y, q.z}, Measure::Direction) * handedness_);
        return {out(transform.translation), {axis.x, axis.y, axis.z, static_cast<float>(q.w)}};
    }

    /// For a value an axis that has no sign, such as a scale.
    [[nodiscard]] Vec3 reorderIn(Vec3 v) const { return {v[axes_[0]], v[axes_[1]], v[axes_[2]]}; }

private:
    template <class T>
    [[nodiscard]] Vector3<T> inward(Vector3<T> host, Measure measure) const {
        Vector3<T> own;
        for (int k = 0; k < 3; ++k) own[k] = static_cast<T>(host[axes_[k]] * factorOf(k, measure));
        return own;
    }
    template <class T>
    [[nodiscard]] Vector3<T> outward(Vector3<T> own, Measure measure) const {
        Vector3<T> host;
        for (int k = 0; k < 3; ++k) host[axes_[k]] = static_cast<T>(own[k] / factorOf(k, measure));
        return host;
    }
    /// A NaN stays in it, to be refused.
    static Boundsd ordered(Vec3d a, Vec3d b) {
        for (int k = 0; k < 3; ++k) {
            if (a[k] > b[k]) std::swap(a[k], b[k]);
        }
        return {a, b};
    }

    int axes_[3] = {};
    double signs_[3] = {};
    double unit_;
    throng_winding winding_;
    double handedness_ = 1;
};

}  // namespace throng::c
