#pragma once

#include <span>

#include "core/base/memory.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// The parts of some triangles that lie inside a box, to draw points from evenly by area.
class AreaGround {
public:
    AreaGround(Allocator& allocator, const Boundsd& box) : box_(box), parts_(allocator) {}

    /// May throw std::bad_alloc.
    void add(Vec3d a, Vec3d b, Vec3d c);

    [[nodiscard]] bool empty() const { return parts_.empty(); }
    /// In cm^2.
    [[nodiscard]] double area() const { return empty() ? 0 : parts_.back().area / 2; }
    /// From three numbers in [0, 1).
    [[nodiscard]] Vec3d pointAt(double share, double u, double v) const;
    /// Appends its points of a triangular lattice, as seen from above. May throw std::bad_alloc.
    void addLattice(double spacing, Array<Vec3d>& points) const;

private:
    struct Part {
        Vec3d corner, first, second;  ///< the last two are edges
        double area;                  ///< twice that of this and all before it
    };

    Boundsd box_;
    Array<Part> parts_;
};

}  // namespace throng::detail
