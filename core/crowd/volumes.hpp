#pragma once

#include "core/level/box_tree.hpp"
#include "simd/movement/scenery_data.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// A world's volumes, and the tree that the kernels find them in.
class Volumes {
public:
    Volumes(Allocator& allocator, const WorldDef& def)
        : volumes_(allocator),
          packed_(allocator),
          nodes_(allocator),
          friction_(def.fluidFriction),
          terminalSpeed_(def.terminalSpeed) {}

    /// The same air, with these volumes in it, moved by `offset`. May throw std::bad_alloc.
    [[nodiscard]] Result<Volumes> with(Strided<const Volume> volumes, Vec3d offset = {}) const;

    [[nodiscard]] std::span<const Volume> all() const { return volumes_; }
    /// Its Z; infinite without any.
    [[nodiscard]] double lowestWater() const { return lowestWater_; }
    [[nodiscard]] simd::VolumeView view() const {
        return {volumes_.empty() ? nullptr : nodes_.data(), packed_.data(), friction_, terminalSpeed_};
    }

    static void visitState(const Archive<Volumes>& archive);

private:
    Array<Volume> volumes_;
    Array<simd::Volume> packed_;  ///< beside volumes_
    Array<simd::TreeNode> nodes_;
    float friction_, terminalSpeed_;
    double lowestWater_ = kHuge;
};

}  // namespace throng::detail
