#pragma once

#include "throng/geometry.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

/// Adds an offset to the positions in a scene, or in a part of one.
class SceneMover {
public:
    explicit SceneMover(Vec3d offset) : offset_(offset) {}

    /// All but its level.
    void move(Scene& scene) const;

    /// A copy, with the very same bits if there is no offset.
    template <class T>
    [[nodiscard]] T moved(T value) const {
        if (offset_ != Vec3d()) move(value);
        return value;
    }

private:
    void move(Vec3d& point) const { point = point + offset_; }
    void move(Boundsd& box) const { box = shifted(box, offset_); }
    void move(Orders& orders) const { moveAll(orders.goals, orders.waypoints); }
    void move(ScatterDef& def) const { moveAll(def.area, def.keepOut, def.around, def.canReach); }
    void move(SceneRegion& entry) const {
        if (!entry.around) moveAll(entry.region.a, entry.region.b);
    }
    template <class T>
    void move(std::vector<T>& values) const {
        for (T& value : values) move(value);
    }
    template <class T>
    void move(std::optional<T>& value) const {
        if (value) move(*value);
    }
    template <class... Values>
    void moveAll(Values&... values) const {
        (move(values), ...);
    }

    Vec3d offset_;
};

}  // namespace throng::io
