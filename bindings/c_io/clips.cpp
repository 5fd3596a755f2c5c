// Clip files.
#include "bindings/c_io/import.hpp"
#include "throng/io/clip_file.hpp"

struct throng_clip_file : throng::c::Wrapper<throng::io::ClipFile> {
    using Wrapper::Wrapper;
};

namespace throng::c {
namespace {

io::ClipImportDef clipImportDefOf(const char* animation, const char* root,
                                  const throng_clip_import_def* def) {
    const throng_clip_import_def given = def != nullptr ? readSized(def, "def") : throng_clip_import_def{};
    check(checkRange("the root's height", given.height, THRONG_ROOT_HEIGHT_DEFAULT,
                     THRONG_ROOT_HEIGHT_DROPPED));
    return {.units = importDefOf(given.up, given.unit_cm),
            .animation = textOrNone(animation),
            .root = textOrNone(root),
            .start = given.start,
            .end = given.end != 0 ? std::optional(given.end) : std::nullopt,
            .keepsHeight = given.height != THRONG_ROOT_HEIGHT_DEFAULT
                               ? std::optional(given.height == THRONG_ROOT_HEIGHT_KEPT)
                               : std::nullopt,
            .keepsTurning = given.drops_turning == 0,
            .aligns = given.aligns != 0};
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_context_open_clip_file(throng_context* context, const char* path,
                                            throng_clip_file** file) {
    return onContext(context, [&](Call& /*call*/) {
        throng_clip_file*& made = need(file, "file");
        made = makeObject<throng_clip_file>(*context, take(io::ClipFile::open(pathOf(path))));
    });
}

throng_status throng_clip_file_count(const throng_clip_file* file, uint32_t* animations) {
    return on(file, "file", [&](Call& /*call*/) {
        need(animations, "animations") = static_cast<std::uint32_t>(file->native.animations().size());
    });
}

throng_status throng_clip_file_name(const throng_clip_file* file, uint32_t index, char* text, size_t capacity,
                                    size_t* needed) {
    return on(file, "file", [&](Call& /*call*/) {
        const std::vector<std::string> names = file->native.animations();
        if (index >= names.size())
            refuse(THRONG_ERROR_INVALID_ARGUMENT, "the index is ", index, ", and the file has ", names.size(),
                   " animations");
        giveText(names[index], text, capacity, needed);
    });
}

throng_status throng_clip_file_locate_bone(const throng_clip_file* file, const char* bone, double time,
                                           const char* animation, const char* root,
                                           const throng_clip_import_def* def, throng_vec3* position) {
    return on(file, "file", [&](Call& call) {
        const std::string name(needText(bone, "bone"));
        need(position, "position") =
            call.space.out(take(file->native.locateBone(clipImportDefOf(animation, root, def), name, time)));
    });
}

void throng_clip_file_destroy(throng_clip_file* file) { destroyObject(file); }

throng_status throng_world_load_clip(throng_world* world, const throng_clip_file* file, const char* animation,
                                     const char* root, const throng_clip_import_def* def,
                                     const throng_warp_def* windows, size_t window_count, throng_clip* clip) {
    throng_status added = THRONG_OK;
    const throng_status read = on(world, "world", [&](Call& call) {
        const io::RootTrack track =
            take(need(file, "file").native.track(clipImportDefOf(animation, root, def)));
        const std::size_t keys = track.times.size();
        // In doubles, so that the way back gives the same floats.
        const auto positions =
            call.make(keys, [&](std::size_t i) { return call.space.out(widened(track.positions[i])); });
        added = throng_world_add_clip(world, {track.times.data(), keys}, {positions.data(), keys, 0, 1},
                                      {track.yaws.data(), keys}, windows, window_count, clip);
    });
    return read != THRONG_OK ? read : added;
}
