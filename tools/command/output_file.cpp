#include "tools/command/output_file.hpp"

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "io/scene/scene_inputs.hpp"
#include "throng/errors.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/snapshot_file.hpp"

namespace throng::command {

namespace fs = std::filesystem;

namespace {

/// Through any links, whether or not the file is there yet.
bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code unknown;
    const auto placeOf = [&](const fs::path& path) {
        const fs::path target = fs::absolute(io::followLinks(path), unknown);
        return fs::weakly_canonical(target.parent_path(), unknown) / target.filename();
    };
    return fs::equivalent(a, b, unknown) || placeOf(a) == placeOf(b);
}

bool looksLikeInput(const fs::path& path) {
    return io::isSceneFile(path) || io::isLevelFile(path) || io::isClipFile(path) ||
           io::isRecordingFile(path);
}

}  // namespace

Status checkAllDiffer(std::initializer_list<NamedPath> paths) {
    for (const NamedPath* a = paths.begin(); a != paths.end(); ++a) {
        for (const NamedPath* b = a + 1; b != paths.end(); ++b) {
            if (a->path && b->path && isSameFile(*a->path, *b->path))
                return invalid(a->option, " and ", b->option, " both name '", a->path->string(), "'");
        }
    }
    return {};
}

Status checkOutputs(std::initializer_list<NamedPath> outputs, std::span<const fs::path> inputs) {
    THRONG_TRY(checkAllDiffer(outputs));
    for (const auto& [option, path] : outputs) {
        if (!path) continue;
        for (const fs::path& name : {*path, io::followLinks(*path)}) {
            if (looksLikeInput(name))
                return invalid(option, " names the file to write, and '", name.string(),
                               "' looks like an input");
        }
        for (const fs::path& input : inputs) {
            if (isSameFile(*path, input))
                return invalid("'", input.string(), "' is an input, and would be overwritten by ", option);
        }
    }
    return {};
}

Status checkOutputs(std::initializer_list<NamedPath> outputs, const io::Scene& scene) {
    const bool isAnyNamed =
        std::ranges::any_of(outputs, [](const NamedPath& output) { return output.path.has_value(); });
    return isAnyNamed ? checkOutputs(outputs, io::inputsOf(scene)) : Status();
}

Result<std::optional<OutputFile>> openOutput(const std::optional<fs::path>& path) {
    if (!path) return std::optional<OutputFile>();
    Result<OutputFile> file = OutputFile::create(*path);
    THRONG_TRY(file.status());
    return std::optional(*std::move(file));
}

Status commitAll(std::initializer_list<std::optional<OutputFile>*> files) {
    for (const auto step : {&OutputFile::sync, &OutputFile::commit}) {
        for (std::optional<OutputFile>* file : files) {
            if (*file) THRONG_TRY((**file.*step)());
        }
    }
    return {};
}

bool leaveUnwritten(std::initializer_list<const std::optional<OutputFile>*> files) {
    if (std::ranges::none_of(files, [](const auto* file) { return file->has_value(); })) return false;
    printNote("interrupted before there were any results, so no file was written");
    return true;
}

void printNote(const std::string& note) { std::fprintf(stderr, "throng: %s\n", note.c_str()); }

Status complete(OutputFile& file, std::string_view bytes) {
    THRONG_TRY(file.write(bytes));
    return file.commit();
}

}  // namespace throng::command
