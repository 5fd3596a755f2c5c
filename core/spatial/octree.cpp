// The octree's memory and life cycle.
#include "throng/octree.hpp"

#include "core/base/error.hpp"
#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"

namespace throng {
namespace detail {
namespace {

/// Moves the tree into larger storage.
void grow(OctreeState& state, std::size_t capacity, bool withExtents) {
    OctreeStorage larger(state.context.allocator, capacity, withExtents);
    if (state.size != 0) {
        simd::Tree& tree = state.tree;
        const auto move = [](std::size_t count) {
            return [count](auto*& column, auto* room) { column = std::copy_n(column, count, room) - count; };
        };
        forEachColumn(tree.objects, larger.objects, tree.objects.radius != nullptr,
                      move(state.size + simd::kFanout));
        forEachColumn(tree.nodes, larger.nodes, move(state.nodeCount));
        std::copy_n(state.storage.order, state.size, larger.order);
    }
    state.storage = std::move(larger);
}

/// Growth is geometric, so a crowd that gains a few members a tick seldom allocates.
Status makeRoom(OctreeState& state, std::size_t count, bool withExtents) {
    if (count > kMaxOctreeObjects) {
        return fail(ErrorCode::LimitExceeded, "an octree of ", count, " objects exceeds the limit of ",
                    kMaxOctreeObjects);
    }
    const std::size_t held = state.storage.capacity;
    if (count > held || (withExtents && !state.storage.hasExtents())) {
        grow(state, count > held ? std::clamp(held + held / 2, count, kMaxOctreeObjects) : held,
             withExtents || state.storage.hasExtents());
    }
    return {};
}

}  // namespace

OctreeStorage::OctreeStorage(Allocator& allocator, std::size_t count, bool withExtents)
    : block(allocator), capacity(count) {
    const auto layOut = [&](std::byte* base) {
        std::size_t used = 0;
        const auto take = [&](std::size_t words) {
            return [&, words]<class Word>(Word*& column, const Word* /*unused*/) {
                if (base != nullptr) column = reinterpret_cast<Word*>(base + used);
                // An odd number of lines, or equally long columns would compete for the same cache sets.
                used += ((words * sizeof(Word) + kCacheLine - 1) / kCacheLine | 1) * kCacheLine;
            };
        };
        const auto takeObjects = take(count + simd::kFanout);
        forEachColumn(objects, objects, withExtents, takeObjects);
        takeObjects(order, order);
        take(count + Buckets::mostFor(count) * BuildScratch::kBucketSlack)(scratch.keys, scratch.keys);
        take(Buckets::sampleWords(count))(scratch.samples, scratch.samples);
        take(Buckets::segmentCount(count))(scratch.segments, scratch.segments);
        const std::size_t shared = used;
        for (std::uint32_t** column : {&scratch.splitKeys, &scratch.splitIndices})
            take(Buckets::splitWords(count))(*column, *column);
        const std::size_t splitEnd = std::exchange(used, shared);
        forEachColumn(nodes, nodes, take(mostNodes(count)));
        used = std::max(used, splitEnd);
        return used;
    };
    block.resize(layOut(nullptr));
    layOut(block.data());
}

}  // namespace detail

Result<Octree> Octree::create(const Runtime& runtime) {
    return guarded([&]() -> Result<Octree> {
        const Result<detail::Context> context = detail::Context::resolve(runtime);
        THRONG_TRY(context.status());
        return Octree(makeOwned<detail::OctreeState>(context->allocator, *context));
    });
}

Status Octree::reserve(std::size_t count, bool withExtents) {
    THRONG_LOCK(state_->lock);
    return guarded([&] { return detail::makeRoom(*state_, count, withExtents); });
}

Status Octree::rebuild(const OctreeObjects& objects) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Status {
        const std::size_t count = objects.positions.size();
        THRONG_TRY(detail::checkAxesAgree(objects.positions));
        THRONG_TRY(detail::checkSize("ids", objects.ids.size(), count, true));
        THRONG_TRY(detail::checkSize("group masks", objects.groups.size(), count, true));
        THRONG_TRY(detail::checkSize("extents", objects.extents.size(), count, true));
        if (objects.box) THRONG_TRY(detail::checkBox("the octree's box", *objects.box));
        THRONG_TRY(detail::makeRoom(*state_, count, !objects.extents.empty()));
        return detail::buildOctree(*state_, objects);
    });
}

std::size_t Octree::size() const { return state_->size; }
std::span<const std::uint32_t> Octree::order() const { return {state_->storage.order, state_->size}; }
std::span<const std::uint32_t> Octree::ids() const { return {state_->tree.objects.id, state_->size}; }
std::size_t Octree::outsideCount() const { return state_->outsideCount; }
std::size_t Octree::memoryBytes() const { return sizeof *state_ + detail::bytesHeld(state_->storage.block); }

namespace {

Vec3 vectorIn(float* const (&columns)[3], std::size_t i) {
    return {columns[0][i], columns[1][i], columns[2][i]};
}
OctreeRange rangeOf(simd::Link link) { return {link >> simd::kLinkShift, link % simd::kFanout + 1}; }

}  // namespace

OctreeObject Octree::object(std::size_t index) const {
    const simd::ObjectColumns& objects = state_->tree.objects;
    const Extent extent = objects.radius != nullptr
                              ? Extent{vectorIn(objects.halfSize, index), objects.radius[index]}
                              : Extent();
    return {objects.id[index], vectorIn(objects.position, index), extent, objects.groups[index]};
}

OctreeRange Octree::topNodes() const { return size() > 0 ? rangeOf(state_->tree.root) : OctreeRange(); }
std::size_t Octree::leafCount() const { return size() > 0 ? state_->tree.leafCount : 0; }

OctreeNode Octree::node(std::size_t index) const {
    const simd::NodeColumns& nodes = state_->tree.nodes;
    return {{vectorIn(nodes.min, index), vectorIn(nodes.max, index)}, rangeOf(nodes.children[index])};
}

}  // namespace throng
