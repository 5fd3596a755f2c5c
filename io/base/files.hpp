// Reading whole files, and saying where in one a fault lies.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "throng/errors.hpp"
#include "throng/spelling.hpp"

namespace throng::io {

inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 31;

/// Refuses an empty file. A failure's message starts with the path.
Result<std::string> readBytes(const std::filesystem::path& path, std::uint64_t limit = kMaxFileBytes);

/// As UTF-8 with no byte-order mark. The bytes are UTF-16 if their mark says so.
Result<std::string> decodeText(std::string bytes);

/// readBytes(), then decodeText().
Result<std::string> readText(const std::filesystem::path& path);

/// The four bytes from `at`, which must be there.
inline std::uint32_t littleEndianAt(std::string_view bytes, std::size_t at) {
    std::uint32_t word = 0;
    for (int i = 3; i >= 0; --i) word = word << 8 | static_cast<unsigned char>(bytes[at + i]);
    return word;
}

/// path.string() is in the system's code page on Windows, and throws for a character that it lacks.
inline std::string utf8Of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// The file that a UTF-8 name inside another file stands for.
std::filesystem::path beside(const std::filesystem::path& file, std::string_view name);

/// Such as ".obj".
inline std::string lowerCaseExtension(const std::filesystem::path& path) {
    return lowerCase(utf8Of(path.extension()));
}

template <class... Parts>
Status badFile(const Parts&... parts) {
    return fail(ErrorCode::BadFile, parts...);
}

/// For a file that needs a library which was left out. `option` is CMake's.
inline Status lacksLibrary(std::string_view what, std::string_view library, std::string_view option) {
    return fail(ErrorCode::Unsupported, what, ", and this build of Throng is without ", library,
                "; install that, and build again with ", option, " on");
}

/// The failure with "file:line: " before its message, or "file: " for line 0. Success passes through.
Status locate(const Status& status, const std::filesystem::path& file, std::size_t line = 0);

}  // namespace throng::io
