// Reading whole files, and saying where in one a fault lies.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/error.hpp"

namespace throng::io {

/// Refuses an empty file. A failure's message starts with the path.
Result<std::string> readBytes(const std::filesystem::path& path);

/// As readBytes, for UTF-8: drops a byte-order mark and refuses UTF-16.
Result<std::string> readText(const std::filesystem::path& path);

/// ASCII only, whatever the locale.
std::string lowerCase(std::string_view text);

/// Such as ".obj".
inline std::string lowerCaseExtension(const std::filesystem::path& path) {
    return lowerCase(path.extension().string());
}

/// A file's own text in quotes for a message: shortened, with control characters escaped.
std::string quote(std::string_view text);

template <class... Parts>
Status badFile(const Parts&... parts) {
    return detail::fail(ErrorCode::BadFile, parts...);
}

/// The failure with "file:line: " before its message, or "file: " for line 0. Success passes through.
Status locate(const Status& status, const std::filesystem::path& file, std::size_t line = 0);

}  // namespace throng::io
