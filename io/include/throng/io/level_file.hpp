// Reads a level's triangles from an OBJ, glTF, GLB or FBX file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "throng/mesh.hpp"
#include "throng/status.hpp"

namespace throng::io {

/// The file's vertical axis. Files are right-handed, so both mappings are mirrors.
enum class UpAxis : std::uint8_t {
    Y,  ///< file (x, y, z) becomes world (x, z, y)
    Z,  ///< file (x, y, z) becomes world (x, -y, z)
};

inline constexpr double kMinUnitCm = 1e-6;
inline constexpr double kMaxUnitCm = 1e6;

/// An FBX file has its own axes and unit, which hold unless others are named or differ from the defaults.
struct ImportDef {
    UpAxis up = UpAxis::Y;
    double unitCm = 100;  ///< the length of one file unit
    /// Patterns for the names of a level's nodes, in which * is any text and ? any byte. Only nodes that
    /// match one are read, with all below them. One that starts with ! leaves nodes out. If there is no other
    /// kind, the rest are read.
    std::vector<std::string> nodes;
    bool namesUp = false;
    /// Without it, and with the default unit, a BVH skeleton over 10 m or under 2 cm tall is refused.
    bool namesUnit = false;

    /// From what a user did and did not say.
    static ImportDef of(std::optional<UpAxis> up, std::optional<double> unitCm,
                        std::vector<std::string> nodes = {}) {
        const ImportDef defaults;
        return {up.value_or(defaults.up), unitCm.value_or(defaults.unitCm), std::move(nodes), up.has_value(),
                unitCm.has_value()};
    }
};

/// Whether the name ends in .obj, .gltf, .glb or .fbx, in any case.
bool isLevelFile(const std::filesystem::path& path);

/// Every triangle of the file, in world space, with its front still facing out. Materials, textures,
/// points and lines are ignored. A failure's message starts with the path, and the line if there is one.
Result<Mesh> loadLevelMesh(const std::filesystem::path& path, const ImportDef& def = {});

struct LevelContents {
    Mesh mesh;
    std::vector<std::string> nodes;  ///< every name that ImportDef::nodes could match, sorted
};

/// As loadLevelMesh().
Result<LevelContents> loadLevelContents(const std::filesystem::path& path, const ImportDef& def = {});

}  // namespace throng::io
