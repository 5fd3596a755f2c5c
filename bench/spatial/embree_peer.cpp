#include <embree3/rtcore.h>

#include <memory>
#include <stdexcept>

#include "bench/spatial/peers.hpp"

namespace throng::bench {
namespace {

constexpr unsigned kChildren = 2;
constexpr unsigned kLeafSize = 16;

struct Node {
    RTCBounds bounds[kChildren];
    void* children[kChildren];
};

class Builder {
public:
    explicit Builder(const std::vector<Vec3>& points) : points_(points), primitives_(points.size()) {}

    /// A build reorders its primitives, so each needs them afresh.
    void prepare() {
        for (unsigned index = 0; index < points_.size(); ++index) {
            const Vec3 point = points_[index];
            primitives_[index] = {point.x, point.y, point.z, 0, point.x, point.y, point.z, index};
        }
    }

    void build() {
        RTCBuildArguments arguments = rtcDefaultBuildArguments();
        arguments.buildQuality = RTC_BUILD_QUALITY_LOW;
        arguments.buildFlags = RTC_BUILD_FLAG_DYNAMIC;  // keeps its memory between builds, as we do
        arguments.maxBranchingFactor = kChildren;
        arguments.maxDepth = 64;
        arguments.minLeafSize = kLeafSize;
        arguments.maxLeafSize = kLeafSize;
        arguments.bvh = bvh_.get();
        arguments.primitives = primitives_.data();
        arguments.primitiveCount = primitives_.size();
        arguments.primitiveArrayCapacity = primitives_.size();
        arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned /*count*/, void* /*user*/) {
            return rtcThreadLocalAlloc(allocator, sizeof(Node), alignof(Node));
        };
        arguments.setNodeChildren = [](void* node, void** children, unsigned count, void* /*user*/) {
            for (unsigned child = 0; child < count; ++child)
                static_cast<Node*>(node)->children[child] = children[child];
        };
        arguments.setNodeBounds = [](void* node, const RTCBounds** bounds, unsigned count, void* /*user*/) {
            for (unsigned child = 0; child < count; ++child)
                static_cast<Node*>(node)->bounds[child] = *bounds[child];
        };
        arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* primitives,
                                  std::size_t count, void* /*user*/) {
            void* leaf = rtcThreadLocalAlloc(allocator, count * sizeof(unsigned), alignof(unsigned));
            for (std::size_t item = 0; item < count; ++item)
                static_cast<unsigned*>(leaf)[item] = primitives[item].primID;
            return leaf;
        };
        if (rtcBuildBVH(&arguments) == nullptr) throw std::runtime_error("Embree's build failed");
    }

private:
    const std::vector<Vec3>& points_;
    std::vector<RTCBuildPrimitive> primitives_;
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device_{rtcNewDevice("threads=1"),
                                                                      rtcReleaseDevice};
    std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> bvh_{rtcNewBVH(device_.get()), rtcReleaseBVH};
};

}  // namespace

Runner embreeBuild(const std::vector<Vec3>& points) {
    const auto builder = std::make_shared<Builder>(points);
    const auto build = [builder]() -> std::size_t {
        builder->build();
        return 0;
    };
    return {"embree", build, [builder] { builder->prepare(); }};
}

}  // namespace throng::bench
