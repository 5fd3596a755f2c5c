#include "throng/io/snapshot_file.hpp"

#include <zstd.h>

#include "io/base/files.hpp"
#include "io/base/output_file.hpp"
#include "io/snapshot/compression.hpp"
#include "throng/recording.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";

/// What really comes out, whatever size a frame claims. It keeps none of it.
Result<std::size_t> unpackedSize(std::string_view packed) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    std::size_t size = 0;
    std::vector<std::uint8_t> block(ZSTD_DStreamOutSize());
    ZSTD_inBuffer input = {packed.data(), packed.size(), 0};
    for (std::size_t wanted = 1; wanted != 0 || input.pos < input.size;) {
        ZSTD_outBuffer output = {block.data(), block.size(), 0};
        const bool hasInput = input.pos < input.size;
        wanted = ZSTD_decompressStream(context.get(), &output, &input);
        if (ZSTD_isError(wanted) != 0) return badFile("the file is damaged: ", ZSTD_getErrorName(wanted));
        if (!hasInput && output.pos == 0 && wanted != 0)
            return badFile("the file is damaged: it is cut short");
        size += output.pos;
        if (size > kMaxUnpackedBytes)
            return fail(ErrorCode::LimitExceeded, "it unpacks to more than ", kMaxUnpackedBytes, " bytes");
    }
    return size;
}

/// The first frame's size on disk, or 0 if it is not whole.
std::size_t frameSizeOf(std::string_view packed) {
    const std::size_t size = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
    return ZSTD_isError(size) != 0 ? 0 : size;
}

/// How many bytes come before a damaged last frame; 0 if the damage is elsewhere.
std::size_t sizeBeforeTornFrame(std::string_view packed) {
    std::string_view rest = packed;
    while (frameSizeOf(rest) > 0 && unpackedSize(rest.substr(0, frameSizeOf(rest))))
        rest.remove_prefix(frameSizeOf(rest));
    for (std::size_t start = 0; (start = rest.find(kZstdMagic, start + 1)) != std::string_view::npos;) {
        if (frameSizeOf(rest.substr(start)) > 0) return 0;
    }
    return packed.size() - rest.size();
}

Result<std::vector<std::uint8_t>> unpacked(std::string_view packed) {
    const Result<std::size_t> size = unpackedSize(packed);
    THRONG_TRY(size.status());
    std::vector<std::uint8_t> bytes(*size);
    const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    if (ZSTD_isError(result) != 0) return badFile("the file is damaged: ", ZSTD_getErrorName(result));
    return bytes;
}

/// A recording's torn last frame is passed on as it is, for the Replayer to leave out and report.
Result<std::vector<std::uint8_t>> unpackedUpToATear(std::string_view packed) {
    Result<std::vector<std::uint8_t>> whole = unpacked(packed);
    const std::size_t size = whole.status().code() == ErrorCode::BadFile ? sizeBeforeTornFrame(packed) : 0;
    if (size == 0) return whole;
    Result<std::vector<std::uint8_t>> bytes = unpacked(packed.substr(0, size));
    THRONG_TRY(bytes.status());
    if (!isRecording(*bytes)) return whole;
    bytes->insert(bytes->end(), packed.begin() + size, packed.end());
    return bytes;
}

}  // namespace

Result<std::string> compressed(std::span<const std::uint8_t> bytes) {
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0)
        return fail(ErrorCode::OutOfMemory, "cannot compress: ", ZSTD_getErrorName(size));
    packed.resize(size);
    return packed;
}

Status SnapshotFile::write(std::span<const std::uint8_t> bytes) {
    return guarded([&]() -> Status {
        const Result<std::string> packed = compressed(bytes);
        return packed ? replaceFile(path_, *packed) : packed.status();
    });
}

Status RecordingFile::write(std::span<const std::uint8_t> bytes) {
    return guarded([&]() -> Status {
        const Result<std::string> packed = compressed(bytes);
        THRONG_TRY(packed.status());
        if (file_) return file_->write(*packed);
        Result<OutputFile> file = OutputFile::create(path_);
        THRONG_TRY(file.status());
        const auto kept = std::make_shared<OutputFile>(*std::move(file));
        THRONG_TRY(kept->write(*packed));
        THRONG_TRY(kept->commit());
        file_ = kept;
        return {};
    });
}

Result<std::vector<std::uint8_t>> readPackedFile(const std::filesystem::path& path) {
    return guarded([&]() -> Result<std::vector<std::uint8_t>> {
        const Result<std::string> stored = readBytes(path, kMaxUnpackedBytes);
        THRONG_TRY(stored.status());
        if (!stored->starts_with(kZstdMagic))
            return std::vector<std::uint8_t>(stored->begin(), stored->end());
        Result<std::vector<std::uint8_t>> bytes = unpackedUpToATear(*stored);
        THRONG_TRY(locate(bytes.status(), path));
        return bytes;
    });
}

bool isRecordingFile(const std::filesystem::path& path) { return lowerCaseExtension(path) == ".replay"; }

Result<Scene> sceneOfRecording(const std::filesystem::path& path) {
    return guarded([&]() -> Result<Scene> {
        Result<std::vector<std::uint8_t>> bytes = readPackedFile(path);
        THRONG_TRY(bytes.status());
        const auto recording = std::make_shared<SceneRecording>(SceneRecording{*std::move(bytes)});
        Result<Replayer> replayer = Replayer::open(recording->bytes);
        THRONG_TRY(locate(replayer.status(), path));
        const Result<World> world = replayer->start();
        THRONG_TRY(locate(world.status(), path));

        const RecordingInfo& info = replayer->info();
        recording->ticks = info.ticks;
        recording->revision = info.revision;
        recording->cutBytes = info.cutBytes;
        Scene scene = {.source = path, .recording = recording};
        if (info.seconds > 0) scene.tickRate = static_cast<double>(info.ticks) / info.seconds;
        scene.crowds.push_back({.name = "recorded", .count = info.indexLimit});
        if (world->mask() != nullptr) scene.mask.emplace();
        return scene;
    });
}

}  // namespace throng::io
