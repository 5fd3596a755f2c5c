#include <set>

#include "io/gltf/compression.hpp"
#include "io/gltf/extensions.hpp"

#ifdef THRONG_WITH_MESHOPT
#include <meshoptimizer.h>
#endif

namespace throng::io {
namespace {

std::set<int> viewsInUse(const tinygltf::Model& model) {
    std::set<int> views;
    const auto use = [&](int index) {
        if (index < 0 || index >= std::ssize(model.accessors)) return;  // its reader says so
        const tinygltf::Accessor& accessor = model.accessors[index];
        views.insert(accessor.bufferView);
        if (accessor.sparse.isSparse)
            views.insert({accessor.sparse.indices.bufferView, accessor.sparse.values.bufferView});
    };
    for (const tinygltf::Mesh& mesh : model.meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            use(primitive.indices);
            for (const auto& attribute : primitive.attributes) use(attribute.second);
        }
    }
    for (const tinygltf::Node& node : model.nodes) {
        for (const auto& [name, extension] : node.extensions) {
            if (model.meshes.empty() || !extension.Has("attributes")) continue;
            for (const char* part : {"TRANSLATION", "ROTATION", "SCALE"})
                use(wholeNumberIn(extension.Get("attributes"), part));
        }
    }
    for (const tinygltf::Skin& skin : model.skins) use(skin.inverseBindMatrices);
    for (const tinygltf::Animation& animation : model.animations) {
        for (const tinygltf::AnimationSampler& sampler : animation.samplers) {
            use(sampler.input);
            use(sampler.output);
        }
    }
    std::erase_if(views, [&](int view) { return view < 0 || view >= std::ssize(model.bufferViews); });
    return views;
}

#ifdef THRONG_WITH_MESHOPT

struct MeshoptStream {
    std::span<const unsigned char> bytes;
    std::size_t count, stride;
    std::string mode, filter;
};

/// meshoptimizer asserts these.
Status checkStream(const MeshoptStream& stream) {
    const auto& [bytes, count, stride, mode, filter] = stream;
    if (mode != "ATTRIBUTES" && mode != "TRIANGLES" && mode != "INDICES")
        return badFile("meshopt has no mode ", quote(mode));
    if (filter != "NONE" && filter != "OCTAHEDRAL" && filter != "QUATERNION" && filter != "EXPONENTIAL")
        return badFile("the meshopt filter ", quote(filter), " is not supported here");
    const bool fitsMode = mode == "ATTRIBUTES" ? stride >= 4 && stride <= 256 && stride % 4 == 0
                                               : (stride == 2 || stride == 4) && filter == "NONE";
    const bool fitsFilter =
        (filter != "OCTAHEDRAL" || stride <= 8) && (filter != "QUATERNION" || stride == 8);
    if (!fitsMode || !fitsFilter)
        return badFile("meshopt's mode ", mode, " with the filter ", filter, " cannot have a stride of ",
                       stride);
    if (mode == "TRIANGLES" && count % 3 != 0)
        return badFile("a list of triangles has ", count, " corners, which is no multiple of 3");

    // Two bits stand for at most 16 bytes of attributes, or for 256 in the second version of their codec.
    const bool isSecondVersion = !bytes.empty() && bytes[0] == 0xa1;
    if (isSecondVersion && MESHOPTIMIZER_VERSION < 230)
        return fail(ErrorCode::Unsupported,
                    "its codec needs meshoptimizer 0.23, which is newer than this build's; compress it for ",
                    kMeshopt);
    if (count * stride > bytes.size() * (isSecondVersion ? 1024 : 64))
        return badFile("its ", bytes.size(), " bytes of meshopt data cannot hold ", count, " elements of ",
                       stride, " bytes");
    return {};
}

Result<std::vector<unsigned char>> decodeStream(const MeshoptStream& stream) {
    const auto& [bytes, count, stride, mode, filter] = stream;
    std::vector<unsigned char> plain(count * stride);
    if (plain.empty()) return plain;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
        meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (const int error = decode(plain.data(), count, stride, bytes.data(), bytes.size()); error != 0) {
        return badFile("the meshopt data is damaged: ", error == -1   ? "its header is unknown"
                                                        : error == -2 ? "it ends early"
                                                                      : "it does not end where it should");
    }
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), count, stride);
    return plain;
}

/// Adds its size to `total`.
Status decodeView(tinygltf::Model& model, tinygltf::BufferView& view, std::uint64_t& total) {
    const tinygltf::Value& extension = view.extensions.at(kMeshopt);
    const auto size = [&](const char* name) {
        return static_cast<std::size_t>(wholeNumberIn(extension, name, 0));
    };
    const auto text = [&](const char* name, const char* absent) {
        return extension.Has(name) ? extension.Get(name).Get<std::string>() : absent;
    };
    const auto bytes =
        bytesInBuffer(model, wholeNumberIn(extension, "buffer"), size("byteOffset"), size("byteLength"));
    THRONG_TRY(bytes.status());
    const MeshoptStream stream = {*bytes, size("count"), size("byteStride"), text("mode", ""),
                                  text("filter", "NONE")};
    THRONG_TRY(checkStream(stream));
    total += stream.count * stream.stride;
    if (total > kMaxFileBytes)
        return fail(ErrorCode::LimitExceeded, "decoded, the file is over the limit of ", kMaxFileBytes,
                    " bytes");
    Result<std::vector<unsigned char>> plain = decodeStream(stream);
    THRONG_TRY(plain.status());
    view.buffer = static_cast<int>(model.buffers.size());
    view.byteOffset = 0;
    model.buffers.emplace_back().data = *std::move(plain);
    return {};
}

constexpr bool kReadsMeshopt = true;

#else

Status decodeView(tinygltf::Model& model, tinygltf::BufferView& view, std::uint64_t& /*total*/) {
    THRONG_TRY(checkIndex(model.buffers, view.buffer, "buffers"));
    const bool hasFallback = !model.buffers[view.buffer].data.empty();
    return hasFallback
               ? Status()
               : lacksLibrary("it is compressed with meshopt", "meshoptimizer", "THRONG_WITH_MESHOPT");
}

constexpr bool kReadsMeshopt = false;

#endif

}  // namespace

bool readsMeshopt() { return kReadsMeshopt; }

Status decodeMeshopt(tinygltf::Model& model) {
    std::uint64_t total = 0;
    for (const int index : viewsInUse(model)) {
        tinygltf::BufferView& view = model.bufferViews[index];
        if (view.extensions.contains(kMeshopt))
            THRONG_TRY(within("bufferViews", index, decodeView(model, view, total)));
    }
    return {};
}

}  // namespace throng::io
