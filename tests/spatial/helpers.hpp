#pragma once

#include <gtest/gtest.h>

#include <limits>

#include "tests/spatial/point_sets.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/octree.hpp"

namespace throng::testing {

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
using Ids = std::vector<std::uint32_t>;

/// Every instruction set on one thread, then the best on several.
inline std::vector<Runtime> everyRuntime() {
    static BackwardExecutor two(2);
    static BackwardExecutor seven(7);
    std::vector<Runtime> runtimes;
    for (const Isa isa : supportedIsas()) runtimes.push_back({&serialExecutor(), nullptr, isa});
    runtimes.insert(runtimes.end(), {Runtime{&two}, Runtime{&seven}, Runtime{}});
    return runtimes;
}

inline Octree treeOf(const OctreeObjects& objects, const Runtime& runtime = {}) {
    Octree tree = must(Octree::create(runtime));
    must(tree.rebuild(objects));
    return tree;
}

}  // namespace throng::testing
