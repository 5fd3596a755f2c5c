#pragma once

#include "core/abilities/state.hpp"
#include "core/abilities/world_interface.hpp"
#include "core/crowd/crowd_state.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

/// Runs abilities' searches as one batch of octree queries, or of casts, for each kind. Where many ask for
/// the same tags over wide areas, they search a second octree, of only those who have them.
class Searches {
public:
    explicit Searches(Allocator& allocator) : allocator_(allocator) {}

    /// May throw std::bad_alloc.
    Status run(CrowdState& crowd, const gameplay::State& state, std::span<const gameplay::Search> searches);

    // As gameplay::WorldInterface gives them.
    [[nodiscard]] std::span<const std::uint32_t> found(std::size_t search) const;
    Result<std::span<const std::uint32_t>> foundBeyond(const CrowdState& crowd, std::size_t index,
                                                       const gameplay::Search& search);
    [[nodiscard]] float distanceTo(const CrowdState& crowd, std::size_t search, Character character) const;
    [[nodiscard]] gameplay::TraceHit traceHit(std::size_t search) const;

private:
    enum class Batch : std::uint8_t {
        Nearest,
        Spheres,
        Cones,
        Sweeps,
        Nowhere,
        Filtered,
        FilteredFew,
        Undone
    };
    struct Entry {
        Batch batch = Batch::Undone;
        std::uint32_t place = 0;  ///< in that batch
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

    Entry add(const CrowdState& crowd, const gameplay::Search& search);
    void clearQueries();
    Status findNearest(const Octree& octree);
    Status runQueries(const Octree& octree);

    // search_filtering.cpp. A group is the places of the searches that share a test.
    struct TestedSearch {
        gameplay::Id test;
        std::uint32_t search;
        auto operator<=>(const TestedSearch&) const = default;
    };
    Status filterByTags(const CrowdState& crowd, const gameplay::State& state,
                        std::span<const gameplay::Search> searches);
    Result<bool> isWorthFiltering(const CrowdState& crowd, std::span<const gameplay::Search> searches,
                                  std::span<const TestedSearch> group);
    Status buildFilteredTree(const CrowdState& crowd, const gameplay::State& state, gameplay::Id test);
    Status searchFilteredTree(const CrowdState& crowd, std::span<const gameplay::Search> searches,
                              std::span<const TestedSearch> group);

    Allocator& allocator_;
    Array<Entry> entries_{allocator_};
    Queries<Sphere> nearest_{allocator_}, spheres_{allocator_};
    Queries<Cone> cones_{allocator_};
    Array<Cast> casts_{allocator_};
    Array<std::uint32_t> nearestCounts_{allocator_}, nearestIds_{allocator_};
    Array<float> nearestDistances_{allocator_};
    HitLists inSpheres_, inCones_;
    Array<CastHit> hits_{allocator_};

    struct PassingCharacter {
        Vec3 position;
        Extent extent;
        std::uint32_t id, groups;
    };
    Array<TestedSearch> tested_{allocator_};
    Array<std::uint8_t> passes_{allocator_};  ///< by place in the world's octree
    Array<PassingCharacter> passing_{allocator_};
    std::optional<Octree> filteredTree_;
    Array<std::uint32_t> filteredIds_{allocator_};
    Array<std::size_t> filteredStarts_{allocator_};  ///< of each search's, and past the last
    HitLists beyond_;
};

}  // namespace throng::detail
