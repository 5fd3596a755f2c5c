// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "bindings/python/records.hpp"
#include "throng/animator.hpp"
#include "throng/cast.hpp"

namespace throng::python {

inline Records recordsOf(const std::vector<CastHit>& rows) {
    return Table(rows)
        .field("distance", &CastHit::distance)
        .field("normal", &CastHit::normal)
        .field("placement", &CastHit::placement)
        .field("surface", &CastHit::surface)
        .field("character", &CastHit::character)
        .records();
}

inline Records recordsOf(const std::vector<Playback>& rows) {
    return Table(rows)
        .field("clip", &Playback::clip)
        .field("time", &Playback::time)
        .field("phase", &Playback::phase)
        .field("rate", &Playback::rate)
        .field("active_windows", &Playback::activeWindows)
        .field("disabled_windows", &Playback::disabledWindows)
        .field("ended_windows", &Playback::endedWindows)
        .records();
}

}  // namespace throng::python
