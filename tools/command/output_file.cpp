#include "tools/command/output_file.hpp"

#include <cerrno>
#include <system_error>

#include "core/base/error.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::command {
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
    std::FILE* const file = std::fopen((inPlace ? path : draft).string().c_str(), "wb");
    if (file == nullptr) return cannotWrite(path, lastError());
    return OutputFile(path, {file, Discard{draft}});
}

Status OutputFile::write(std::string_view bytes) {
    return writeAll(file_.get(), bytes) ? Status() : cannotWrite(path_, lastError());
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

Result<std::optional<OutputFile>> openOutput(std::string_view option, const std::optional<fs::path>& path) {
    if (!path) return std::optional<OutputFile>();
    if (io::isSceneFile(*path) || io::isLevelFile(*path))
        return detail::invalid(option, " names the file to write, and '", path->string(),
                               "' looks like an input");
    Result<OutputFile> file = OutputFile::create(*path);
    THRONG_TRY(file.status());
    return std::optional(*std::move(file));
}

Status checkAllDiffer(std::initializer_list<NamedPath> paths) {
    for (const NamedPath* a = paths.begin(); a != paths.end(); ++a) {
        for (const NamedPath* b = a + 1; b != paths.end(); ++b) {
            if (a->path && b->path && isSameFile(*a->path, *b->path))
                return detail::invalid(a->option, " and ", b->option, " both name '", a->path->string(), "'");
        }
    }
    return {};
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code unknown;
    return fs::equivalent(a, b, unknown) ||
           fs::absolute(a, unknown).lexically_normal() == fs::absolute(b, unknown).lexically_normal();
}

Status complete(OutputFile& file, std::string_view bytes) {
    THRONG_TRY(file.write(bytes));
    return file.commit();
}

Status writeStandardOutput(std::string_view text) {
    if (writeAll(stdout, text) && std::fflush(stdout) == 0) return {};
    return cannotWrite("standard output", lastError());
}

}  // namespace throng::command
