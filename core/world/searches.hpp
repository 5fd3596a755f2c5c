#pragma once

#include "core/abilities/surroundings.hpp"
#include "throng/query.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Runs abilities' searches as one batch of octree queries, or of casts, for each kind.
class Searches {
public:
    explicit Searches(Allocator& allocator) : allocator_(allocator) {}

    /// May throw std::bad_alloc.
    Status run(WorldState& world, std::span<const gameplay::Search> searches);

    // As gameplay::Surroundings gives them.
    [[nodiscard]] std::span<const std::uint32_t> found(std::size_t search) const;
    [[nodiscard]] float distanceTo(const WorldState& world, std::size_t search, Character character) const;
    [[nodiscard]] gameplay::Shot shot(std::size_t search) const;

private:
    enum class Batch : std::uint8_t { Nearest, Spheres, Cones, Sweeps, Nowhere };
    struct Entry {
        Batch batch;
        std::uint32_t place;  ///< in that batch
        Vec3d center;
    };
    template <class Shape>
    struct Queries {
        struct Query {
            Shape shape;
            std::uint32_t mask, ignoredId;
        };
        explicit Queries(Allocator& allocator) : all(allocator) {}
        template <class Field>
        [[nodiscard]] Strided<const Field> each(Field Query::* field) const {
            return {all.empty() ? nullptr : &(all.front().*field), all.size(), sizeof(Query)};
        }
        [[nodiscard]] Strided<const Shape> shapes() const { return each(&Query::shape); }
        [[nodiscard]] QueryFilter filter() const { return {each(&Query::mask), each(&Query::ignoredId)}; }

        Array<Query> all;
    };

    Entry add(const WorldState& world, const gameplay::Search& search);
    Status findNearest(const Octree& octree);

    Allocator& allocator_;
    Array<Entry> entries_{allocator_};
    Queries<Sphere> nearest_{allocator_}, spheres_{allocator_};
    Queries<Cone> cones_{allocator_};
    Array<Cast> casts_{allocator_};
    Array<std::uint32_t> nearestCounts_{allocator_}, nearestIds_{allocator_};
    Array<float> nearestDistances_{allocator_};
    HitLists inSpheres_, inCones_;
    Array<CastHit> hits_{allocator_};
};

}  // namespace throng::detail
