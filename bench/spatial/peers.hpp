// Other libraries doing the same work on one thread. The points must outlive the runners.
#pragma once

#include "bench/spatial/race.hpp"

namespace throng::bench {

#if defined(THRONG_WITH_EMBREE)
/// rtcBuildBVH at low quality with leaves of 16, from primitives made beforehand.
Runner embreeBuild(const std::vector<Vec3>& points);
#else
inline Runner embreeBuild(const std::vector<Vec3>& /*points*/) { return {}; }
#endif

#if defined(THRONG_WITH_NANOFLANN)
Runner nanoflannBuild(const std::vector<Vec3>& points);
/// Leaves each query's hits unsorted, which is its quickest way.
Runner nanoflannRadius(const std::vector<Vec3>& points, const std::vector<Vec3>& queries, float radius);
Runner nanoflannNearest(const std::vector<Vec3>& points, const std::vector<Vec3>& queries, int count);
#else
inline Runner nanoflannBuild(const std::vector<Vec3>& /*points*/) { return {}; }
inline Runner nanoflannRadius(const std::vector<Vec3>& /*points*/, const std::vector<Vec3>& /*queries*/,
                              float /*radius*/) {
    return {};
}
inline Runner nanoflannNearest(const std::vector<Vec3>& /*points*/, const std::vector<Vec3>& /*queries*/,
                               int /*count*/) {
    return {};
}
#endif

}  // namespace throng::bench
