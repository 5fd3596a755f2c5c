#include "core/codec/archive.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/still_set.hpp"

namespace throng::detail {

void OctreeAccess::visitState(const Archive<Octree>& archive) {
    if (!archive.isReserving() && !archive.isCopying()) return;
    const Archive<OctreeState> state = archive.part([](auto& octree) -> auto& { return stateOf(octree); });
    const OctreeState& from = state.source();
    OctreeState& to = state.target();
    Copier& copy = *archive.pass().copier;
    const bool hasExtents = from.tree.objects.radius != nullptr;
    if (archive.isReserving()) {
        if (from.size > 0 && !archive.target().reserve(from.size, hasExtents)) throw std::bad_alloc();
        return;
    }
    state.copied(&OctreeState::size, &OctreeState::nodeCount, &OctreeState::outsideCount);
    if (from.size == 0) return;
    to.tree = from.tree;
    to.storage.filledGroups = to.storage.filledExtents = 0;
    const auto into = [&](std::size_t count) {
        return [&copy, count](auto*& column, auto* room) {
            copy.bytes(std::exchange(column, room), room, count * sizeof *room);
        };
    };
    forEachColumn(to.tree.objects, to.storage.objects, hasExtents, into(from.size + simd::kFanout));
    forEachColumn(to.tree.nodes, to.storage.nodes, into(from.nodeCount));
    copy.bytes(from.storage.order, to.storage.order, from.size * sizeof(std::uint32_t));
}

void StillSet::visitState(const Archive<StillSet>& archive) {
    const auto make = [&] {
        const Context& context = archive.target().context_;
        return Shelf{Array<Object>(context.allocator), OctreeAccess::make(context)};
    };
    archive.copiedEach(&StillSet::shelves_, make, [](const Archive<Shelf>& shelf) {
        if (shelf.isReserving()) {
            shelf.target().objects.reserve(kShelfSize);
            if (!shelf.target().tree.reserve(kShelfSize, true)) throw std::bad_alloc();
        }
        shelf.copied(&Shelf::objects, &Shelf::live, &Shelf::treeIsCurrent);
        if (shelf.source().treeIsCurrent) OctreeAccess::visitState(shelf.part(&Shelf::tree));
    });
    archive.copied(&StillSet::open_, &StillSet::places_);
}

}  // namespace throng::detail
