#include "tools/io/base/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace throng::io {

Result<std::string> readBytes(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status kind = std::filesystem::status(path, error);
    if (error) return locate(badFile("cannot open: ", error.message()), path);
    if (!std::filesystem::is_regular_file(kind) && !std::filesystem::is_fifo(kind)) {
        return locate(badFile(std::filesystem::is_directory(kind) ? "a folder" : "a device", ", not a file"),
                      path);
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) return locate(badFile("cannot open: ", std::generic_category().message(errno)), path);

    std::string bytes;
    char block[1 << 14];
    while (file.read(block, sizeof block) || file.gcount() > 0) bytes.append(block, file.gcount());
    if (file.bad()) return locate(badFile("cannot read: ", std::generic_category().message(errno)), path);
    if (bytes.empty()) return locate(badFile("the file is empty"), path);
    return bytes;
}

Result<std::string> readText(const std::filesystem::path& path) {
    Result<std::string> text = readBytes(path);
    if (!text) return text;
    if (text->starts_with("\xff\xfe") || text->starts_with("\xfe\xff")) {
        return locate(badFile("the text is UTF-16; save it as UTF-8"), path);
    }
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::string quote(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    constexpr std::string_view kHexDigits = "0123456789abcdef";
    std::string quoted = "'";
    for (const char letter : text.substr(0, kLongest)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x20 || byte == 0x7f) {
            quoted += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
        } else {
            quoted += letter;
        }
    }
    return quoted + (text.size() > kLongest ? "...'" : "'");
}

Status locate(const Status& status, const std::filesystem::path& file, std::size_t line) {
    if (status || file.empty()) return status;
    if (line == 0) return detail::fail(status.code(), file.string(), ": ", status.message());
    return detail::fail(status.code(), file.string(), ":", line, ": ", status.message());
}

}  // namespace throng::io
