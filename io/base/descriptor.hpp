// The system calls behind OutputFile. Each leaves the cause of a failure in errno.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

namespace throng::io {

/// Owns a file that is open for writing, or nothing.
class Descriptor {
public:
    Descriptor() = default;
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// A pipe or a device.
    static Descriptor open(const std::filesystem::path& path);
    /// One that the process has open already, at its present offset.
    static Descriptor duplicate(int number);
    /// A new file that no other process takes over while this is open. One of that name which nobody has open
    /// is removed first; otherwise it fails with EEXIST. It gets the owner and permissions of `model`, if
    /// that exists.
    static Descriptor createTemporary(const std::filesystem::path& path, const std::filesystem::path& model);

    explicit operator bool() const { return number_ >= 0; }

    [[nodiscard]] bool write(std::string_view bytes) const;
    [[nodiscard]] bool sync() const;
    /// Later writes follow the cut.
    [[nodiscard]] bool truncate(std::uint64_t size) const;
    /// It stays open.
    [[nodiscard]] bool rename(const std::filesystem::path& from, const std::filesystem::path& to);
    /// Closes it too.
    void remove(const std::filesystem::path& path) noexcept;

private:
    explicit Descriptor(int number) : number_(number) {}

    int number_ = -1;
};

}  // namespace throng::io
