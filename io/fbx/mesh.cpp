// Assimp is given one mesh at a time, in a file of its own. It misplaces nodes and misreads curves, allocates
// whatever a header claims, and fails on faults in materials and skins that collision never uses.
#include "io/fbx/mesh.hpp"

#ifdef THRONG_WITH_ASSIMP

#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <functional>

#include "io/level/polygon.hpp"

namespace throng::io {
namespace {

/// In the form of the file that the mesh came from, so that its arrays are copied as they are.
class FbxWriter {
public:
    explicit FbxWriter(bool isBinary) : isBinary_(isBinary) {
        if (isBinary) file_ = std::string("Kaydara FBX Binary  \0\x1a\0", 23) + wordOf(kVersion);
    }

    /// The latest that Assimp takes in its strict mode. Its arrays are like those of any other.
    static constexpr int kVersion = 7400;

    [[nodiscard]] std::string integer(int value) const {
        return isBinary_ ? 'I' + wordOf(value) : std::to_string(value);
    }
    [[nodiscard]] std::string id(int value) const {
        return isBinary_ ? 'L' + wordOf(value) + wordOf(0) : std::to_string(value);
    }
    [[nodiscard]] std::string text(const std::string& value) const {
        return isBinary_ ? 'S' + wordOf(value.size()) + value : '"' + value + '"';
    }

    /// `inside` writes the records that it holds.
    void record(std::string_view name, std::initializer_list<std::string_view> values,
                const std::function<void()>& inside = {}) {
        const std::size_t start = file_.size();
        if (isBinary_) file_.append(kHeadBytes - 1, '\0') += static_cast<char>(name.size());
        file_.append(name).append(isBinary_ ? "" : ": ");
        const std::size_t first = file_.size();
        for (const std::string_view value : values)
            file_.append(isBinary_ || file_.size() == first ? "" : ",").append(value);
        const std::size_t length = file_.size() - first;
        if (inside) {
            file_ += isBinary_ ? "" : " {\n";
            inside();
            file_ += isBinary_ ? std::string(kHeadBytes, '\0') : "}";
        }
        if (isBinary_) {
            file_.replace(start, kHeadBytes - 1,
                          wordOf(file_.size()) + wordOf(values.size()) + wordOf(length));
        } else {
            file_ += '\n';
        }
    }

    std::string finish() && { return std::move(file_.append(isBinary_ ? kHeadBytes : 0, '\0')); }

private:
    static constexpr std::size_t kHeadBytes = 13;

    static std::string wordOf(std::size_t value) {
        std::string bytes;
        for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
        return bytes;
    }

    bool isBinary_;
    std::string file_;
};

std::string fileOf(const FbxMesh& mesh) {
    FbxWriter out(mesh.isBinary);
    const std::string geometry = out.id(1), node = out.id(2), kind = out.text("Mesh");
    out.record("FBXHeaderExtension", {},
               [&] { out.record("FBXVersion", {out.integer(FbxWriter::kVersion)}); });
    out.record("Objects", {}, [&] {
        out.record("Geometry", {geometry, kind, kind}, [&] {
            out.record("Vertices", {mesh.vertices});
            out.record("PolygonVertexIndex", {mesh.corners});
        });
        out.record("Model", {node, kind, kind}, [&] { out.record("Version", {out.integer(232)}); });
    });
    out.record("Connections", {}, [&] {
        out.record("C", {out.text("OO"), node, out.id(0)});
        out.record("C", {out.text("OO"), geometry, node});
    });
    return std::move(out).finish();
}

/// Assimp gives each corner a vertex of its own.
Result<Surface> surfaceOf(const aiMesh& mesh) {
    Surface surface;
    Triangulator triangulator;
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        THRONG_TRY(checkFaceCorners(face.mNumIndices));
        if (face.mNumIndices < 3) continue;
        corners.clear();
        for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
            const aiVector3D& vertex = mesh.mVertices[index];
            corners.push_back(static_cast<std::uint32_t>(surface.vertices.size()));
            surface.vertices.push_back({vertex.x, vertex.y, vertex.z});
        }
        for (const Triangulator::Triangle& triangle : triangulator.split(surface.vertices, corners))
            surface.triangles.insert(surface.triangles.end(), triangle.begin(), triangle.end());
    }
    return surface;
}

}  // namespace

Result<Surface> readFbxMesh(const FbxMesh& mesh) {
    if (mesh.vertices.empty() || mesh.corners.empty()) return Surface();
    const std::string file = fileOf(mesh);
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_STRICT_MODE,
                             true);  // or it drops a damaged mesh in silence
    const aiScene* const scene = importer.ReadFileFromMemory(file.data(), file.size(), 0, "fbx");
    if (scene == nullptr) {
        // The cause follows a place in brackets, which is not one in the user's file.
        const std::string_view message = importer.GetErrorString();
        const std::size_t place = message.find(") ");
        return badFile("its mesh is damaged: ",
                       message.substr(place == std::string_view::npos ? 0 : place + 2));
    }
    return scene->mNumMeshes > 0 ? surfaceOf(*scene->mMeshes[0]) : Surface();
}

}  // namespace throng::io

#else

throng::Result<throng::io::Surface> throng::io::readFbxMesh(const FbxMesh& /*mesh*/) {
    return lacksLibrary("it has an FBX mesh", "Assimp", "THRONG_WITH_ASSIMP");
}

#endif
