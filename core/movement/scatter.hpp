// Random spots on a level where a character can stand.
#pragma once

#include <array>
#include <optional>

#include "core/level/level_state.hpp"
#include "core/movement/area_ground.hpp"
#include "core/movement/occupancy.hpp"

namespace throng::detail {

struct CrowdState;

/// A triangle with a side that faces up.
struct Ground {
    const PlacedEntry* entry;
    const simd::PackedTriangle* triangle;
    double area;  ///< in a list to draw from, of this and all before it

    [[nodiscard]] Vec3d vertex(int corner) const;
    [[nodiscard]] Vec3d normal() const;
};

/// Keeps what it has learnt of the level from one crowd to the next.
class ScattererState {
public:
    /// `crowd` is that of the level's world, if its gravity counts.
    explicit ScattererState(const LevelState& level, const CrowdState* crowd = nullptr);

    /// Forgets the occupancy, and all else if the level has changed.
    void reset();

    /// Those who keep apart do so from each other and from `occupancy`, and join it. May throw
    /// std::bad_alloc.
    Status scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                   const std::optional<Boundsd>& area, bool keepsApart);

    // These may throw too.

    /// Whether the level's ground is the fronts of its triangles. One wound the other way round is still a
    /// level.
    bool hasGroundOnFronts(const CharacterDef& character);
    /// Where its feet may be.
    AreaGround groundIn(const Boundsd& area, const CharacterDef& character, bool frontUp);
    /// Drops the spots at which it cannot stand, or would not keep apart by `spacing` if that is above 0.
    void keepFree(const CharacterDef& character, double spacing, Array<Vec3d>& spots) const;
    [[nodiscard]] bool hasGravityVolumes() const;
    /// Whether no gravity volume would turn one who stood there.
    [[nodiscard]] bool isUprightAt(const CharacterDef& character, Vec3d feet) const;

    [[nodiscard]] const LevelState& level() const { return level_; }
    [[nodiscard]] const CrowdState* crowd() const { return crowd_; }

    Occupancy occupancy;
    std::size_t overlapping = 0;  ///< of the last scatter(): those who should keep apart, and found no room

private:
    class Search;

    /// Which ground a list holds.
    struct Filter {
        bool frontUp;
        std::uint32_t layers;
        float walkableZ;
        float radius = 0, halfHeight = 0;  ///< unless 0, only that with room for this capsule at its centre

        friend bool operator==(const Filter&, const Filter&) = default;
    };
    struct List {
        Filter filter;
        Array<Ground> grounds;
        std::optional<Vec3d> knownSpot;  ///< for a capsule
    };
    /// Draws from a survey's triangles under any slope limit, without a pass over them all.
    class SlopeIndex {
    public:
        /// `grounds` must outlive it.
        SlopeIndex(std::span<const Ground> grounds, const Array<double>& upward, std::uint32_t layers);

        [[nodiscard]] std::uint32_t layers() const { return layers_; }
        /// Keeps to the triangles whose normals have at least this Z.
        void select(float walkableZ);
        /// The one that a list of them has at this share of its area. Null if there are none, or if the
        /// rounding of the list's sums could decide.
        [[nodiscard]] const Ground* draw(double share) const;

    private:
        struct Slope {
            double upward;
            double area;  ///< of this and all before it in its block
        };

        std::span<const Ground> grounds_;
        std::uint32_t layers_;
        Array<double> upward_;  ///< beside grounds_; below any limit for those on other layers
        Array<Slope> slopes_;   ///< of each block of grounds_, the flattest first
        float walkableZ_ = 0;
        Array<double> areas_;  ///< by block, of what is selected in it and before it
        double error_ = 0;     ///< the most by which a draw and a sum can differ from a list's together
    };
    /// The triangles whose fronts face up, or else their backs, at any slope and on any layer.
    struct Survey {
        Array<Ground> grounds;
        Array<double> upward;  ///< the Z of each normal
        std::optional<SlopeIndex> slopes;
        std::optional<Array<Boundsd>> blockBounds;
    };

    Survey& survey(bool frontUp);
    /// Valid until the next call. make(list) fills one that is not among the last few.
    template <class Make>
    const List& listFor(const Filter& filter, const Make& make);
    const List& walkable(const Filter& filter);
    /// Null if there is no room.
    const List* findGround(const Filter& filter, const Search& search, Vec3d& knownSpot);
    /// For one of many small crowds with different slope limits. Unless it returns true, it takes a list.
    bool scatterWithoutList(const Filter& filter, const Search& search, std::uint64_t seed,
                            Strided<Vec3d> feet);

    Status scatterAnywhere(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet);
    /// draw(seed, feet) gives more spots to choose from.
    template <class Draw>
    Status keepApart(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                     const Draw& draw);

    const LevelState& level_;
    const CrowdState* crowd_;
    Array<PlacedEntry> surveyed_;                   ///< a copy of the level's entries, as they were then
    const PlacedEntry* surveyedAt_ = nullptr;       ///< where they were, since each Ground points into them
    std::array<std::optional<Survey>, 2> surveys_;  ///< by frontUp
    Array<List> lists_;                             ///< the last used at the end
};

}  // namespace throng::detail
