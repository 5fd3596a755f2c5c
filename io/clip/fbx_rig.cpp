// The nodes and takes of an FBX file.
#include <algorithm>
#include <limits>

#include "io/fbx/document.hpp"
#include "throng/clip.hpp"

namespace throng::io {
namespace {

/// Keys that are no further apart, in seconds, are baked frames.
constexpr double kLongestFrame = 1.0 / 20;

/// One node through one take, in the file's time.
class FbxNodeMotion {
public:
    FbxNodeMotion(const FbxDocument& document, const FbxTake& take, std::size_t node)
        : transform_(document.nodes[node].transform) {
        for (const FbxChannel& channel : take.channels) {
            if (channel.node != node || !channel.isOnBaseLayer) continue;
            for (int axis = 0; axis < 3; ++axis) {
                if (channel.constants[axis]) (transform_.*channel.part)[axis] = *channel.constants[axis];
                if (!channel.curves[axis]) continue;
                std::erase_if(drives_, [&](const Drive& other) {
                    return other.part == channel.part && other.axis == axis;
                });
                drives_.push_back({channel.part, axis, &document.curves[*channel.curves[axis]]});
            }
        }
        for (const Drive& drive : drives_)
            times_.insert(times_.end(), drive.curve->times.begin(), drive.curve->times.end());
        std::ranges::sort(times_);
        times_.erase(std::unique(times_.begin(), times_.end()), times_.end());
        still_ = transform_.local();
    }

    /// Between baked frames the poses are blended, as engines play them. Their angles may jump by any amount.
    [[nodiscard]] FbxLocal at(SampleTime moment) const {
        if (drives_.empty()) return still_;
        const auto after = moment.justBefore ? std::ranges::lower_bound(times_, moment.time)
                                             : std::ranges::upper_bound(times_, moment.time);
        if (after == times_.begin() || after == times_.end() || *after - after[-1] > kLongestFrame)
            return onCurves(moment);
        const double share = (moment.time - after[-1]) / (*after - after[-1]);
        const FbxLocal a = onCurves({after[-1]}), b = onCurves({*after});
        return {a.origin + (b.origin - a.origin) * share, slerp(a.rotation, b.rotation, share),
                a.scale + (b.scale - a.scale) * share};
    }

    /// Adds those from `start` to `stop`, in the form of Motion::listMoments().
    void listKeys(double start, double stop, std::map<double, bool>& keys) const {
        for (const Drive& drive : drives_) {
            const std::vector<double>& times = drive.curve->times;
            for (std::size_t key = 0; key < times.size(); ++key) {
                if (times[key] >= start && times[key] <= stop) keys[times[key]] |= drive.curve->jumpsAt(key);
            }
        }
    }

    [[nodiscard]] FbxInheritance inheritance() const { return transform_.inheritance; }

private:
    struct Drive {
        FbxTransform::Part part;
        int axis;
        const FbxCurve* curve;
    };

    [[nodiscard]] FbxLocal onCurves(SampleTime moment) const {
        FbxTransform transform = transform_;
        for (const Drive& drive : drives_) (transform.*drive.part)[drive.axis] = drive.curve->at(moment);
        return transform.local();
    }

    FbxTransform transform_;
    FbxLocal still_ = {};
    std::vector<Drive> drives_;
    std::vector<double> times_;  ///< of all its keys
};

class FbxMotion final : public Motion {
public:
    FbxMotion(std::vector<FbxNodeMotion> chain, double start, double stop) : chain_(std::move(chain)) {
        std::map<double, bool> keys = {{start, false}, {stop, false}}, shifted;
        for (const FbxNodeMotion& node : chain_) node.listKeys(start, stop, keys);
        for (const auto& [time, jumps] : keys) {
            shifted[time - start] |= jumps;
            fileTimes_[time - start] = time;
        }
        listMoments(shifted);
    }

