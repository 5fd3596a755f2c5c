// What collision and root motion need of an FBX file.
#pragma once

#include "io/fbx/curve.hpp"
#include "io/fbx/transform.hpp"

namespace throng::io {

struct FbxNode {
    std::string name;
    FbxTransform transform;
    int parent = kNoParent;
    std::vector<std::size_t> meshes;
};

struct FbxMesh {
    std::vector<double> coordinates;  ///< three a vertex
    std::vector<double> corners;      ///< vertices' indices; a face's last is stored as -1 - index
};

/// What a take does to one property of a node.
struct FbxChannel {
    std::size_t node = 0;
    FbxTransform::Part part = nullptr;
    std::array<std::optional<std::size_t>, 3> curves;  ///< for each axis; each has a key
    std::array<std::optional<double>, 3> constants;    ///< for an axis with no curve
    bool isOnBaseLayer = true;
};

struct FbxTake {
    std::string name;
    double start = 0, stop = 0;  ///< seconds; both are 0 if the file does not say
    std::vector<FbxChannel> channels;
};

struct FbxDocument {
    FileSpace space;
    std::vector<FbxNode> nodes;  ///< by depth, so each follows its parent
    std::vector<FbxMesh> meshes;
    std::vector<FbxTake> takes;
    std::vector<FbxCurve> curves;
};

/// Nodes are always read. A fault in a part that is not read does no harm.
enum class FbxPart : std::uint8_t { Meshes, Takes };

/// Binary or ASCII. A failure's message starts with the path.
Result<FbxDocument> loadFbxDocument(const std::filesystem::path& path, FbxPart part);

}  // namespace throng::io
