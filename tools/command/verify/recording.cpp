#include "tools/command/verify/recording.hpp"

#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <functional>

#include "throng/bytes.hpp"
#include "throng/errors.hpp"

namespace throng::command {
namespace {

constexpr std::string_view kMagic = "THRONGVR";
constexpr std::uint32_t kVersion = 2;  // the first had no revision
constexpr std::uint64_t kLargestChunk = std::uint64_t{1} << 31;

void putText(std::string& out, std::string_view text) {
    appendValue(out, static_cast<std::uint32_t>(text.size()));
    out += text;
}

std::string takeText(ByteReader<char>& in) {
    const std::span<const char> text = in.take(in.read<std::uint32_t>());
    return {text.begin(), text.end()};
}

/// The bits that a column is stored against.
std::vector<std::uint32_t> earlierBits(const Frame& previous, const Column& column, std::size_t characters) {
    const Column* earlier = previous.find(column.system, column.field);
    std::vector<std::uint32_t> bits = earlier != nullptr ? earlier->bits : std::vector<std::uint32_t>();
    bits.resize(characters);
    return bits;
}

std::string encode(const Frame& frame, const Frame& previous) {
    std::string out;
    appendValue(out, frame.hash);
    for (const std::size_t count : {frame.characters, frame.columns.size(), std::size_t(frame.maskWidth),
                                    std::size_t(frame.maskHeight)})
        appendValue(out, static_cast<std::uint32_t>(count));
    for (const Column& column : frame.columns) {
        putText(out, column.system);
        putText(out, column.field);
        appendValue(out, static_cast<std::uint8_t>(column.type));
        const std::vector<std::uint32_t> earlier = earlierBits(previous, column, frame.characters);
        out.resize(out.size() + 4 * frame.characters);
        char* plane = out.data() + out.size() - 4 * frame.characters;
        for (int shift = 0; shift < 32; shift += 8) {
            for (std::size_t id = 0; id < earlier.size(); ++id)
                *plane++ = static_cast<char>((column.bits[id] ^ earlier[id]) >> shift);
        }
    }
    const std::size_t start = out.size();
    out.append(frame.pixels.begin(), frame.pixels.end());
    if (previous.pixels.size() == frame.pixels.size())
        std::ranges::transform(frame.pixels, previous.pixels, out.data() + start,
                               [](int a, int b) { return static_cast<char>(a ^ b); });
    return out;
}

std::optional<Frame> decode(std::string_view bytes, const Frame& previous) {
    ByteReader<char> in(bytes);
    Frame frame = {in.read<std::uint64_t>(), in.read<std::uint32_t>()};
    const auto columns = in.read<std::uint32_t>();
    const auto width = in.read<std::uint32_t>();
    const auto height = in.read<std::uint32_t>();
    constexpr std::uint32_t kMostColumns = 4096;
    if (frame.characters > kMaxCharacters || columns > kMostColumns ||
        std::max(width, height) > kMaxImageSide)
        return std::nullopt;
    for (std::uint32_t i = 0; i < columns; ++i) {
        Column column = {takeText(in), takeText(in), static_cast<StateField::Type>(in.read<std::uint8_t>())};
        const char* plane = in.take(4 * frame.characters).data();
        if (!in.ok()) return std::nullopt;
        column.bits = earlierBits(previous, column, frame.characters);
        for (int shift = 0; shift < 32; shift += 8) {
            for (std::uint32_t& bits : column.bits)
                bits ^= std::uint32_t{static_cast<std::uint8_t>(*plane++)} << shift;
        }
        frame.columns.push_back(std::move(column));
    }
    const std::span<const char> pixels = in.take(std::size_t{width} * height);
    if (!in.ok() || !in.rest().empty()) return std::nullopt;
    frame.maskWidth = static_cast<int>(width);
    frame.maskHeight = static_cast<int>(height);
    frame.pixels.assign(pixels.begin(), pixels.end());
    if (previous.pixels.size() == frame.pixels.size())
        std::ranges::transform(frame.pixels, previous.pixels, frame.pixels.begin(), std::bit_xor());
    return frame;
}

/// Reads a recording from its start.
class ChunkReader {
public:
    explicit ChunkReader(const std::filesystem::path& path) : path_(path) {}

