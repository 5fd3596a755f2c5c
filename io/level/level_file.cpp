#include "throng/io/level_file.hpp"

#include <limits>

#include "io/base/files.hpp"
#include "io/level/formats.hpp"
#include "throng/geometry.hpp"

namespace throng::io {

Status addFileVertex(Mesh& mesh, Vec3d vertex, const ImportDef& def) {
    if (!isWithin(vertex, std::numeric_limits<double>::max())) {
        return badFile("the vertex ", vertex, " is not finite");
    }
    const Vec3d turned =
        def.up == UpAxis::Y ? Vec3d{vertex.x, vertex.z, vertex.y} : Vec3d{vertex.x, -vertex.y, vertex.z};
    const Vec3d position = turned * def.unitCm;
    if (!isWithin(position, kMaxCoordinate)) {
        return badFile("the vertex ", vertex, ", at ", def.unitCm, " cm a unit, lies beyond the limit of ",
                       kMaxCoordinate, " cm");
    }
    mesh.vertices.push_back(position);
    return {};
}

bool isLevelFile(const std::filesystem::path& path) {
    const std::string extension = lowerCaseExtension(path);
    return extension == ".obj" || extension == ".gltf" || extension == ".glb";
}

Result<Mesh> loadLevelMesh(const std::filesystem::path& path, const ImportDef& def) {
    return guarded([&]() -> Result<Mesh> {
        THRONG_TRY(locate(checkRange("the unit in cm", def.unitCm, kMinUnitCm, kMaxUnitCm), path));
        if (!isLevelFile(path)) return locate(badFile("a level must be a .obj, .gltf or .glb file"), path);
        Result<Mesh> mesh =
            lowerCaseExtension(path) == ".obj" ? loadObjLevel(path, def) : loadGltfLevel(path, def);
        if (mesh && mesh->indices.empty()) return locate(badFile("the file has no triangles"), path);
        return mesh;
    });
}

}  // namespace throng::io
