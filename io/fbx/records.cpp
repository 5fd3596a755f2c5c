#include "io/fbx/records.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include "io/base/files.hpp"
#include "io/base/numbers.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kBinaryFbx = "Kaydara FBX Binary";
constexpr std::size_t kMaxRecordDepth = 32;
constexpr std::size_t kMostFbxValues = 8;  ///< that are kept of a record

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

Status checkRecordDepth(std::size_t depth) {
    if (depth < kMaxRecordDepth) return {};
    return badFile("its records are nested deeper than the limit of ", kMaxRecordDepth);
}

/// The bytes of a number of this type, or 0 if it is none. An array has the letter in lower case.
std::size_t sizeOfFbxNumber(char type) {
    constexpr std::string_view kTypes = "BbCcYIiFfLlDd";
    constexpr std::size_t kSizes[] = {1, 1, 1, 1, 2, 4, 4, 4, 4, 8, 8, 8, 8};
    const std::size_t index = kTypes.find(type);
    return index == std::string_view::npos ? 0 : kSizes[index];
}

template <class Number>
FbxValue storedAs(const char* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    FbxValue value = {.number = static_cast<double>(number)};
    if constexpr (std::is_integral_v<Number>) value.integer = number;
    return value;
}

FbxValue fbxNumberAt(const char* bytes, char type) {
    if (type == 'D' || type == 'd') return storedAs<double>(bytes);
    if (type == 'F' || type == 'f') return storedAs<float>(bytes);
    if (type == 'L' || type == 'l') return storedAs<std::int64_t>(bytes);
    if (type == 'I' || type == 'i') return storedAs<std::int32_t>(bytes);
    return type == 'Y' ? storedAs<std::int16_t>(bytes) : storedAs<std::uint8_t>(bytes);
}

/// A record is its end, its values' count and length, its name, its values, and the records inside it.
class BinaryFbxScanner {
public:
    BinaryFbxScanner(std::string_view file, FbxVisitor& visitor) : file_(file), visitor_(visitor) {}