    /// Calls visit(frame) for each in turn, until that returns false.
    Status readFrames(std::string& origin, const std::function<bool(const Frame&)>& visit) {
        THRONG_TRY(readHeader());
        THRONG_TRY(readChunk(origin));
        if (version_ > 1) {
            ByteReader<char> first(origin);
            revision = first.read<std::uint32_t>();
            if (!first.ok()) return refuse("the recording is damaged at its start");
            origin.erase(0, sizeof revision);
        }
        Frame previous;
        std::string bytes;
        for (std::uint64_t tick = 0;; ++tick) {
            THRONG_TRY(readChunk(bytes));
            if (bytes.empty())
                return tick > 0 && left_ == 0 ? Status() : refuse("the recording is damaged at its end");
            std::optional<Frame> frame = decode(bytes, previous);
            if (!frame || frame->characters < previous.characters)
                return refuse("the recording is damaged at tick ", tick);
            previous = *std::move(frame);
            if (!visit(previous)) return {};
        }
    }

    std::uint32_t revision = 1;  ///< of the simulation

private:
    template <class... Parts>
    Status refuse(const Parts&... parts) const {
        return fail(ErrorCode::BadFile, path_.string(), ": ", parts...);
    }

    bool read(std::uint64_t count, std::string& bytes) {
        if (count > left_) return false;
        left_ -= count;
        bytes.resize(count);
        return static_cast<bool>(file_.read(bytes.data(), static_cast<std::streamsize>(count)));
    }

    Status readHeader() {
        std::error_code error;
        left_ = std::filesystem::file_size(path_, error);
        if (!error) file_.open(path_, std::ios::binary);
        if (!file_.is_open())
            return refuse("cannot read: ", error ? error.message() : std::generic_category().message(errno));
        std::string bytes;
        if (!read(kMagic.size() + sizeof kVersion, bytes) || !bytes.starts_with(kMagic))
            return refuse("this is not a file that 'throng verify --record' wrote");
        version_ = ByteReader<char>(std::string_view(bytes).substr(kMagic.size())).read<std::uint32_t>();
        return version_ >= 1 && version_ <= kVersion
                   ? Status()
                   : refuse("the recording's version is ", version_, "; this release reads 1 to ", kVersion);
    }

    Status readChunk(std::string& bytes) {
        std::string packed;
        if (!read(sizeof(std::uint64_t), packed) ||
            !read(ByteReader<char>(packed).read<std::uint64_t>(), packed))
            return refuse("the recording is cut short");
        const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        if (size > kLargestChunk) return refuse("the recording is damaged");
        bytes.resize(size);
        const std::size_t result = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
        return ZSTD_isError(result) != 0 ? refuse("the recording is damaged: ", ZSTD_getErrorName(result))
                                         : Status();
    }

    const std::filesystem::path& path_;
    std::ifstream file_;
    std::uint32_t version_ = 0;
    std::uint64_t left_ = 0;  ///< bytes
};

}  // namespace

Result<RecordingWriter> RecordingWriter::create(OutputFile file, std::string_view origin,
                                                std::uint32_t revision) {
    std::string header(kMagic);
    appendValue(header, kVersion);
    THRONG_TRY(file.write(header));
    RecordingWriter writer(std::move(file));
    std::string first;
    appendValue(first, revision);
    THRONG_TRY(writer.writeChunk(first.append(origin)));
    return writer;
}

Status RecordingWriter::writeChunk(std::string_view bytes) {
    if (bytes.size() > kLargestChunk)
        return fail(ErrorCode::LimitExceeded, "a tick takes ", bytes.size(),
                    " bytes to record; the limit is ", kLargestChunk);
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0)
        return fail(ErrorCode::OutOfMemory, "cannot compress: ", ZSTD_getErrorName(size));
    std::string length;
    appendValue(length, std::uint64_t{size});
    THRONG_TRY(file_.write(length));
    return file_.write({packed.data(), size});
}

Status RecordingWriter::add(Frame frame) {
    THRONG_TRY(writeChunk(encode(frame, previous_)));
    previous_ = std::move(frame);
    return {};
}

Status RecordingWriter::commit() {
    THRONG_TRY(writeChunk(""));
    return file_.commit();
}

Result<Recording> Recording::open(const std::filesystem::path& path) {
    Recording recording = {path};
    ChunkReader reader(path);
    THRONG_TRY(reader.readFrames(recording.origin, [&](const Frame& frame) {
        if (recording.hashes.empty()) recording.characters = frame.characters;
        recording.hasMask = !frame.pixels.empty();
        recording.hashes.push_back(frame.hash);
        return true;
    }));
    recording.revision = reader.revision;
    return recording;
}

Result<Frame> Recording::frame(std::uint64_t tick) const {
    std::string ignored;
    Frame wanted;
    THRONG_TRY(ChunkReader(path).readFrames(ignored, [&](const Frame& frame) {
        if (tick-- > 0) return true;
        wanted = frame;
        return false;
    }));
    return wanted;
}

}  // namespace throng::command
