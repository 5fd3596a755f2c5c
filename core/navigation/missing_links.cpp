#include "core/navigation/missing_links.hpp"

namespace throng::detail::nav {

MissingLinks::MissingLinks(std::span<const NavLink> links, Allocator& allocator)
    : links_(links), missing_(allocator) {
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (!links[i].optional) missing_.push_back({i});
    }
}

void MissingLinks::lookIn(const TiledMesh& mesh) {
    // The host's links come first, in their order. As a size, a drop's index is above them all.
    const auto indexOf = [](const Link& link) { return static_cast<std::size_t>(link.index); };
    std::erase_if(missing_, [&](const Missing& own) {
        return std::ranges::binary_search(mesh.plan.links, own.index, {}, indexOf);
    });
    for (auto& [index, hasStart, hasEnd] : missing_) {
        hasStart = hasStart || mesh.layout().locate(links_[index].from);
        hasEnd = hasEnd || mesh.layout().locate(links_[index].to);
    }
}

Status MissingLinks::check(Vec3d origin) const {
    if (missing_.empty()) return {};
    const auto& [index, hasStart, hasEnd] = missing_.front();
    if (hasStart && hasEnd)
        return invalid(
            "link ", index,
            " cannot be connected: no one size of walker can stand at both of its ends, or a tile has over ",
            kMostLinkEndsInATile, " ends of links");
    return invalid(
        "link ", index, hasStart ? " ends at " : " starts at ",
        (hasStart ? links_[index].to : links_[index].from) + origin,
        ", which is not on ground that a walker can stand on; make it optional if its ground comes later");
}

}  // namespace throng::detail::nav
