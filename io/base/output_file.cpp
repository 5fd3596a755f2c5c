#include "io/base/output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "io/base/files.hpp"
#include "io/base/numbers.hpp"
#include "throng/errors.hpp"

namespace throng::io {
namespace {

namespace fs = std::filesystem;

Status cannotWrite(const fs::path& path, std::error_code error = {errno, std::generic_category()}) {
    return badFile(utf8Of(path), ": cannot write: ", error.message());
}

/// The N of /dev/fd/N, which is where /dev/stdout leads.
std::optional<int> descriptorNamedBy(const fs::path& path) {
    std::error_code absent;
    return fs::equivalent(path.parent_path(), "/dev/fd", absent) ? parseNumber<int>(utf8Of(path.filename()))
                                                                 : std::nullopt;
}

}  // namespace

fs::path followLinks(const fs::path& path) {
    constexpr int kMostLinks = 40;  // as in Linux, which then refuses the path
    fs::path target = path;
    std::error_code absent;
    for (int links = 0; links < kMostLinks && fs::is_symlink(target, absent) && !descriptorNamedBy(target);
         ++links)
        target = target.parent_path() / fs::read_symlink(target, absent);
    return target;
}

Result<OutputFile> OutputFile::create(const fs::path& path) {
    if (!path.has_filename()) return invalid("'", utf8Of(path), "' is not the name of a file");
    std::error_code error;
    const fs::file_status existing = fs::status(path, error);
    if (!fs::status_known(existing)) return cannotWrite(path, error);

    OutputFile output(path);
    const fs::path target = followLinks(path);
    if (const std::optional<int> number = descriptorNamedBy(target)) {
        output.file_ = Descriptor::duplicate(*number);
    } else if (fs::exists(existing) && !fs::is_regular_file(existing)) {
        output.file_ = Descriptor::open(path);
    } else {
        output.target_ = fs::absolute(target, error);  // a host may change its folder while it records
        if (error) return cannotWrite(path, error);
        THRONG_TRY(output.openTemporary());
    }
    if (!output.file_) return cannotWrite(path);
    return output;
}

Status OutputFile::openTemporary() {
    constexpr int kMostWriters = 1000;
    for (int writer = 1; !file_; ++writer) {
        temporary_ = fs::path(target_) +=
            writer == 1 ? ".partial" : '.' + std::to_string(writer) + ".partial";
        file_ = Descriptor::createTemporary(temporary_, target_);
        if (!file_ && (errno != EEXIST || writer == kMostWriters)) return cannotWrite(path_);
    }
    return {};
}

OutputFile::~OutputFile() {
    if (file_ && !temporary_.empty()) file_.remove(temporary_);
}

Status OutputFile::write(std::string_view bytes) {
    constexpr std::size_t kMostGathered = 1 << 14;
    if (isCommitted_ || gathered_.size() + bytes.size() > kMostGathered) {
        THRONG_TRY(flush());
        return writeThrough(bytes);
    }
    gathered_ += bytes;
    return {};
}

Status OutputFile::flush() {
    THRONG_TRY(writeThrough(gathered_));
    gathered_.clear();
    return {};
}

Status OutputFile::writeThrough(std::string_view bytes) {
    if (file_.write(bytes)) {
        size_ += bytes.size();
        return {};
    }
    Status fault = cannotWrite(path_);
    if (!target_.empty() && !file_.truncate(size_)) {  // nothing may follow half a write
        if (!temporary_.empty()) file_.remove(temporary_);
        file_ = {};
    }
    return fault;
}

Status OutputFile::sync() {
    THRONG_TRY(flush());
    return target_.empty() || file_.sync() ? Status() : cannotWrite(path_);
}

Status OutputFile::commit() {
    THRONG_TRY(sync());
    if (!temporary_.empty() && !file_.rename(temporary_, target_)) return cannotWrite(path_);
    temporary_.clear();
    isCommitted_ = true;
    return {};
}

Status replaceFile(const fs::path& path, std::string_view bytes) {
    Result<OutputFile> file = OutputFile::create(path);
    THRONG_TRY(file.status());
    THRONG_TRY(file->write(bytes));
    return file->commit();
}

Status writeStandardOutput(std::string_view text) {
    const bool isWritten = text.empty() || std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
    return isWritten && std::fflush(stdout) == 0 ? Status() : cannotWrite("standard output");
}

}  // namespace throng::io
