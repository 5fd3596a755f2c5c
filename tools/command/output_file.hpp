#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "throng/status.hpp"

namespace throng::command {

/// A file that appears whole or not at all: it is written as NAME.partial and renamed by commit(). Pipes,
/// devices and links are written in place.
class OutputFile {
public:
    static Result<OutputFile> create(const std::filesystem::path& path);

    Status write(std::string_view bytes);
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

/// Opens the file that an option names, if it names one. "--trace scene.toml" must not cost anyone their
/// scene, so what looks like a scene or a level is refused.
Result<std::optional<OutputFile>> openOutput(std::string_view option,
                                             const std::optional<std::filesystem::path>& path);

struct NamedPath {
    std::string_view option;
    const std::optional<std::filesystem::path>& path;
};
Status checkAllDiffer(std::initializer_list<NamedPath> paths);

bool isSameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Writes all of a file and commits it.
Status complete(OutputFile& file, std::string_view bytes);

/// Writes and flushes, so that a full disk is noticed.
Status writeStandardOutput(std::string_view text);

}  // namespace throng::command
