#include "throng/activation.hpp"

#include <iterator>

#include "core/base/change_lock.hpp"
#include "core/base/memory.hpp"
#include "core/spatial/id_sort.hpp"
#include "core/spatial/query_checks.hpp"
#include "throng/morton.hpp"

namespace throng {
namespace detail {

struct ActivationState {
    Array<std::uint32_t> active, entered, left;
    ChangeLock lock;

    // Scratch for an update.
    Array<Bounds> nodeBoxes;
    HitLists hits;
    Array<std::uint32_t> found, spare;

    explicit ActivationState(Allocator& allocator)
        : active(allocator),
          entered(allocator),
          left(allocator),
          nodeBoxes(allocator),
          found(allocator),
          spare(allocator) {}
};

namespace {

Status findNodeBoxes(const ActivationRegions& regions, Array<Bounds>& boxes) {
    boxes.clear();
    if (!regions.nodes.empty() && regions.grid == nullptr) return invalid("node regions need a grid");
    for (std::size_t index = 0; index < regions.nodes.size(); ++index) {
        const NodeRegion region = regions.nodes[index];
        const Result<MortonNode> node = regions.grid->nodeHolding(region.a, region.b);
        if (!node) return fail(node.status().code(), "node region ", index, ": ", node.status().message());
        boxes.push_back(*regions.grid->box(*node));
    }
    return {};
}

/// Leaves the ids that touch a region in state.found.
Status findActive(ActivationState& state, const Octree& tree, const ActivationRegions& regions) {
    const auto filterFor = [&](std::size_t count) {
        return QueryFilter{Strided<const std::uint32_t>::repeat(regions.mask, count)};
    };
    Array<std::uint32_t>& found = state.found;
    int lists = 0;
    const auto keepHits = [&](Status searched) {
        for (std::size_t region = 0; searched && region < state.hits.size(); ++region) {
            const std::span<const std::uint32_t> ids = state.hits[region];
            found.insert(found.end(), ids.begin(), ids.end());
            lists += ids.empty() ? 0 : 1;
        }
        return searched;
    };
    found.clear();
    THRONG_TRY(findNodeBoxes(regions, state.nodeBoxes));
    THRONG_TRY(keepHits(tree.findInSpheres(regions.spheres, state.hits, filterFor(regions.spheres.size()))));
    THRONG_TRY(keepHits(tree.findInBoxes(regions.boxes, state.hits, filterFor(regions.boxes.size()))));
    THRONG_TRY(keepHits(tree.findInBoxes(state.nodeBoxes, state.hits, filterFor(state.nodeBoxes.size()))));
    if (lists > 1) {
        state.spare.resize(found.capacity());
        sortIds(found.data(), found.size(), state.spare.data());
    }
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return {};
}

}  // namespace
}  // namespace detail

Result<Activation> Activation::create(Allocator* allocator) {
    return guarded([&]() -> Result<Activation> {
        Allocator& memory = allocatorOrHeap(allocator);
        return Activation(makeOwned<detail::ActivationState>(memory, memory));
    });
}

Status Activation::update(const Octree& tree, const ActivationRegions& regions) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Status {
        detail::ActivationState& state = *state_;
        THRONG_TRY(detail::findActive(state, tree, regions));
        // All who are active now may leave next time.
        for (auto* list : {&state.active, &state.entered, &state.left}) reserveFor(*list, state.found.size());
        state.entered.clear();
        state.left.clear();
        std::ranges::set_difference(state.found, state.active, std::back_inserter(state.entered));
        std::ranges::set_difference(state.active, state.found, std::back_inserter(state.left));
        state.active.assign(state.found.begin(), state.found.end());
        return {};
    });
}

std::span<const std::uint32_t> Activation::active() const { return state_->active; }
std::span<const std::uint32_t> Activation::entered() const { return state_->entered; }
std::span<const std::uint32_t> Activation::left() const { return state_->left; }

}  // namespace throng
