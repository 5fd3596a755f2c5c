// Distances from a few far-flung sites. Their differences bound any distance far better than a straight line.
#pragma once

#include "core/navigation/search.hpp"

namespace throng::detail::nav {

class Landmarks {
public:
    static constexpr std::size_t kCount = 8;
    using Distances = std::array<float, kCount>;

    /// The mesh must outlive it.
    Landmarks(const TiledMesh& mesh, Allocator& allocator);

    /// Settles sites until it has done this many in all, or is ready.
    void advanceTo(std::uint64_t work);
    [[nodiscard]] std::uint64_t work() const { return work_; }
    [[nodiscard]] bool isReady() const { return done_ == kCount; }

    [[nodiscard]] const Distances& of(std::uint32_t site) const { return distances_[site]; }
    /// At most the cost between two places that are joined.
    static float bound(const Distances& a, const Distances& b) {
        constexpr std::size_t kHalf = kCount / 2;
        float apart[kHalf];
        for (std::size_t i = 0; i < kHalf; ++i)
            apart[i] = std::max(std::abs(a[i] - b[i]), std::abs(a[i + kHalf] - b[i + kHalf]));
        return std::max(std::max(apart[0], apart[2]), std::max(apart[1], apart[3]));
    }
    [[nodiscard]] std::size_t memoryBytes() const { return bytesHeld(distances_); }

private:
    /// In each group of islands that links join, at the site farthest from its landmarks so far.
    void plantNext();

    const TiledMesh& mesh_;
    Array<Distances> distances_;
    std::size_t done_ = 0;
    std::uint64_t work_ = 0;

    // Released once it is ready.
    Search search_;
    Array<std::uint32_t> groupOf_;                     ///< by site
    Array<std::pair<float, std::uint32_t>> farthest_;  ///< by group
};

}  // namespace throng::detail::nav
