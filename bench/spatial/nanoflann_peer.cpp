#include <nanoflann.hpp>

#include <memory>

#include "bench/spatial/peers.hpp"

namespace throng::bench {
namespace {

// NOLINTBEGIN(readability-identifier-naming): nanoflann chooses these names
struct Cloud {
    const std::vector<Vec3>& points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t index, std::size_t axis) const {
        return (&points[index].x)[axis];
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
        return false;
    }
};
// NOLINTEND(readability-identifier-naming)

struct KdTree {
    Cloud cloud;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3, std::uint32_t>
        index;

    explicit KdTree(const std::vector<Vec3>& points) : cloud{points}, index(3, cloud, {16}) {
        index.buildIndex();
    }
};

}  // namespace

Runner nanoflannBuild(const std::vector<Vec3>& points) {
    return {"nanoflann", [tree = std::make_shared<KdTree>(points)]() -> std::size_t {
                tree->index.buildIndex();
                return 0;
            }};
}

Runner nanoflannRadius(const std::vector<Vec3>& points, const std::vector<Vec3>& queries, float radius) {
    return {"nanoflann", [&queries, radius, tree = std::make_shared<KdTree>(points)] {
                std::vector<std::pair<std::uint32_t, float>> hits;
                const nanoflann::SearchParams unsorted(0, 0, false);
                std::size_t found = 0;
                for (const Vec3& query : queries)
                    found += tree->index.radiusSearch(&query.x, radius * radius, hits, unsorted);
                return found;
            }};
}

Runner nanoflannNearest(const std::vector<Vec3>& points, const std::vector<Vec3>& queries, int count) {
    return {"nanoflann", [&queries, count, tree = std::make_shared<KdTree>(points)] {
                std::vector<std::uint32_t> ids(count);
                std::vector<float> squares(count);
                std::size_t found = 0;
                for (const Vec3& query : queries)
                    found += tree->index.knnSearch(&query.x, count, ids.data(), squares.data());
                return found;
            }};
}

}  // namespace throng::bench
