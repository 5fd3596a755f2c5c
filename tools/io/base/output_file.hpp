#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "throng/status.hpp"

namespace throng::io {

/// A file that appears whole or not at all: it is written as NAME.partial and renamed by commit(). Pipes,
/// devices and links are written in place.
class OutputFile {
public:
    static Result<OutputFile> create(const std::filesystem::path& path);

    Status write(std::string_view bytes);
    /// Waits until what was written is on the disk, so that a power cut after commit() cannot leave it empty.
    Status sync();
    /// Call it once, last. Without it, what was written is removed.
    Status commit();

private:
    struct Discard {
        std::filesystem::path draft;  ///< empty when writing in place

        void operator()(std::FILE* file) const;
        void removeDraft() const;
    };

    OutputFile(std::filesystem::path path, std::unique_ptr<std::FILE, Discard> file)
        : path_(std::move(path)), file_(std::move(file)) {}

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Discard> file_;
};

/// All of the above.
Status replaceFile(const std::filesystem::path& path, std::string_view bytes);

/// Writes and flushes, so that a full disk is noticed.
Status writeStandardOutput(std::string_view text);

}  // namespace throng::io
