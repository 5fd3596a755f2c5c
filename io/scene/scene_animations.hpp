// A scene's clips and sources, and the events that use them.
#pragma once

#include "throng/io/scene.hpp"
#include "throng/io/simulation.hpp"

namespace throng::io {

class SceneAnimations {
public:
    /// Reads the clips' files, and gives them and the sources to the world.
    Status load(const Scene& scene, Animator& animator);

    /// Once they are loaded.
    [[nodiscard]] std::vector<NamedClip> namedClips(const Scene& scene) const;
    [[nodiscard]] Clip clip(std::size_t index) const { return clips_[index].clip; }
    /// For an action from Play to RemoveSource. The environment is the simulation's.
    Status apply(const SceneEvent& event, std::span<const Character> members, Simulation& simulation,
                 Environment& environment) const;

private:
    struct Loaded {
        Clip clip;
        float length;
    };

    Status play(const SceneEvent& event, std::span<const Character> members, Animator& animator) const;

    std::uint64_t seed_ = 0;
    std::vector<Loaded> clips_;
    std::vector<Source> sources_;
};

}  // namespace throng::io
