#include "core/navigation/builder.hpp"

#include "core/navigation/bake.hpp"
#include "core/navigation/jobs.hpp"
#include "core/navigation/open_ground.hpp"

namespace throng::detail::nav {
namespace {

/// Holds every coordinate at the smallest cell size.
constexpr TileKey kWholeWorld = {-(1 << 23), -(1 << 23), 24};

/// In the host's memory, with no spare room.
template <class Product>
std::shared_ptr<Product> keptCopy(const Product& product, Allocator& allocator) {
    auto copy = std::allocate_shared<Product>(HostAllocator<Product>(allocator), allocator);
    *copy = product;
    return copy;
}

}  // namespace

bool affects(std::span<const Rect> changes, const TileKey& key, const Settings& settings) {
    const Rect rect = key.rect(settings.tile).grown(settings.margin + 1);
    return std::ranges::any_of(changes, [&](const Rect& change) { return change.touches(rect); });
}

/// Divides the world into tiles: the largest that are open ground, and the smallest elsewhere.
class Builder::Surveyor {
public:
    Surveyor(const BakeSource& source, std::span<const Rect> stale, Allocator& allocator)
        : slots(allocator),
          source_(source),
          settings_(source.settings),
          stale_(stale),
          allocator_(allocator) {}

    void update(const TileKey& key, const TiledMesh* old) {
        if (old == nullptr) return divide(key, [&](const TileKey& part) { update(part, nullptr); });
        if (!affects(stale_, key, settings_)) {
            old->layout().forEachTile(key.rect(settings_.tile).grown(-1), [&](std::int32_t tile) {
                const ShapePtr& shape = old->layout().entries[tile].shape;
                slots.push_back({shape->key, shape});
            });
            return;
        }
        // If it was one tile, or was open and had no floor, none of its parts has a shape to keep.
        const Rect rect = key.rect(settings_.tile);
        const std::int32_t before = old->layout().tileAt({rect.minX + 1, rect.minY + 1, 0});
        bool hasParts = false;
        if (key.level <= kMaxTileLevel && (before < 0 || old->layout().entries[before].shape->key != key))
            old->layout().forEachTile(rect.grown(-1), [&](std::int32_t) { hasParts = true; });
        divide(key, [&](const TileKey& part) {
            update(part, hasParts || key.level > kMaxTileLevel ? old : nullptr);
        });
    }

    void recall(const TileKey& key, std::span<const ShapePtr> kept) {
        if (!affects(stale_, key, settings_)) return update(key, nullptr);
        Array<ShapePtr> inside(allocator_);
        for (const ShapePtr& shape : kept) {
            if (shape->key == key) return slots.push_back({key, shape});
            if (key.holds(shape->key)) inside.push_back(shape);
        }
        const Rect rect = key.rect(settings_.tile);
        const bool isAllStale =
            std::ranges::any_of(stale_, [&](const Rect& stale) { return stale.holds(rect); });
        if (key.level == 0 || isOverLimit() || (inside.empty() && (isAllStale || !hasTriangles(key)))) return;
        for (int which = 0; which < 4; ++which) recall(key.child(which), inside);
    }

    [[nodiscard]] bool isOverLimit() const { return slots.size() > source_.options.maxTiles; }
    [[nodiscard]] Status check() const {
        if (!isOverLimit()) return {};
        return fail(ErrorCode::LimitExceeded, "the navigation mesh needs more than ",
                    source_.options.maxTiles, " tiles of ", settings_.tile,
                    " cm; raise maxTiles or the cell size");
    }

    Array<Slot> slots;

private:
    [[nodiscard]] bool hasTriangles(const TileKey& key) const {
        if (!source_.wanted.empty() && !affects(source_.wanted, key, settings_)) return false;
        return source_.hasTriangles(key.rect(settings_.tile).grown(settings_.margin), allocator_);
    }

    template <class Descend>
    void divide(const TileKey& key, const Descend& descend) {
        if (isOverLimit() || !hasTriangles(key)) return;
        if (key.level == 0) return slots.push_back({key, nullptr});
        if (key.level <= kMaxTileLevel) {
            TileShape open(allocator_);
            open.key = key;
            if (bakeOpenGround(source_, open, allocator_)) return slots.push_back({key, nullptr});
        }
        for (int which = 0; which < 4; ++which) descend(key.child(which));
    }

