#include "io/gltf/model.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>

#include "io/gltf/compression.hpp"

namespace throng::io {
namespace {

using Bytes = std::vector<unsigned char>;

struct Chunks {
    std::string_view json;
    std::string_view binary;
};

/// A GLB is a header of magic, version and length, then chunks of length, type and data.
Result<Chunks> splitGlb(std::string_view file) {
    constexpr std::size_t kHeaderSize = 12;
    constexpr std::size_t kChunkHeaderSize = 8;
    if (file.size() < kHeaderSize) return badFile("the file is cut off inside its header");
    if (const std::uint32_t version = littleEndianAt(file, 4); version != 2) {
        return badFile("this is GLB version ", version, "; only 2 is supported");
    }
    const std::size_t length = littleEndianAt(file, 8);
    if (file.size() < length)
        return badFile("the file is cut off: it has ", file.size(), " of ", length, " bytes");

    Chunks chunks;
    for (std::size_t at = kHeaderSize; at + kChunkHeaderSize <= length;) {
        const std::size_t size = littleEndianAt(file, at);
        const std::string_view type = file.substr(at + 4, 4);
        at += kChunkHeaderSize;
        if (size > length - at) return badFile("the chunk ", quote(type), " runs past the end of the file");
        if (type == "JSON") chunks.json = file.substr(at, size);
        if (type.starts_with("BIN")) chunks.binary = file.substr(at, size);
        at += size;
    }
    if (chunks.json.empty()) return badFile("the GLB has no JSON chunk");
    return chunks;
}

/// Turns "%20" into a space and so on.
std::string nameInUri(std::string_view uri) {
    std::string path;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        const char* const digits = &uri[i] + 1;
        unsigned char byte = 0;
        const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        path += escaped ? static_cast<char>(byte) : uri[i];
        if (escaped) i += 2;
    }
    return path;
}

Result<Bytes> readUri(const std::string& uri, const std::filesystem::path& path) {
    if (uri.starts_with("data:")) {
        Bytes bytes;
        std::string mediaType;
        if (tinygltf::DecodeDataURI(&bytes, mediaType, uri, 0, false)) return bytes;
        return badFile("cannot decode ", quote(uri));
    }
    if (uri.find("://") != std::string::npos) return badFile(quote(uri), " is not a file beside this one");
    const Result<std::string> file = readBytes(beside(path, nameInUri(uri)));
    THRONG_TRY(file.status());
    return Bytes(file->begin(), file->end());
}

Status addBuffer(tinygltf::Model& model, const GltfBufferSource& source, std::string_view binaryChunk,
                 const std::filesystem::path& path) {
    if (source.isFallback && (readsMeshopt() || source.uri.empty())) {
        model.buffers.emplace_back();
        return {};
    }
    if (source.uri.empty() && binaryChunk.empty()) return badFile("it has no uri");
    Result<Bytes> bytes =
        source.uri.empty() ? Bytes(binaryChunk.begin(), binaryChunk.end()) : readUri(source.uri, path);
    THRONG_TRY(bytes.status());
    if (bytes->size() < source.byteLength) {
        return badFile(source.uri.empty() ? "the binary chunk" : quote(source.uri), " is cut off: it has ",
                       bytes->size(), " of ", source.byteLength, " bytes");
    }
    bytes->resize(source.byteLength);
    model.buffers.emplace_back().data = *std::move(bytes);
    return {};
}

/// A GLB as it is, and anything else as text.
Result<std::string> readGltfFile(const std::filesystem::path& path) {
    Result<std::string> bytes = readBytes(path);
    if (!bytes || bytes->starts_with("glTF")) return bytes;
    const bool isNamedGlb = lowerCaseExtension(path) == ".glb";
    Result<std::string> text = decodeText(*std::move(bytes));
    if (text && text->starts_with("version https://git-lfs"))
        return locate(badFile("this is a Git LFS pointer, not the model"), path);
    if (isNamedGlb && (!text || !text->starts_with('{')))
        return locate(badFile("not a GLB: it does not start with 'glTF'"), path);
    THRONG_TRY(locate(text.status(), path));
    return text;
}

Result<Chunks> chunksOf(std::string_view file) {
    return file.starts_with("glTF") ? splitGlb(file) : Chunks{file, {}};
}

Result<tinygltf::Model> readModel(std::string_view file, const std::filesystem::path& path, GltfPart part) {
    const Result<Chunks> chunks = chunksOf(file);
    THRONG_TRY(chunks.status());
    const Result<GltfDocument> document = checkGltfDocument(chunks->json, part);
    THRONG_TRY(document.status());

    tinygltf::Model model;
    std::string errors;
    std::string warnings;
    const bool parsed = tinygltf::TinyGLTF().LoadASCIIFromString(
        &model, &errors, &warnings, document->json.data(), static_cast<unsigned>(document->json.size()), "");
    // It drops a faulty primitive and still succeeds, leaving only the message.
    if (!parsed || !errors.empty()) return badFile("not valid glTF: ", errors.substr(0, errors.find('\n')));

    for (const GltfBufferSource& source : document->buffers) {
        const auto index = static_cast<int>(model.buffers.size());
        THRONG_TRY(within("buffers", index, addBuffer(model, source, chunks->binary, path)));
    }
    restoreDracoIndices(model);
    THRONG_TRY(decodeMeshopt(model));
    return model;
}

}  // namespace

std::vector<std::filesystem::path> gltfBufferFiles(const std::filesystem::path& path) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent)) return {};
    const Result<std::string> file = readGltfFile(path);
    if (!file) return {};
    const Result<Chunks> chunks = chunksOf(*file);
    std::vector<std::filesystem::path> files;
    for (const std::string& uri : gltfBufferUris(chunks ? chunks->json : "")) {
        if (!uri.starts_with("data:")) files.push_back(beside(path, nameInUri(uri)));
    }
    return files;
}

Result<tinygltf::Model> loadGltfModel(const std::filesystem::path& path, GltfPart part) {
    const Result<std::string> file = readGltfFile(path);
    THRONG_TRY(file.status());
    Result<tinygltf::Model> model = readModel(*file, path, part);
    THRONG_TRY(locate(model.status(), path));
    return model;
}

}  // namespace throng::io
