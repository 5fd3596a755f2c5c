#include "io/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace throng::io {
namespace {

Result<std::string> fromUtf16(std::string_view bytes) {
    if (bytes.size() % 2 != 0) return badFile("the UTF-16 text ends in half a character");
    const std::size_t high = bytes.starts_with('\xff') ? 1 : 0;
    // The standard library's converter is in its paths, which take memory for each slash. So it gets a block
    // at a time.
    constexpr std::size_t kBlock = 4096;
    std::u16string units;
    std::string text;
    try {
        for (std::size_t i = 0; i < bytes.size(); i += 2) {
            units += static_cast<char16_t>(static_cast<unsigned char>(bytes[i + high]) << 8 |
                                           static_cast<unsigned char>(bytes[i + 1 - high]));
            const bool startsPair = (units.back() & 0xfc00) == 0xd800;
            if (i + 2 < bytes.size() && (units.size() < kBlock || startsPair)) continue;
            text += utf8Of(units);
            units.clear();
        }
        return text;
    } catch (const std::system_error&) {
        return badFile("the UTF-16 text holds a broken surrogate pair");
    }
}

}  // namespace

Result<std::string> readBytes(const std::filesystem::path& path, std::uint64_t limit) {
    std::error_code error;
    const std::filesystem::file_status kind = std::filesystem::status(path, error);
    if (error) return locate(badFile("cannot open: ", error.message()), path);
    if (!std::filesystem::is_regular_file(kind) && !std::filesystem::is_fifo(kind)) {
        return locate(badFile(std::filesystem::is_directory(kind) ? "a folder" : "a device", ", not a file"),
                      path);
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) return locate(badFile("cannot open: ", std::generic_category().message(errno)), path);

    const auto tooLarge = [&] {
        return locate(fail(ErrorCode::LimitExceeded, "the file is over the limit of ", limit, " bytes"),
                      path);
    };
    std::string bytes;
    if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) {  // a pipe has none
        if (size > limit) return tooLarge();
        bytes.reserve(size);
    }
    char block[1 << 14];
    while (file.read(block, sizeof block) || file.gcount() > 0) {
        if (bytes.size() + file.gcount() > limit) return tooLarge();
        bytes.append(block, file.gcount());
    }
    if (file.bad()) return locate(badFile("cannot read: ", std::generic_category().message(errno)), path);
    if (bytes.empty()) return locate(badFile("the file is empty"), path);
    return bytes;
}

Result<std::string> decodeText(std::string bytes) {
    const bool isUtf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
    Result<std::string> text = isUtf16 ? fromUtf16(bytes) : std::move(bytes);
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (text && text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
    if (text && text->find('\0') != std::string::npos)
        return badFile("the text holds zero bytes; save it as UTF-8, or as UTF-16 with a byte-order mark");
    return text;
}

Result<std::string> readText(const std::filesystem::path& path) {
    Result<std::string> bytes = readBytes(path);
    if (!bytes) return bytes;
    Result<std::string> text = decodeText(*std::move(bytes));
    THRONG_TRY(locate(text.status(), path));
    return text;
}

std::filesystem::path beside(const std::filesystem::path& file, std::string_view name) {
    std::u8string text(name.begin(), name.end());
    try {
        return file.parent_path() / text;
    } catch (const std::system_error&) {
        // On Windows, bytes that are not UTF-8 make no path. No file there has a question mark in its name.
        std::ranges::replace_if(text, [](char8_t byte) { return byte >= 0x80; }, u8'?');
        return file.parent_path() / text;
    }
}

Status locate(const Status& status, const std::filesystem::path& file, std::size_t line) {
    if (status || file.empty()) return status;
    if (line == 0) return fail(status.code(), utf8Of(file), ": ", status.message());
    return fail(status.code(), utf8Of(file), ":", line, ": ", status.message());
}

}  // namespace throng::io
