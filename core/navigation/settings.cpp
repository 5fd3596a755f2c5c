#include "core/navigation/settings.hpp"

namespace throng::detail::nav {
namespace {

Status checkCost(float cost, std::string_view owner, std::size_t index) {
    if (cost == kNoWay || (cost >= kMinNavCost && cost <= kMaxNavCost)) return {};
    return invalid("the cost of ", owner, index, " is ", cost, "; it must be from ", kMinNavCost, " to ",
                   kMaxNavCost, ", or infinite");
}

Status checkLink(const NavLink& link, std::size_t index) {
    THRONG_TRY(checkPosition(link.from, "the start of link ", index));
    THRONG_TRY(checkPosition(link.to, "the end of link ", index));
    if (link.kind > LinkKind::Host) return invalid("link ", index, " is of no known kind");
    if (link.extraCost >= 0 && link.extraCost <= kMaxCoordinate) return {};
    return invalid("the extra cost of link ", index, " is ", link.extraCost, "; it must be from 0 to ",
                   kMaxCoordinate);
}

}  // namespace

Cost toCost(float cost) {
    return static_cast<Cost>(cost == kNoWay ? 0 : std::floor(cost * kPlainCost + 0.5F));
}

Result<MeshOptions> MeshOptions::from(const NavMeshDef& def, Allocator& allocator) {
    constexpr std::uint32_t kMostTiles = 1U << 22;
    THRONG_TRY(checkRange("cellSize", def.cellSize, kMinNavCellSize, kMaxNavCellSize));
    THRONG_TRY(checkRange("maxTiles", def.maxTiles, 1, kMostTiles));
    THRONG_TRY(checkRange("the number of links", def.links.size(), 0, kMaxNavLinks));
    MeshOptions options(allocator);
    options.cellSize = def.cellSize;
    options.maxTiles = def.maxTiles;
    options.usesHostMesh = def.usesHostMesh;
    for (std::size_t i = 0; i < def.surfaces.size(); ++i) {
        THRONG_TRY(checkCost(def.surfaces[i].cost, "surface ", def.surfaces[i].surface));
        options.surfaces.push_back(def.surfaces[i]);
    }
    std::ranges::sort(options.surfaces, {}, &SurfaceCost::surface);
    const auto twice = std::ranges::adjacent_find(options.surfaces, {}, &SurfaceCost::surface);
    if (twice != options.surfaces.end()) return invalid("surface ", twice->surface, " has two costs");
    for (std::size_t i = 0; i < def.volumes.size(); ++i) {
        THRONG_TRY(checkBox(def.volumes[i].box, "cost volume ", i));
        THRONG_TRY(checkCost(def.volumes[i].cost, "volume ", i));
        options.volumes.push_back(def.volumes[i]);
    }
    for (std::size_t i = 0; i < def.links.size(); ++i) {
        THRONG_TRY(checkLink(def.links[i], i));
        options.links.push_back(def.links[i]);
    }
    return options;
}

Cost MeshOptions::costOf(std::uint32_t surface) const {
    const auto found = std::ranges::lower_bound(surfaces, surface, {}, &SurfaceCost::surface);
    return found != surfaces.end() && found->surface == surface ? toCost(found->cost) : kPlainCost;
}

Walker Walker::of(const CharacterDef& def) {
    return {def.radius,         2 * def.halfHeight, def.stepHeight,
            def.walkableFloorZ, def.maxDropHeight,  def.collisionLayers};
}

Status Settings::check(const Walker& walker, const MeshOptions& options) {
    if (walker.radius <= kMaxNavRadiusCells * options.cellSize) return {};
    return fail(ErrorCode::LimitExceeded, "a radius of ", walker.radius, " is over ", kMaxNavRadiusCells,
                " navigation cells of ", options.cellSize, "; raise the cell size");
}

Settings::Settings(const Walker& walker, const MeshOptions& options)
    : Walker(walker),
      cell(options.cellSize),
      pixel(cell / kCellPixels),
      tile(cell * kTileCells),
      usesHostMesh(options.usesHostMesh),
      // At least a pixel, so that the thinnest wall parts the pixels on its two sides.
      erosion(std::max(usesHostMesh ? 0 : radius + 1, 1.02F * pixel)),
      growth(usesHostMesh ? erosion + 0.75F * pixel : 0.6F * pixel),
      kerb(std::max(std::min(radius * (1 - walkableZ), stepHeight), 0.5F)),
      reach(static_cast<int>(std::ceil((erosion - pixel / 2) / cell))),
      dropReach(2 * radius + 5 * pixel),
      margin(std::max(static_cast<float>(reach + 1) * cell + growth,
                      maxDropHeight > 0 ? dropReach + radius + pixel : 0)),
      snap(1.5F * radius + 3 * pixel),
      footing(radius > 2 * pixel ? std::min(snap, 1.8F * radius) : snap),
      storey(std::max(height / 2, std::min(stepHeight, height) + cell)) {
    if (usesHostMesh) walkableZ = std::min(walkableZ, 0.2F);
}

}  // namespace throng::detail::nav