    Status scan() {
        constexpr std::size_t kVersionAt = 23;
        if (file_.size() < kVersionAt + 4) return badFile("the file is cut off inside its header");
        if (file_[kVersionAt - 3] != '\0')
            return badFile("the header has lost its zero bytes; was the file handled as text?");
        at_ = kVersionAt;
        const std::uint64_t version = takeWord(4);
        THRONG_TRY(checkFbxVersion(version));
        wordBytes_ = version >= 7500 ? 8 : 4;
        return scanRecords(file_.size());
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

    /// A record of zeros closes the list.
    Status scanRecords(std::size_t limit) {
        const bool isTop = path_.empty();
        while (isTop || at_ < limit) {
            THRONG_TRY(checkRecordDepth(path_.size()));
            if (limit - at_ < 3 * wordBytes_ + 1)
                return isTop ? badFile("the file is cut off at byte ", limit)
                             : damaged("a record has no room");
            const std::uint64_t end = takeWord(wordBytes_), count = takeWord(wordBytes_),
                                length = takeWord(wordBytes_);
            const std::size_t nameLength = static_cast<unsigned char>(file_[at_++]);
            if (end == 0) return isTop || at_ == limit ? Status() : damaged("a list of records ends early");
            if (end > limit && isTop)
                return badFile("the file is cut off: it has ", limit, " bytes, and a record ends at ", end);
            if (end > limit || end < at_ + nameLength || length > end - at_ - nameLength)
                return damaged("a record does not fit in its place");
            path_.push_back(file_.substr(at_, nameLength));
            at_ += nameLength;
            if (visitor_.wants(path_)) {
                THRONG_TRY(scanValues(count, at_ + length));
                THRONG_TRY(scanRecords(end));
            }
            at_ = end;
            path_.pop_back();
        }
        return {};
    }

    Status scanValues(std::uint64_t count, std::size_t limit) {
        FbxRecord record = {path_};
        for (std::uint64_t i = 0; i < count; ++i) THRONG_TRY(scanValue(record, limit));
        if (at_ != limit) return damaged("the values of ", quote(path_.back()), " end early");
        return visitor_.take(record);
    }

    Status scanValue(FbxRecord& record, std::size_t limit) {
        const auto overrun = [&] {
            return damaged("a value of ", quote(path_.back()), " runs past its record");
        };
        if (at_ == limit) return overrun();
        const char type = file_[at_++];
        const bool isText = type == 'S' || type == 'R', isArray = type >= 'a';
        if (!isText && sizeOfFbxNumber(type) == 0)
            return damaged("FBX has no type of value ", quote({&type, 1}));
        const std::size_t head = isArray ? 12 : isText ? 4 : sizeOfFbxNumber(type);
        if (limit - at_ < head) return overrun();
        const std::size_t tail = isArray || isText ? littleEndianAt(file_, at_ + head - 4) : 0;
        if (limit - at_ - head < tail) return overrun();
        const std::string_view rest = file_.substr(at_ + head, tail);
        if (isArray) {
            THRONG_TRY(readArray(type, rest, record.array));
        } else if (record.values.size() < kMostFbxValues) {
            record.values.push_back(isText ? FbxValue{rest.substr(0, rest.find('\0'))}
                                           : fbxNumberAt(&file_[at_], type));
        }
        at_ += head + tail;
        return {};
    }

    Status readArray(char type, std::string_view stored, std::vector<double>& numbers) {
        const std::size_t each = sizeOfFbxNumber(type);
        const std::uint64_t count = littleEndianAt(file_, at_), size = count * each;
        const std::uint32_t encoding = littleEndianAt(file_, at_ + 4);
        const std::uint64_t kept = count * sizeof(double);
        if (kept > kMaxFileBytes - arrayBytes_)
            return damaged(quote(path_.back()), " claims ", count,
                           " numbers, which takes the arrays over the limit of ", kMaxFileBytes, " bytes");
        arrayBytes_ += kept;
        if (encoding > 1 ||
            (encoding == 0 ? stored.size() : inflatedSize(stored, size, [](std::string_view) {})) != size)
            return damaged(quote(path_.back()), " does not hold the ", count, " numbers that it claims");
        numbers.clear();
        numbers.reserve(count);
        const auto append = [&](std::string_view bytes) {
            for (std::size_t at = 0; at + each <= bytes.size(); at += each)
                numbers.push_back(*fbxNumberAt(&bytes[at], type).number);
        };
        if (encoding == 0) append(stored);
        if (encoding == 1) inflatedSize(stored, size, append);
        return {};
    }

    std::string_view file_;
    FbxVisitor& visitor_;
    std::vector<std::string_view> path_;
    std::size_t at_ = 0, wordBytes_ = 4;
    std::uint64_t arrayBytes_ = 0;
};

/// A record is `Name: values { records }`, and an array is `Name: *count { a: numbers }`.
class AsciiFbxScanner {
public:
    AsciiFbxScanner(std::string_view text, FbxVisitor& visitor) : text_(text), visitor_(visitor) {}

    Status scan() {
        if (text_.find("FBXHeaderExtension") == std::string_view::npos)
            return badFile("not an FBX file; it starts with ", quote(text_.substr(0, 24)));
        Status status = scanRecords(true);
        if (status && !peek().empty()) status = badFile("a brace closes no record");
        if (status) return status;
        return badFile("line ", std::ranges::count(text_.substr(0, at_), '\n') + 1, ": ", status.message());
    }

private:
    /// The next brace, quotation, name with its colon, or other word. Empty at the end.
    [[nodiscard]] std::string_view peek() const {
        const auto isSpace = [](char c) {
            return c == ',' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
        };
        const auto isMark = [](char c) { return c == ';' || c == '"' || c == '{' || c == '}' || c == ':'; };
        const std::size_t size = text_.size();
        std::size_t start = at_;
        while (start < size && (isSpace(text_[start]) || text_[start] == ';'))
            start = text_[start] == ';' ? std::min(text_.find_first_of("\r\n", start), size) : start + 1;
        if (start == size) return text_.substr(size);
        if (text_[start] == '"')
            return text_.substr(start, std::min(text_.find('"', start + 1), size) + 1 - start);
        std::size_t end = start;
        while (end < size && !isSpace(text_[end]) && !isMark(text_[end])) ++end;
        if (end == start || (end < size && text_[end] == ':')) ++end;
        return text_.substr(start, end - start);
    }

    void pass(std::string_view token) { at_ = token.data() + token.size() - text_.data(); }

