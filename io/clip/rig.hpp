// What the clip formats have in common: a tree of nodes that animations move.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/base/file_space.hpp"
#include "io/base/files.hpp"

namespace throng::io {

inline constexpr int kNoParent = -1;

/// A moment at which a pose jumps has two sides.
struct SampleTime {
    double time;
    bool justBefore = false;
};

/// One animation's motion of a node, with that of its ancestors.
class Motion {
public:
    virtual ~Motion() = default;

    /// `above` applies above the topmost node.
    [[nodiscard]] virtual Affine poseAt(Affine above, SampleTime moment) const = 0;
    /// Fills `moments`, from the keys' times and whether a pose may jump at each. They include both ends.
    void listMoments(const std::map<double, bool>& keys);

    /// In order, from 0 to the length. Straight lines between the poses at these follow the motion closely.
    std::vector<SampleTime> moments;
    double firstKey = 0;  ///< nothing moves before this time
};

class Rig {
public:
    struct Node {
        std::string name;
        int parent = kNoParent;  ///< they form no cycle
    };

    virtual ~Rig() = default;

    /// `chain` is a node and its ancestors, topmost first.
    [[nodiscard]] virtual Result<std::unique_ptr<Motion>> motionOf(std::size_t animation,
                                                                   const std::vector<int>& chain) const = 0;
    /// Not so one that only fades a material, say.
    [[nodiscard]] virtual bool movesNodes(std::size_t /*animation*/) const { return true; }
    /// The node that carries this animation's root motion.
    [[nodiscard]] virtual Result<int> detectRoot(std::size_t animation) const = 0;
    /// Whether this root's height is by default not the character's.
    [[nodiscard]] virtual bool isHips(int /*root*/) const { return rootIsHips; }

    FileSpace space;
    std::vector<Node> nodes;
    std::vector<std::string> animations;
    bool rootIsHips = false;  ///< always, and with the file's axes when it faces forward
    double height = 0;  ///< of the skeleton, in the file's units, if its format does not say what those are
};

// Whatever the case, and after any prefix such as "mixamorig:".
bool isCalledHips(const std::string& name);
bool isCalledRoot(const std::string& name);

Result<std::unique_ptr<Rig>> loadGltfRig(const std::filesystem::path& path);
Result<std::unique_ptr<Rig>> loadFbxRig(const std::filesystem::path& path);
Result<std::unique_ptr<Rig>> loadBvhRig(const std::filesystem::path& path);

}  // namespace throng::io
