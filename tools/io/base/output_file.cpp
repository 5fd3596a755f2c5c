#include "tools/io/base/output_file.hpp"

#include <cerrno>
#include <system_error>

#include "core/base/error.hpp"

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace throng::io {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() { return {errno, std::generic_category()}; }

Status cannotWrite(const fs::path& path, std::error_code error) {
    return detail::fail(ErrorCode::BadFile, path.string(), ": cannot write: ", error.message());
}

bool writeAll(std::FILE* file, std::string_view bytes) {
    return bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
}

}  // namespace

Result<OutputFile> OutputFile::create(const fs::path& path) {
    if (!path.has_filename()) return detail::invalid("'", path.string(), "' is not the name of a file");
    std::error_code absent;
    const fs::file_status existing = fs::symlink_status(path, absent);
    const bool inPlace = fs::exists(existing) && !fs::is_regular_file(existing);
    const fs::path draft = inPlace ? fs::path() : fs::path(path) += ".partial";
#if defined(_WIN32)
    std::FILE* const file = _wfopen((inPlace ? path : draft).c_str(), L"wb");
#else
    std::FILE* const file = std::fopen((inPlace ? path : draft).c_str(), "wb");
#endif
    if (file == nullptr) return cannotWrite(path, lastError());
    return OutputFile(path, {file, Discard{draft}});
}

Status OutputFile::write(std::string_view bytes) {
    return writeAll(file_.get(), bytes) ? Status() : cannotWrite(path_, lastError());
}

Status OutputFile::sync() {
    if (file_.get_deleter().draft.empty()) return {};
#if defined(_WIN32)
    const bool isSynced = std::fflush(file_.get()) == 0 && _commit(_fileno(file_.get())) == 0;
#else
    const bool isSynced = std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0;
#endif
    return isSynced ? Status() : cannotWrite(path_, lastError());
}

Status OutputFile::commit() {
    const Discard& discard = file_.get_deleter();
    std::error_code error;
    if (std::fclose(file_.release()) != 0) {
        error = lastError();
    } else if (!discard.draft.empty()) {
        fs::rename(discard.draft, path_, error);
    }
    if (!error) return {};
    discard.removeDraft();
    return cannotWrite(path_, error);
}

void OutputFile::Discard::operator()(std::FILE* file) const {
    std::fclose(file);
    removeDraft();
}

void OutputFile::Discard::removeDraft() const {
    std::error_code ignored;  // there is already a failure to report
    if (!draft.empty()) fs::remove(draft, ignored);
}

Status replaceFile(const fs::path& path, std::string_view bytes) {
    Result<OutputFile> file = OutputFile::create(path);
    THRONG_TRY(file.status());
    THRONG_TRY(file->write(bytes));
    THRONG_TRY(file->sync());
    return file->commit();
}

Status writeStandardOutput(std::string_view text) {
    if (writeAll(stdout, text) && std::fflush(stdout) == 0) return {};
    return cannotWrite("standard output", lastError());
}

}  // namespace throng::io