    bool passes(std::string_view expected) {
        const std::string_view token = peek();
        if (token == expected) pass(token);
        return token == expected;
    }

    static bool isValue(std::string_view token) {
        return token.starts_with('"') ||
               (!token.empty() && !token.ends_with(':') && token != "{" && token != "}");
    }

    static Status notClosed() { return badFile("a record is not closed; is the file cut off?"); }

    /// Up to a closing brace, or the end.
    Status scanRecords(bool areWanted) {
        for (std::string_view name; !(name = peek()).empty() && name != "}";) {
            pass(name);
            if (isValue(name) || name.size() < 2)
                return peek().empty() ? notClosed() : badFile(quote(name), " is not the name of a record");
            THRONG_TRY(checkRecordDepth(path_.size()));
            path_.push_back(name.substr(0, name.size() - 1));
            const bool isWanted = areWanted && visitor_.wants(path_);
            THRONG_TRY(scanValues(isWanted));
            if (passes("{")) {
                THRONG_TRY(scanRecords(isWanted));
                if (!passes("}")) return notClosed();
            }
            path_.pop_back();
        }
        return {};
    }

    Status scanValues(bool areWanted) {
        FbxRecord record = {path_};
        for (std::string_view word; isValue(word = peek());) {
            pass(word);
            if (at_ == text_.size()) return notClosed();
            if (areWanted && word.starts_with('*')) {
                THRONG_TRY(readArray(word.substr(1), record.array));
            } else if (areWanted && record.values.size() < kMostFbxValues) {
                record.values.push_back(valueOf(word));
            }
        }
        if (!areWanted) return {};
        if (path_.back() == "FBXVersion") {
            version_ = record[0].integer.value_or(0);
            THRONG_TRY(checkFbxVersion(version_));
        }
        return peek().empty() ? notClosed() : visitor_.take(record);
    }

    [[nodiscard]] FbxValue valueOf(std::string_view word) const {
        if (!word.starts_with('"')) return {word, parseNumber<double>(word), parseNumber<std::int64_t>(word)};
        const std::string_view text = word.substr(1, word.size() - 2);
        const std::size_t mark = path_.size() == 2 ? text.find("::") : std::string_view::npos;
        return {mark == std::string_view::npos ? text : text.substr(mark + 2)};
    }

    Status readArray(std::string_view claim, std::vector<double>& numbers) {
        const std::optional<std::uint64_t> count = parseNumber<std::uint64_t>(claim);
        if (!count || *count > (text_.size() - at_) / 2)
            return badFile("the rest of the file cannot hold the ", quote(claim), " numbers of ",
                           quote(path_.back()), "; is it cut off?");
        // Since FBX 2012, these floats are written as the integers with the same bits.
        const bool holdsBits = version_ >= 7200 && path_.back() == "KeyAttrDataFloat";
        numbers.clear();
        if (passes("{")) passes("a:");
        std::uint64_t found = 0;
        for (std::string_view word; isValue(word = peek()); ++found) {
            pass(word);
            if (at_ == text_.size()) continue;
            const std::optional<double> number = parseNumber<double>(word);
            if (!number) return badFile(quote(word), " is not a number");
            const auto bits = holdsBits ? parseNumber<std::int64_t>(word) : std::nullopt;
            numbers.push_back(bits ? std::bit_cast<float>(static_cast<std::uint32_t>(*bits)) : *number);
        }
        if (!passes("}")) return notClosed();
        if (found == *count) return {};
        return badFile(quote(path_.back()), " has ", found, " numbers, and claims ", *count);
    }

    std::string_view text_;
    FbxVisitor& visitor_;
    std::vector<std::string_view> path_;
    std::size_t at_ = 0;
    std::int64_t version_ = 0;
};

}  // namespace

Status scanFbx(std::string& file, FbxVisitor& visitor) {
    if (file.starts_with(kBinaryFbx)) return BinaryFbxScanner(file, visitor).scan();
    const std::string start = file.substr(0, 24);
    Result<std::string> text = decodeText(std::move(file));
    if (!text)
        return badFile("not a binary FBX file, since it starts with ", quote(start), "; and ",
                       text.status().message());
    file = *std::move(text);
    return AsciiFbxScanner(file, visitor).scan();
}

}  // namespace throng::io
