// Where in a world characters stay awake.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/character.hpp"
#include "throng/math.hpp"
#include "throng/strided.hpp"

namespace throng {

struct ActiveRegion {
    enum class Shape : std::uint8_t {
        Sphere,  ///< of `radius` about `a`
        Box,     ///< with `a` and `b` at opposite corners
        Node,    ///< the smallest node of the grid that holds `a` and `b`
    };

    Shape shape = Shape::Sphere;
    Vec3d a, b;
    float radius = 0;
    /// If not null, the points are relative to this character's feet, and the region ends when it is removed.
    Character follows;

    static ActiveRegion sphere(Vec3d center, float radius) { return {Shape::Sphere, center, {}, radius, {}}; }
    static ActiveRegion box(Vec3d a, Vec3d b) { return {Shape::Box, a, b, 0, {}}; }
    static ActiveRegion node(Vec3d a, Vec3d b) { return {Shape::Node, a, b, 0, {}}; }
    static ActiveRegion around(Character character, float radius) {
        return {Shape::Sphere, {}, {}, radius, character};
    }
};

struct ActivationDef {
    Strided<const ActiveRegion> regions;
    std::uint32_t groups = ~0U;  ///< only characters in one of these ever sleep
    /// The grid that Node regions choose from. By default it covers the level as it is now, and 5 m around.
    std::optional<Boundsd> gridBox;
    int gridDepth = 10;
};

}  // namespace throng
