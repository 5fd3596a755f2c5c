// The host's links that no mesh connects, and that are not optional.
#pragma once

#include "core/navigation/tiled_mesh.hpp"

namespace throng::detail::nav {

/// Its calls may throw std::bad_alloc.
class MissingLinks {
public:
    /// The links must outlive it. At first all are missing that are not optional.
    MissingLinks(std::span<const NavLink> links, Allocator& allocator);

    /// Strikes out those that a mesh with these links connects.
    void lookIn(const TiledMesh& mesh);

    [[nodiscard]] bool empty() const { return missing_.empty(); }
    template <class Visit>
    void forEachEnd(const Visit& visit) const {
        for (const Missing& own : missing_) {
            visit(links_[own.index].from);
            visit(links_[own.index].to);
        }
    }
    /// Refuses the first. `origin` is where the links' frame lies in the world.
    [[nodiscard]] Status check(Vec3d origin) const;

private:
    struct Missing {
        std::size_t index;
        bool hasStart = false, hasEnd = false;  ///< on any of the meshes
    };

    std::span<const NavLink> links_;
    Array<Missing> missing_;
};

}  // namespace throng::detail::nav
