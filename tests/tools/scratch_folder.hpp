#pragma once

#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace throng::testing {

/// A new, empty folder that is removed with its contents at the end of a test.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Returns the file's path.
    std::filesystem::path write(std::string_view name, std::string_view bytes);
    /// What it holds, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path path_;
};

template <class T>
std::string bytesOf(std::initializer_list<T> values) {
    std::string bytes(values.size() * sizeof(T), '\0');
    std::memcpy(bytes.data(), values.begin(), bytes.size());
    return bytes;
}

std::string readFile(const std::filesystem::path& path);

/// `text` with the first `from` changed to `to`. Throws if there is none.
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace throng::testing
