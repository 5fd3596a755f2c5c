#pragma once

#include "core/level/box_tree.hpp"
#include "simd/movement/scenery_data.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// A world's volumes, and the tree that the kernels find them in.
class Volumes {
public:
    Volumes(Allocator& allocator, const WorldDef& def)
        : given_(allocator),
          points_(allocator),
          packed_(allocator),
          faces_(allocator),
          nodes_(allocator),
          friction_(def.fluidFriction),
          terminalSpeed_(def.terminalSpeed) {}

    /// The same air, with these volumes in it. May throw std::bad_alloc.
    [[nodiscard]] Result<Volumes> with(Strided<const Volume> volumes) const;
    [[nodiscard]] Result<Volumes> shiftedBy(Vec3d offset) const;

    /// Empty without any.
    [[nodiscard]] const Boundsd& waterBounds() const { return water_; }
    [[nodiscard]] simd::VolumeView view() const {
        return {given_.empty() ? nullptr : nodes_.data(), packed_.data(), faces_.data(), friction_,
                terminalSpeed_};
    }

    static void visitState(const Archive<Volumes>& archive);

private:
    struct Given {
        Volume volume;  ///< without its hull
        std::size_t firstPoint, pointCount;
    };

    [[nodiscard]] Volume withHull(const Given& given) const;
    Status add(const Volume& volume, Array<TreeItem>& items);

    Array<Given> given_;
    Array<Vec3d> points_;
    Array<simd::Volume> packed_;  ///< beside given_
    Array<simd::VolumeFace> faces_;
    Array<simd::TreeNode> nodes_;
    float friction_, terminalSpeed_;
    Boundsd water_ = kEmptyBounds;
};

}  // namespace throng::detail
