// The nodes and animations of a glTF file.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "io/gltf/extensions.hpp"
#include "io/gltf/sampler.hpp"
#include "io/gltf/transform.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kPaths[] = {"translation", "rotation", "scale"};

class GltfMotion final : public Motion {
public:
    struct Channels {
        const tinygltf::Node* node;
        Affine rest;
        std::array<std::optional<Sampler>, 3> parts;  ///< as in kPaths
    };

    [[nodiscard]] Affine poseAt(Affine above, SampleTime moment) const override {
        for (const int node : chain) above = above * localAt(channels.at(node), moment);
        return above;
    }

    static Affine localAt(const Channels& own, SampleTime moment) {
        std::array<std::array<double, 4>, 3> values = {};
        std::array<std::span<const double>, 3> parts = {own.node->translation, own.node->rotation,
                                                        own.node->scale};
        bool animated = false;
        for (std::size_t part = 0; part < parts.size(); ++part) {
            const std::optional<Sampler>& sampler = own.parts[part];
            if (!sampler) continue;
            animated = true;
            values[part] = sampler->at(moment);
            parts[part] = std::span(values[part]).first(part == 1 ? 4 : 3);
        }
        // A cubic rotation may pass through zero.
        const Result<Affine> pose = animated ? compose(parts[0], parts[1], parts[2]) : own.rest;
        return pose ? *pose : own.rest;
    }

    [[nodiscard]] std::map<double, bool> keysUpTo(double length) const {
        std::map<double, bool> keys = {{0, false}, {length, false}};
        for (const auto& [node, own] : channels) {
            for (const std::optional<Sampler>& sampler : own.parts) {
                if (!sampler) continue;
                for (std::size_t i = 0; i < sampler->times.size(); ++i)
                    keys[sampler->times[i]] |=
                        sampler->steps() || (i > 0 && sampler->times[i] == sampler->times[i - 1]);
            }
        }
        return keys;
    }

    std::vector<int> chain;
    std::map<int, Channels> channels;
};

class GltfRig final : public Rig {
public:
    explicit GltfRig(tinygltf::Model model) : model_(std::move(model)) {}

    Status index() {
        for (const tinygltf::Node& node : model_.nodes) nodes.push_back({node.name});
        for (int parent = 0; parent < std::ssize(nodes); ++parent) {
            for (const int child : model_.nodes[parent].children) {
                THRONG_TRY(within("nodes", parent, checkIndex(model_.nodes, child, "nodes")));
                if (std::exchange(nodes[child].parent, parent) != kNoParent)
                    return badFile("nodes[", child, "] has two parents");
            }
        }
        THRONG_TRY(measureDepths());
        for (const tinygltf::Animation& animation : model_.animations) {
            const auto place = static_cast<int>(animations.size());
            animations.push_back(animation.name.empty() ? std::to_string(place) : animation.name);
            for (const tinygltf::AnimationChannel& channel : animation.channels) {
                THRONG_TRY(
                    within("animations", place, checkIndex(model_.nodes, channel.target_node, "nodes")));
                THRONG_TRY(
                    within("animations", place, checkIndex(animation.samplers, channel.sampler, "samplers")));
                if (const std::pair moved = placeMovedBy(channel); isCalledRoot(nodes[moved.second].name))
                    namedRoots_.insert(moved);
            }
        }
        return {};
    }

