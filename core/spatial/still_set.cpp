#include "core/spatial/still_set.hpp"

#include "core/spatial/octree_access.hpp"

namespace throng::detail {

StillSet::StillSet(const Context& context)
    : context_(context), shelves_(context.allocator), places_(context.allocator) {}

StillSet::Shelf& StillSet::shelfWithRoom() {
    if (open_ < shelves_.size() && shelves_[open_].objects.size() < kShelfSize) return shelves_[open_];
    const auto halfEmpty =
        std::ranges::find_if(shelves_, [](const Shelf& shelf) { return shelf.live <= kShelfSize / 2; });
    const auto chosen = static_cast<std::uint32_t>(halfEmpty - shelves_.begin());
    if (chosen == shelves_.size()) {
        Shelf added = {Array<Object>(context_.allocator), OctreeAccess::make(context_)};
        added.objects.reserve(kShelfSize);
        if (!added.tree.reserve(kShelfSize, true)) throw std::bad_alloc();
        shelves_.push_back(std::move(added));
    }
    open_ = chosen;
    Shelf& shelf = shelves_[chosen];
    std::erase_if(shelf.objects, [](const Object& object) { return object.id == kGone; });
    for (std::uint32_t place = 0; place < shelf.live; ++place)
        places_[shelf.objects[place].id] = chosen * kShelfSize + place;
    shelf.treeIsCurrent = false;
    return shelf;
}

void StillSet::add(const Object& object) {
    if (object.id >= places_.size()) {
        reserveFor(places_, object.id + 1);
        places_.resize(object.id + 1);
    }
    Shelf& shelf = shelfWithRoom();
    places_[object.id] = static_cast<std::uint32_t>(open_ * kShelfSize + shelf.objects.size());
    shelf.objects.push_back(object);
    ++shelf.live;
    shelf.treeIsCurrent = false;
}

void StillSet::remove(std::uint32_t id) {
    Shelf& shelf = shelves_[places_[id] / kShelfSize];
    shelf.objects[places_[id] % kShelfSize].id = kGone;
    --shelf.live;
}

Status StillSet::find(Strided<const Sphere> spheres, Strided<const Bounds> boxes, Array<std::uint32_t>& ids) {
    for (Shelf& shelf : shelves_) {
        if (shelf.live == 0) continue;
        if (!shelf.treeIsCurrent) {
            const Object& first = shelf.objects.front();
            const std::size_t count = shelf.objects.size();
            THRONG_TRY(
                shelf.tree.rebuild({.positions = Strided<const Vec3>(&first.position, count, sizeof(Object)),
                                    .extents = {&first.extent, count, sizeof(Object)}}));
            shelf.treeIsCurrent = true;
        }
        THRONG_TRY(forEachTouching(shelf.tree, spheres, boxes, hits_, [&](std::uint32_t place) {
            if (shelf.objects[place].id != kGone) ids.push_back(shelf.objects[place].id);
        }));
    }
    return {};
}

}  // namespace throng::detail
