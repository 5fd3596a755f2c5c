#include "io/fbx/screening.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "io/base/files.hpp"
#include "io/base/numbers.hpp"
#include "io/fbx/outline.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kBinaryFbx = "Kaydara FBX Binary";
/// In its strict mode Assimp refuses a file that says it is later, although it reads such files.
constexpr std::int32_t kLatestStrictVersion = 7400;

Status checkFbxVersion(std::uint64_t version) {
    return version >= 7100
               ? Status()
               : badFile("this is FBX version ", version, "; export it as FBX 2011 (7100) or later");
}

/// How many bytes a zlib stream holds, if it is whole and they are no more than `most`. It passes them to
/// use(bytes) a block at a time, and keeps none.
template <class Use>
std::optional<std::uint64_t> inflatedSize(std::string_view packed, std::uint64_t most, const Use& use) {
    z_stream stream = {};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    std::array<char, 1 << 14> block;
    std::uint64_t size = 0;
    int status = Z_OK;
    while (status == Z_OK && size <= most) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block.size();
        status = inflate(&stream, Z_NO_FLUSH);
        size += block.size() - stream.avail_out;
        use(std::string_view(block.data(), block.size() - stream.avail_out));
    }
    return status == Z_STREAM_END ? std::optional(size) : std::nullopt;
}

/// A record is its end, its values' count and length, its name, its values, and the records inside it.
class BinaryFbxScanner {
public:
    BinaryFbxScanner(std::string& file, FbxOutline& outline) : file_(file), outline_(outline) {}

    Status scan() {
        constexpr std::size_t kVersionAt = 23;
        if (file_.size() < kVersionAt + 4) return badFile("the file is cut off inside its header");
        at_ = kVersionAt;
        const std::uint64_t version = takeWord(4);
        THRONG_TRY(checkFbxVersion(version));
        wordBytes_ = version >= 7500 ? 8 : 4;
        return scanRecords(file_.size(), 0);
    }

private:
    template <class... Parts>
    Status damaged(const Parts&... parts) const {
        return badFile("the FBX is damaged at byte ", at_, ": ", parts...);
    }

    std::uint64_t takeWord(std::size_t bytes) {
        at_ += bytes;
        const std::uint64_t low = littleEndianAt(file_, at_ - bytes);
        return bytes == 4 ? low : low | std::uint64_t{littleEndianAt(file_, at_ - 4)} << 32;
    }

    /// A record of zeros closes the list. The outline limits the depth.
    Status scanRecords(std::size_t limit, std::size_t depth) {
        while (depth == 0 || at_ < limit) {
            if (limit - at_ < 3 * wordBytes_ + 1)
                return depth == 0 ? badFile("the file is cut off at byte ", limit)
                                  : damaged("a record has no room");
            const std::uint64_t end = takeWord(wordBytes_), count = takeWord(wordBytes_),
                                length = takeWord(wordBytes_);
            const std::size_t nameLength = static_cast<unsigned char>(file_[at_++]);
            if (end == 0)
                return depth == 0 || at_ == limit ? Status() : damaged("a list of records ends early");
            if (end > limit && depth == 0)
                return badFile("the file is cut off: it has ", limit, " bytes, and a record ends at ", end);
            if (end > limit || end < at_ + nameLength || length > end - at_ - nameLength)
                return damaged("a record does not fit in its place");
            THRONG_TRY(outline_.open(std::span(file_).subspan(at_, nameLength), depth));
            at_ += nameLength;
            const std::size_t valuesEnd = at_ + length;
            for (std::uint64_t i = 0; i < count; ++i) THRONG_TRY(scanValue(valuesEnd));
            if (at_ != valuesEnd) return damaged("the values of ", quote(outline_.name()), " end early");
            THRONG_TRY(scanRecords(end, depth + 1));
        }
        return {};
    }

    Status scanValue(std::size_t limit) {
        const auto overrun = [&] {
            return damaged("a value of ", quote(outline_.name()), " runs past its record");
        };
        if (at_ == limit) return overrun();
        const char type = file_[at_++];
        const auto isOneOf = [type](std::string_view types) {
            return types.find(type) != std::string_view::npos;
        };
        const bool isArray = isOneOf("cifld");
        if (!isArray && !isOneOf("CYIFLDRS")) return damaged("FBX has no type of value ", quote({&type, 1}));
        const std::size_t head = isArray ? 12 : isOneOf("LD") ? 8 : type == 'C' ? 1 : type == 'Y' ? 2 : 4;
        if (limit - at_ < head) return overrun();
        const std::size_t tail = isArray || isOneOf("RS") ? littleEndianAt(file_, at_ + head - 4) : 0;
        if (limit - at_ - head < tail) return overrun();
        const std::size_t next = at_ + head + tail;
        const std::string_view rest = std::string_view(file_).substr(at_ + head, tail);
        if (type == 'L') outline_.takeInteger(static_cast<std::int64_t>(takeWord(8)));
        if (type == 'I' && outline_.name() == "FBXVersion")
            std::memcpy(&file_[at_], &kLatestStrictVersion, 4);
        if (type == 'S') outline_.takeText(rest);
        if (isArray && outline_.isRead()) THRONG_TRY(checkArray(type, rest));
        at_ = next;
        return {};
    }