    [[nodiscard]] Result<std::unique_ptr<Motion>> motionOf(std::size_t animation,
                                                           const std::vector<int>& chain) const override {
        auto motion = std::make_unique<GltfMotion>();
        motion->chain = chain;
        for (const int node : chain) {
            const Result<Affine> rest = localTransform(model_.nodes[node]);
            THRONG_TRY(within("nodes", node, rest.status()));
            motion->channels[node] = {&model_.nodes[node], *rest};
        }
        double length = 0;
        std::optional<double> firstKey;
        for (const tinygltf::AnimationChannel& channel : model_.animations[animation].channels) {
            if (channel.target_path == kPointerPath)
                return within("animations", static_cast<int>(animation),
                              unsupportedExtension(kAnimationPointer, GltfPart::Animations));
            const Result<std::vector<double>> times =
                readKeyTimes(model_, model_.animations[animation].samplers[channel.sampler]);
            THRONG_TRY(inSampler(animation, channel, times.status()));
            length = std::max(length, times->back());
            if (times->size() > 1) firstKey = std::min(firstKey.value_or(length), times->front());
            const auto* const path = std::ranges::find(kPaths, channel.target_path);
            if (path == std::end(kPaths) || !motion->channels.contains(channel.target_node)) continue;
            Result<Sampler> sampler = samplerOf(animation, channel);
            THRONG_TRY(sampler.status());
            motion->channels[channel.target_node].parts[path - kPaths] = *std::move(sampler);
        }
        motion->firstKey = firstKey.value_or(0);
        motion->listMoments(motion->keysUpTo(length));
        return std::unique_ptr<Motion>(std::move(motion));
    }

    [[nodiscard]] bool movesNodes(std::size_t animation) const override {
        return !model_.animations[animation].channels.empty();
    }

    /// One called root that any animation moves; or else the topmost that this one translates, or turns.
    [[nodiscard]] Result<int> detectRoot(std::size_t animation) const override {
        std::set<std::pair<int, int>> moved;
        std::set<std::pair<int, int>> others;
        for (const tinygltf::AnimationChannel& channel : model_.animations[animation].channels) {
            const std::pair place = placeMovedBy(channel);
            if (namedRoots_.contains(place)) return place.second;
            others.insert(place);
            if (!namedRoots_.empty() || channel.target_path != kPaths[0]) continue;
            const Result<Sampler> sampler = samplerOf(animation, channel);
            THRONG_TRY(sampler.status());
            if (sampler->varies()) moved.insert(place);
        }
        const auto& best = !namedRoots_.empty() ? namedRoots_ : moved.empty() ? others : moved;
        if (best.empty()) return badFile("the animation ", quote(animations[animation]), " moves no node");
        return best.begin()->second;
    }

private:
    /// A depth and a node.
    [[nodiscard]] std::pair<int, int> placeMovedBy(const tinygltf::AnimationChannel& channel) const {
        return {depths_[channel.target_node], channel.target_node};
    }

    Status measureDepths() {
        depths_.resize(nodes.size());
        std::vector<int> reached;
        for (int node = 0; node < std::ssize(nodes); ++node) {
            if (nodes[node].parent == kNoParent) reached.push_back(node);
        }
        for (std::size_t i = 0; i < reached.size(); ++i) {
            const int parent = reached[i];
            for (const int child : model_.nodes[parent].children)
                depths_[reached.emplace_back(child)] = depths_[parent] + 1;
        }
        return reached.size() == nodes.size() ? Status() : badFile("the nodes form a cycle");
    }

    static Status inSampler(std::size_t animation, const tinygltf::AnimationChannel& channel,
                            const Status& status) {
        return within("animations", static_cast<int>(animation), within("samplers", channel.sampler, status));
    }

    [[nodiscard]] Result<Sampler> samplerOf(std::size_t animation,
                                            const tinygltf::AnimationChannel& channel) const {
        Result<Sampler> sampler =
            Sampler::read(model_, model_.animations[animation].samplers[channel.sampler],
                          channel.target_path == kPaths[1] ? 4 : 3);
        THRONG_TRY(inSampler(animation, channel, sampler.status()));
        return sampler;
    }

    tinygltf::Model model_;
    std::vector<int> depths_;
    std::set<std::pair<int, int>> namedRoots_;  ///< depths and nodes
};

}  // namespace

Result<std::unique_ptr<Rig>> loadGltfRig(const std::filesystem::path& path) {
    Result<tinygltf::Model> model = loadGltfModel(path, GltfPart::Animations);
    THRONG_TRY(model.status());
    auto rig = std::make_unique<GltfRig>(*std::move(model));
    THRONG_TRY(locate(rig->index(), path));
    return std::unique_ptr<Rig>(std::move(rig));
}

}  // namespace throng::io
