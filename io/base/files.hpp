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

/// As readBytes, for UTF-8: drops a byte-order mark and refuses UTF-16.
Result<std::string> readText(const std::filesystem::path& path);

/// As readText, but it turns UTF-16 with a byte-order mark into UTF-8.
Result<std::string> readUnicode(const std::filesystem::path& path);

/// The file that a UTF-8 name inside another file stands for.
inline std::filesystem::path beside(const std::filesystem::path& file, std::string_view name) {
    return file.parent_path() / std::u8string(name.begin(), name.end());
}

/// Such as ".obj".
inline std::string lowerCaseExtension(const std::filesystem::path& path) {
    return lowerCase(path.extension().string());
}

template <class... Parts>
Status badFile(const Parts&... parts) {
    return fail(ErrorCode::BadFile, parts...);
}

/// The failure with "file:line: " before its message, or "file: " for line 0. Success passes through.
Status locate(const Status& status, const std::filesystem::path& file, std::size_t line = 0);

}  // namespace throng::io