    const BakeSource& source_;
    const Settings& settings_;
    std::span<const Rect> stale_;
    Allocator& allocator_;
};

Result<std::size_t> Builder::survey(const BakeSource& source, const TiledMesh* old,
                                    std::span<const Rect> stale, std::span<const Rect> spoiled) {
    Surveyor surveyor(source, stale, context_.allocator);
    surveyor.update(kWholeWorld, old);
    THRONG_TRY(surveyor.check());
    std::ranges::sort(slots_, {}, &Slot::key);
    std::size_t spoiledCount = 0;
    staleCount_ = 0;
    for (Slot& slot : surveyor.slots) {
        if (slot.shape) continue;
        ++staleCount_;
        if (affects(spoiled, slot.key, source.settings)) {
            ++spoiledCount;
            continue;
        }
        const auto baked = std::ranges::lower_bound(slots_, slot.key, {}, &Slot::key);
        if (baked != slots_.end() && baked->key == slot.key) slot.shape = baked->shape;
    }
    slots_ = std::move(surveyor.slots);
    plan_.reset();
    return spoiledCount;
}

Status Builder::surveyBehind(const BakeSource& source, std::span<const Rect> stale,
                             std::span<const ShapePtr> kept) {
    Surveyor surveyor(source, stale, context_.allocator);
    surveyor.recall(kWholeWorld, kept);
    THRONG_TRY(surveyor.check());
    slots_ = std::move(surveyor.slots);
    plan_.reset();
    return {};
}

void Builder::bakeShapes(const BakeSource& source, std::size_t count) {
    Array<std::uint32_t> jobs(context_.allocator);
    for (std::uint32_t i = 0; i < slots_.size() && jobs.size() < count; ++i) {
        if (!slots_[i].shape) jobs.push_back(i);
    }
    runJobs<TileShape>(
        context_, std::move(jobs),
        [&](std::uint32_t job, TileShape& shape, Allocator& scratch) {
            shape.key = slots_[job].key;
            bakeTile(source, shape, scratch);
        },
        [&](std::uint32_t job, const TileShape& shape) {
            slots_[job].shape = keptCopy(shape, context_.allocator);
        });
}

std::size_t Builder::planTiles(const BakeSource& source, const TiledMesh* old) {
    if (plan_) return toConnect_;
    bakeShapes(source, slots_.size());
    Array<ShapePtr> shapes(context_.allocator);
    for (const Slot& slot : slots_) {
        if (!slot.shape->polygons.empty()) shapes.push_back(slot.shape);
    }
    tiles_.assign(shapes.size(), nullptr);
    const Plan& plan = plan_.emplace(source.settings, shapes, source.options.links, context_.allocator);
    toConnect_ = connected_ = 0;
    for (std::size_t i = 0; i < tiles_.size(); ++i) {
        const Rect& rect = plan.layout.entries[i].rect;
        const std::int32_t before =
            old == nullptr ? -1 : old->layout().tileAt({rect.minX + 1, rect.minY + 1, 0});
        if (before >= 0 && plan.isMetBy(i, old->tile(before))) tiles_[i] = old->sharedTile(before);
        if (!tiles_[i]) ++toConnect_;
    }
    return toConnect_;
}

void Builder::connectTiles(std::size_t done) {
    const Plan& plan = *plan_;
    Array<std::uint32_t> jobs(context_.allocator);
    for (std::uint32_t i = 0; i < tiles_.size() && connected_ + jobs.size() < done; ++i) {
        if (!tiles_[i]) jobs.push_back(i);
    }
    runJobs<Tile>(
        context_, std::move(jobs),
        [&](std::uint32_t job, Tile& tile, Allocator& scratch) {
            connectTile(plan.layout, static_cast<std::int32_t>(job), plan.neighborsOf(job),
                        plan.linkEndsOf(job), tile, scratch);
        },
        [&](std::uint32_t job, const Tile& tile) {
            const std::shared_ptr<Tile> kept = keptCopy(tile, context_.allocator);
            for (std::size_t i = 0; i < kept->neighbors.size(); ++i)
                kept->neighbors[i].shape = plan.layout.entries[plan.neighborsOf(job)[i].tile].shape;
            tiles_[job] = kept;
            ++connected_;
        });
}

std::shared_ptr<TiledMesh> Builder::finish(const BakeSource& source, const TiledMesh* old) {
    connectTiles(planTiles(source, old));
    Plan plan = *std::exchange(plan_, std::nullopt);
    auto mesh = std::allocate_shared<TiledMesh>(HostAllocator<TiledMesh>(context_.allocator), context_,
                                                std::move(plan), tiles_);
    clear();
    return mesh;
}

void Builder::clear() {
    slots_.clear();
    tiles_.clear();
    plan_.reset();
}

Status Builder::checkDetail(const BakeSource& source) const {
    const auto found = std::ranges::find_if(
        slots_, [](const Slot& slot) { return slot.shape && slot.shape->isTooDetailed; });
    if (found == slots_.end()) return {};
    const Rect rect = found->key.rect(source.settings.tile);
    return fail(ErrorCode::LimitExceeded, "the ground within ", source.settings.tile,
                " cm from x = ", rect.minX + source.origin.x, ", y = ", rect.minY + source.origin.y,
                " needs more than ", TileShape::kMaxPolygons,
                " navigation polygons; simplify it, or lower the cell size");
}

Result<std::shared_ptr<TiledMesh>> bakeMesh(const Context& context, const BakeSource& source,
                                            const TiledMesh* old, std::span<const Rect> stale) {
    THRONG_TRY(Settings::check(source.settings, source.options));
    Builder builder(context);
    THRONG_TRY(builder.survey(source, old, stale, stale).status());
    builder.planTiles(source, old);
    THRONG_TRY(builder.checkDetail(source));
    return builder.finish(source, old);
}

Status checkHasFloor(const TiledMesh& mesh) {
    if (!mesh.layout().entries.empty()) return {};
    const Settings& settings = mesh.settings();
    if (settings.usesHostMesh)
        return invalid("usesHostMesh is set, but no piece whose layers are 0 has any floor");
    return invalid("the level has no floor with room for a walker of radius ", settings.radius,
                   " and height ", settings.height);
}

}  // namespace throng::detail::nav
