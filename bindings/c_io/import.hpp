// What the loaders share.
#pragma once

#include "bindings/c/bytes.hpp"
#include "bindings/c/defs.hpp"
#include "throng/io.h"
#include "throng/io/level_file.hpp"

struct throng_level_mesh : throng::c::Wrapper<throng::Mesh> {
    using Wrapper::Wrapper;
};

namespace throng::c {

/// As on(). The two libraries share their objects' layout, so another release's context is not touched.
template <class Body>
throng_status onContext(throng_context* context, const Body& body) noexcept {
    if (throng_version() == THRONG_VERSION_NUMBER) return on(context, "context", body);
    throng_set_last_error("throng_io_c is of version " THRONG_VERSION ", and throng_c is not");
    return THRONG_ERROR_UNSUPPORTED;
}

inline std::string textOrNone(const char* text) { return text != nullptr ? text : ""; }

inline io::ImportDef importDefOf(throng_file_up up, double unitCm) {
    check(checkRange("the file's up", up, THRONG_FILE_UP_DEFAULT, THRONG_FILE_UP_Z));
    const io::UpAxis axis = up == THRONG_FILE_UP_Z ? io::UpAxis::Z : io::UpAxis::Y;
    return io::ImportDef::of(up != THRONG_FILE_UP_DEFAULT ? std::optional(axis) : std::nullopt,
                             unitCm != 0 ? std::optional(unitCm) : std::nullopt);
}

}  // namespace throng::c