    Status checkArray(char type, std::string_view stored) {
        const std::size_t elementBytes = type == 'l' || type == 'd' ? 8 : type == 'c' ? 1 : 4;
        const std::uint64_t count = littleEndianAt(file_, at_), size = count * elementBytes;
        if (size > kMaxFileBytes - arrayBytes_)
            return damaged(quote(outline_.name()), " claims ", count,
                           " numbers, which takes the arrays over the limit of ", kMaxFileBytes, " bytes");
        arrayBytes_ += size;
        const auto use = [&](std::string_view bytes) {
            if (type == 'l') passKeys<std::int64_t>(bytes);
            if (type == 'f') passKeys<float>(bytes);
            if (type == 'd') passKeys<double>(bytes);
        };
        const std::uint32_t encoding = littleEndianAt(file_, at_ + 4);
        if (encoding == 0) use(stored);
        if (encoding > 1 || (encoding == 0 ? stored.size() : inflatedSize(stored, size, use)) != size)
            return damaged(quote(outline_.name()), " does not hold the ", count, " numbers that it claims");
        return {};
    }

    template <class Number>
    void passKeys(std::string_view bytes) {
        if (!outline_.holdsKeys()) return;
        for (std::size_t at = 0; at + sizeof(Number) <= bytes.size(); at += sizeof(Number)) {
            Number number;
            std::memcpy(&number, &bytes[at], sizeof number);
            outline_.takeKey(static_cast<double>(number));
        }
    }

    std::string& file_;
    FbxOutline& outline_;
    std::size_t at_ = 0, wordBytes_ = 4;
    std::uint64_t arrayBytes_ = 0;
};

/// A record is `Name: values { records }`, and an array's value is `*count`.
class AsciiFbxScanner {
public:
    AsciiFbxScanner(std::string& text, FbxOutline& outline) : text_(text), outline_(outline) {}

    Status scan() {
        if (text_.find("FBXHeaderExtension") == std::string::npos)
            return badFile("not an FBX file; it starts with ", quote(text_.substr(0, 24)));
        while ((at_ = text_.find_first_not_of(" \t\r\n,", at_)) != std::string::npos) {
            if (const Status status = scanToken(); !status)
                return badFile("line ", std::ranges::count(std::string_view(text_).substr(0, at_), '\n') + 1,
                               ": ", status.message());
        }
        return depth_ == 0 ? Status() : badFile("a record is not closed; is the file cut off?");
    }

private:
    Status scanToken() {
        switch (text_[at_]) {
            case ';':
                at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
                return {};
            case '"':
                return scanQuotation();
            case '{':
                if (!std::exchange(isInRecord_, false)) return badFile("a brace opens no record");
                ++depth_;
                break;
            case '}':
                if (depth_-- == 0) return badFile("a brace closes no record");
                isInRecord_ = false;
                break;
            case ':':
                return badFile("a record has no name");
            default:
                return scanWord();
        }
        ++at_;
        return {};
    }

    Status scanQuotation() {
        const std::size_t end = text_.find('"', at_ + 1);
        if (end == std::string::npos) return badFile("a quotation is not closed; is the file cut off?");
        outline_.takeText(std::string_view(text_).substr(at_ + 1, end - at_ - 1));
        at_ = end + 1;
        return {};
    }

    Status scanWord() {
        const std::size_t start = at_;
        at_ = std::min(text_.find_first_of(" \t\r\n,;\"{}:", at_), text_.size());
        const std::string_view word = std::string_view(text_).substr(start, at_ - start);
        if (const std::size_t next = text_.find_first_not_of(" \t", at_);
            next != std::string::npos && text_[next] == ':') {
            at_ = next + 1;
            isInRecord_ = true;
            return outline_.open(std::span(text_).subspan(start, word.size()), depth_);
        }
        if (word.starts_with('*')) {
            const std::optional<std::uint64_t> count = parseNumber<std::uint64_t>(word.substr(1));
            if (!count || *count > (text_.size() - at_) / 2)
                return badFile("the rest of the file cannot hold the ", quote(word.substr(1)), " numbers of ",
                               quote(outline_.name()), "; is it cut off?");
        } else if (outline_.name() == "FBXVersion" && word.size() == 4) {
            THRONG_TRY(checkFbxVersion(parseNumber<std::uint64_t>(word).value_or(0)));
            std::ranges::copy(std::to_string(kLatestStrictVersion), &text_[start]);
        } else if (outline_.holdsKeys()) {
            const std::optional<double> number = parseNumber<double>(word);
            if (!number) return badFile(quote(word), " is not a number");
            outline_.takeKey(*number);
        } else if (depth_ == 1 && outline_.holdsIds()) {
            const std::optional<std::int64_t> id = parseNumber<std::int64_t>(word);
            if (!id) return badFile(quote(word), " is not an id");
            outline_.takeInteger(*id);
        }
        return {};
    }

    std::string& text_;
    FbxOutline& outline_;
    std::size_t at_ = 0, depth_ = 0;
    bool isInRecord_ = false;  ///< among its values
};

}  // namespace

Result<std::string> screenFbx(std::string file, GltfPart part) {
    const bool isBinary = file.starts_with(kBinaryFbx);
    const std::string start = file.substr(0, 24);
    Result<std::string> screened = isBinary ? std::move(file) : decodeText(std::move(file));
    if (!screened)
        return badFile("not a binary FBX file, since it starts with ", quote(start), "; and ",
                       screened.status().message());
    FbxOutline outline(part);
    THRONG_TRY(isBinary ? BinaryFbxScanner(*screened, outline).scan()
                        : AsciiFbxScanner(*screened, outline).scan());
    THRONG_TRY(outline.finish());
    return screened;
}

}  // namespace throng::io
