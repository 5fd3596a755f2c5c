// Distances from a few far-flung sites. Their differences bound any distance far better than a straight line.
#pragma once

#include "core/navigation/search.hpp"

namespace throng::detail::nav {

class Landmarks {
public:
    static constexpr std::size_t kCount = 8;
    /// In whole units, so that all are compared at once.
    using Distances = std::array<std::int16_t, kCount>;
    static constexpr std::int16_t kMostUnits = 16383;

    /// The mesh must outlive it.
    Landmarks(const TiledMesh& mesh, Allocator& allocator);

    /// Settles sites until it has done this many in all, or is ready.
    void advanceTo(std::uint64_t work);
    [[nodiscard]] std::uint64_t work() const { return work_; }
    [[nodiscard]] bool isReady() const { return done_ == kCount; }

    /// Takes in a way from a place to a site. The place's distances start as kMostUnits.
    void addWay(Distances& place, std::uint32_t site, float cost) const {
        const Distances beyond = distances_[site];
        const std::int16_t units = unitsOf(cost);
        THRONG_ROLLED
        for (std::size_t i = 0; i < kCount; ++i)
            place[i] = std::min(place[i], static_cast<std::int16_t>(beyond[i] + units));
    }
    /// At most the cost between a site and a place that are joined.
    [[nodiscard]] float bound(std::uint32_t site, const Distances& place) const {
        const Distances& own = distances_[site];
        std::int16_t most = 0;
        THRONG_ROLLED
        for (std::size_t i = 0; i < kCount; ++i) {
            const auto apart = static_cast<std::int16_t>(own[i] - place[i]);
            most = std::max(most, std::max(apart, static_cast<std::int16_t>(-apart)));
        }
        return static_cast<float>(most - 2) * unit_;
    }
    [[nodiscard]] std::size_t memoryBytes() const { return bytesHeld(distances_); }

private:
    [[nodiscard]] std::int16_t unitsOf(float cost) const {
        return static_cast<std::int16_t>(std::min(cost / unit_, float{kMostUnits}));
    }
    /// In each group of islands that links join, at the site farthest from its landmarks so far.
    void plantNext();
    /// A search comes to a corner only by ways that bend there, which would make it seem further than it is.
    void reachCorners();

    const TiledMesh& mesh_;
    Array<Distances> distances_;
    float unit_ = 1;
    std::size_t done_ = 0;
    std::uint64_t work_ = 0;

    // Released once it is ready.
    Search search_;
    Array<std::uint32_t> groupOf_;                     ///< by site
    Array<std::pair<float, std::uint32_t>> farthest_;  ///< by group
};

}  // namespace throng::detail::nav
