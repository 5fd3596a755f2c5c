#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/base/descriptor.hpp"
#include "throng/status.hpp"

namespace throng::io {

/// A file that appears whole or not at all: it is written as NAME.partial, or NAME.2.partial while another
/// writer has that, and renamed by commit(). A link stays, and the file that it leads to is replaced, with
/// its permissions kept. Pipes, devices and /dev/stdout are written in place.
class OutputFile {
public:
    static Result<OutputFile> create(const std::filesystem::path& path);

    OutputFile(OutputFile&& other) noexcept = default;
    OutputFile& operator=(OutputFile&& other) = delete;
    /// Without commit(), what was written is removed.
    ~OutputFile();

    /// Before commit(), small writes are gathered. After it, one that fails leaves the file as it was.
    Status write(std::string_view bytes);
    /// Waits until what was written is on the disk. Of several files, sync all before any is committed.
    Status sync();
    /// Syncs it and gives it its name. Later writes add to this file, even if another has taken the name
    /// since.
    Status commit();

private:
    explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {}

    Status openTemporary();
    Status writeThrough(std::string_view bytes);
    Status flush();

    std::filesystem::path path_;       ///< as the user gave it, for messages
    std::filesystem::path target_;     ///< empty when writing in place
    std::filesystem::path temporary_;  ///< empty after commit() too
    Descriptor file_;
    std::string gathered_;
    std::uint64_t size_ = 0;  ///< without those
    bool isCommitted_ = false;
};

/// Where a path's links lead, whether or not there is a file. /dev/fd/N is not followed.
std::filesystem::path followLinks(const std::filesystem::path& path);

/// All of the above.
Status replaceFile(const std::filesystem::path& path, std::string_view bytes);

/// Writes and flushes, so that a full disk is noticed.
Status writeStandardOutput(std::string_view text);

}  // namespace throng::io