    [[nodiscard]] Affine poseAt(Affine above, SampleTime moment) const override {
        const auto key = std::prev(fileTimes_.upper_bound(moment.time));
        moment.time = key->second + (moment.time - key->first);
        FbxPose pose = {above};
        for (const FbxNodeMotion& node : chain_) pose = pose.ofChild(node.at(moment), node.inheritance());
        return pose.whole();
    }

private:
    std::vector<FbxNodeMotion> chain_;
    /// Of the keys, by the take's time. Adding the start again could round to the wrong side of a jump.
    std::map<double, double> fileTimes_;
};

class FbxRig final : public Rig {
public:
    explicit FbxRig(FbxDocument document) : document_(std::move(document)) {
        space = document_.space;
        for (const FbxNode& node : document_.nodes) nodes.push_back({node.name, node.parent});
        // Mixamo's files have an empty take beside the real one.
        std::erase_if(document_.takes, [&](const FbxTake& take) { return !topmostWith(take, anyCurve); });
        for (const FbxTake& take : document_.takes) {
            animations.push_back(take.name.empty() ? std::to_string(animations.size()) : take.name);
            const std::optional<int> root =
                topmostWith(take, [&](const FbxChannel& channel, const FbxCurve& curve) {
                    return curve.times.size() > 1 && isCalledRoot(nodes[channel.node].name);
                });
            if (root) namedRoot_ = std::min(*root, namedRoot_.value_or(*root));
        }
    }

    [[nodiscard]] Result<std::unique_ptr<Motion>> motionOf(std::size_t animation,
                                                           const std::vector<int>& chain) const override {
        const FbxTake& take = document_.takes[animation];
        const std::optional<int> layered =
            topmostWith(take, [&](const FbxChannel& channel, const FbxCurve& /*curve*/) {
                return !channel.isOnBaseLayer &&
                       std::ranges::binary_search(chain, static_cast<int>(channel.node));
            });
        if (layered)
            return badFile("the take ", quote(animations[animation]), " moves ", quote(nodes[*layered].name),
                           " on a layer above its base layer; merge the layers, or bake them on export");

        double first = std::numeric_limits<double>::infinity(), last = -first, firstMove = first;
        forEachCurve(take, [&](const FbxChannel& /*channel*/, const FbxCurve& curve) {
            first = std::min(first, curve.times.front());
            last = std::max(last, curve.times.back());
            if (curve.times.size() > 1) firstMove = std::min(firstMove, curve.times.front());
        });
        // An exporter may stop a take a frame after its last key, where a loop would pause.
        const bool hasRange = take.start < take.stop;
        const double start = hasRange ? take.start : first;
        const double stop = hasRange ? std::clamp(last, start, take.stop) : last;
        if (!(stop - start <= kMaxClipSeconds))
            return badFile("the take ", quote(animations[animation]), " lasts ", stop - start,
                           " s; the limit is ", kMaxClipSeconds);

        std::vector<FbxNodeMotion> parts;
        parts.reserve(chain.size());
        for (const int node : chain) parts.emplace_back(document_, take, node);
        auto motion = std::make_unique<FbxMotion>(std::move(parts), start, stop);
        if (firstMove > start && firstMove < stop) motion->firstKey = firstMove - start;
        return std::unique_ptr<Motion>(std::move(motion));
    }

    /// One called root that any take moves; or else the topmost that this one translates, or has keys for.
    [[nodiscard]] Result<int> detectRoot(std::size_t animation) const override {
        if (namedRoot_) return *namedRoot_;
        const FbxTake& take = document_.takes[animation];
        const std::optional<int> moved =
            topmostWith(take, [](const FbxChannel& channel, const FbxCurve& curve) {
                return channel.part == &FbxTransform::translation && curve.varies();
            });
        return moved ? *moved : *topmostWith(take, anyCurve);
    }

    [[nodiscard]] bool isHips(int root) const override { return isCalledHips(nodes[root].name); }

private:
    static bool anyCurve(const FbxChannel& /*channel*/, const FbxCurve& /*curve*/) { return true; }

    template <class Use>
    void forEachCurve(const FbxTake& take, const Use& use) const {
        for (const FbxChannel& channel : take.channels) {
            for (const std::optional<std::size_t>& curve : channel.curves) {
                if (curve) use(channel, document_.curves[*curve]);
            }
        }
    }

    /// The topmost node with a curve that passes test(channel, curve).
    template <class Test>
    [[nodiscard]] std::optional<int> topmostWith(const FbxTake& take, const Test& test) const {
        std::optional<int> topmost;
        forEachCurve(take, [&](const FbxChannel& channel, const FbxCurve& curve) {
            const auto node = static_cast<int>(channel.node);
            if ((!topmost || node < *topmost) && test(channel, curve)) topmost = node;
        });
        return topmost;
    }

    FbxDocument document_;
    std::optional<int> namedRoot_;
};

}  // namespace

Result<std::unique_ptr<Rig>> loadFbxRig(const std::filesystem::path& path) {
    Result<FbxDocument> document = loadFbxDocument(path, FbxPart::Takes);
    THRONG_TRY(document.status());
    return std::unique_ptr<Rig>(std::make_unique<FbxRig>(*std::move(document)));
}

}  // namespace throng::io
