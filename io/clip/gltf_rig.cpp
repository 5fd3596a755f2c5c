// The nodes and animations of a glTF file, or of an FBX file in that form.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "io/fbx/fbx_model.hpp"
#include "io/gltf/extensions.hpp"
#include "io/gltf/sampler.hpp"
#include "io/gltf/transform.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kPaths[] = {"translation", "rotation", "scale"};
/// Curves are followed by lines no longer than this, in seconds.
constexpr double kLongestLine = 1.0 / 120;

class GltfMotion final : public Motion {
public:
    struct Channels {
        const tinygltf::Node* node;
        Affine rest;
        std::array<std::optional<Sampler>, 3> parts;  ///< as in kPaths
    };

    [[nodiscard]] Affine localAt(int node, SampleTime moment) const override {
        const Channels& own = channels.at(node);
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

    void listMoments(double length) {
        std::map<double, bool> keys = {{0, false}, {length, false}};  // and whether a pose may jump there
        for (const auto& [node, own] : channels) {
            for (const std::optional<Sampler>& sampler : own.parts) {
                if (!sampler) continue;
                for (std::size_t i = 0; i < sampler->times.size(); ++i)
                    keys[sampler->times[i]] |=
                        sampler->steps() || (i > 0 && sampler->times[i] == sampler->times[i - 1]);
            }
        }
        double last = 0;
        for (const auto& [time, jumps] : keys) {
            const int lines = static_cast<int>(std::ceil((time - last) / kLongestLine - 1e-3));
            for (int line = 1; line < lines; ++line) moments.push_back({last + (time - last) * line / lines});
            if (jumps && time > 0) moments.push_back({time, true});
            moments.push_back({last = time});
        }
    }

    std::map<int, Channels> channels;
};

/// In lower case, and without a prefix such as "mixamorig:".
std::string plainName(const std::string& name) { return lowerCase(name.substr(name.find_last_of(":|") + 1)); }

bool isCalledHips(const std::string& name) {
    const std::string last = plainName(name);
    return last.ends_with("hip") || last.ends_with("hips") || last.ends_with("pelvis") || last == "bip01" ||
           last == "bip001";
}

bool isCalledRoot(const std::string& name) {
    const std::string last = plainName(name);
    return last == "root" || last == "rootmotion" || last == "root_motion";
}

class GltfRig final : public Rig {
public:
    GltfRig(ModelFile file, bool projectsHips)
        : model_(std::move(file.model)), owners_(std::move(file.owners)), projectsHips_(projectsHips) {
        space = file.space;
    }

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
                                                           const std::vector<int>& wanted) const override {
        auto motion = std::make_unique<GltfMotion>();
        for (const int node : wanted) {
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
        motion->listMoments(length);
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

    [[nodiscard]] bool isHips(int root) const override {
        return projectsHips_ && isCalledHips(nodes[root].name);
    }

private:
    /// A depth and a node. What moves a pivot moves its owner.
    [[nodiscard]] std::pair<int, int> placeMovedBy(const tinygltf::AnimationChannel& channel) const {
        const int node = owners_.empty() ? channel.target_node : owners_[channel.target_node];
        return {depths_[node], node};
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
    std::vector<int> owners_;
    bool projectsHips_;
    std::vector<int> depths_;
    std::set<std::pair<int, int>> namedRoots_;  ///< depths and nodes
};

}  // namespace

Result<std::unique_ptr<Rig>> loadModelRig(const std::filesystem::path& path) {
    Result<ModelFile> model = (isFbxFile(path) ? loadFbxModel : loadGltfModel)(path, GltfPart::Animations);
    THRONG_TRY(model.status());
    auto rig = std::make_unique<GltfRig>(*std::move(model), isFbxFile(path));
    THRONG_TRY(locate(rig->index(), path));
    return std::unique_ptr<Rig>(std::move(rig));
}

}  // namespace throng::io
