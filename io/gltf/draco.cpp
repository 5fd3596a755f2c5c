#include "io/gltf/accessor.hpp"
#include "io/gltf/compression.hpp"
#include "io/gltf/extensions.hpp"
#include "throng/level.hpp"

#ifdef THRONG_WITH_DRACO
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#endif

namespace throng::io {
namespace {

#ifdef THRONG_WITH_DRACO

template <class... Parts>
Status damagedDraco(const Parts&... parts) {
    return badFile("the Draco data is damaged: ", parts...);
}

/// Draco allocates for the counts at its start before it has seen any of what they count.
Status checkDracoCounts(draco::DecoderBuffer stream, std::uint64_t declaredTriangles) {
    const auto bytes = static_cast<std::uint64_t>(stream.remaining_size());
    draco::DracoHeader header = {};
    if (const draco::Status status = draco::PointCloudDecoder::DecodeHeader(&stream, &header); !status.ok())
        return damagedDraco(status.error_msg());
    if (header.version_major != 2 || header.version_minor != 2 ||
        header.encoder_type != draco::TRIANGULAR_MESH)
        return badFile("the Draco data is not a mesh of version 2.2, as glTF requires");
    stream.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
    if (draco::GeometryMetadata metadata;
        (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
        return damagedDraco("its metadata cannot be read");

    std::uint32_t triangles = 0, points = 0;
    std::uint8_t traversal = 0;
    const bool hasCounts =
        header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? draco::DecodeVarint(&triangles, &stream) && draco::DecodeVarint(&points, &stream)
            : stream.Decode(&traversal) && draco::DecodeVarint(&points, &stream) &&
                  draco::DecodeVarint(&triangles, &stream);
    if (!hasCounts) return damagedDraco("it ends early");
    if (triangles > declaredTriangles)
        return damagedDraco("it claims ", triangles, " triangles, and its accessors have ",
                            declaredTriangles);
    if (triangles > kMaxPieceTriangles)
        return badFile("the mesh is larger than the limit of ", kMaxPieceTriangles, " triangles");
    // A flat, regular grid comes to a few dozen triangles a byte.
    constexpr std::uint64_t kMostPerByte = 1024;
    if (std::max(triangles, points) > bytes * kMostPerByte)
        return damagedDraco("its ", bytes, " bytes cannot hold ", triangles, " triangles and ", points,
                            " vertices");
    return {};
}

/// Returns the new accessor, which keeps the declared one's type of component.
Result<int> addDracoPositions(tinygltf::Model& model, const draco::Mesh& mesh, int id, int declared) {
    const int componentType = model.accessors[declared].componentType;
    const bool isFloat = componentType == TINYGLTF_COMPONENT_TYPE_FLOAT;
    const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(id);
    const std::int64_t size = std::int64_t{3} * tinygltf::GetComponentSizeInBytes(componentType);
    if (attribute == nullptr || attribute->num_components() != 3 || attribute->byte_stride() != size ||
        (attribute->data_type() == draco::DT_FLOAT32) != isFloat)
        return damagedDraco("it has no attribute ", id, " of the type of accessors[", declared, "]");
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh.num_points())
        return damagedDraco("a vertex has no position");
    std::vector<std::byte> positions(size * mesh.num_points());
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size()) return damagedDraco("a vertex has no position");
        attribute->GetValue(value, &positions[size * point.value()]);
    }
    const int added = addAccessor(model, positions, TINYGLTF_TYPE_VEC3, componentType);
    model.accessors[added].normalized = model.accessors[declared].normalized;
    return added;
}

Result<std::pair<int, int>> decodeDracoMesh(tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                            int viewIndex, int id) {
    const int positions = primitive.attributes.at("POSITION");
    const int corners = primitive.indices >= 0 ? primitive.indices : positions;
    THRONG_TRY(checkIndex(model.accessors, corners, "accessors"));
    THRONG_TRY(checkIndex(model.bufferViews, viewIndex, "bufferViews"));
    const tinygltf::BufferView& view = model.bufferViews[viewIndex];
    const auto bytes = bytesInBuffer(model, view.buffer, view.byteOffset, view.byteLength);
    THRONG_TRY(bytes.status());
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char*>(bytes->data()), bytes->size());
    THRONG_TRY(checkDracoCounts(
        stream, model.accessors[corners].count / (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1)));

    draco::Mesh mesh;
    if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&stream, &mesh); !status.ok())
        return damagedDraco(status.error_msg());
    const Result<int> added = addDracoPositions(model, mesh, id, positions);
    THRONG_TRY(added.status());
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) indices.push_back(corner.value());
    }
    return std::pair(*added, addAccessor(model, std::as_bytes(std::span(indices)), TINYGLTF_TYPE_SCALAR,
                                         TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT));
}

#else

Result<std::pair<int, int>> decodeDracoMesh(tinygltf::Model& /*model*/,
                                            const tinygltf::Primitive& /*primitive*/, int /*viewIndex*/,
                                            int /*id*/) {
    return lacksLibrary("it is compressed with Draco", "Draco", "THRONG_WITH_DRACO");
}

#endif

}  // namespace

void restoreDracoIndices(tinygltf::Model& model) {
    for (tinygltf::Mesh& mesh : model.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            if (primitive.extensions.contains(kDraco))
                primitive.indices = wholeNumberIn(primitive.extensions.at(kDraco), "indices");
        }
    }
}

Status decodeDraco(tinygltf::Model& model, tinygltf::Primitive& primitive, DracoMeshes& decoded) {
    if (!primitive.extensions.contains(kDraco)) return {};
    int& positions = primitive.attributes.at("POSITION");
    THRONG_TRY(checkIndex(model.accessors, positions, "accessors"));
    if (model.accessors[positions].bufferView >= 0) return {};  // the file has a plain copy

    const tinygltf::Value& extension = primitive.extensions.at(kDraco);
    const std::pair source = {
        wholeNumberIn(extension, "bufferView"),
        extension.Has("attributes") ? wholeNumberIn(extension.Get("attributes"), "POSITION") : -1};
    if (!decoded.contains(source)) {
        const Result<std::pair<int, int>> accessors =
            decodeDracoMesh(model, primitive, source.first, source.second);
        THRONG_TRY(accessors.status());
        decoded[source] = *accessors;
    }
    std::tie(positions, primitive.indices) = decoded[source];
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    return {};
}

}  // namespace throng::io
