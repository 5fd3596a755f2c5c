// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "bindings/python/records.hpp"
#include "throng/animator.hpp"
#include "throng/cast.hpp"
#include "throng/contacts.hpp"
#include "throng/drawing.hpp"
#include "throng/lod.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/navigation.hpp"
#include "throng/traits.hpp"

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

inline Records recordsOf(const std::vector<CharacterLod>& rows) {
    return Table(rows)
        .field("level", &CharacterLod::level, {"full", "reduced", "far"})
        .field("lead", &CharacterLod::lead)
        .records();
}

inline Records recordsOf(const std::vector<Gait>& rows) {
    return Table(rows)
        .field("phase", &Gait::phase)
        .field("speed", &Gait::speed)
        .field("forward", &Gait::forward)
        .field("right", &Gait::right)
        .field("clip", &Gait::clip)
        .field("clip_time", &Gait::clipTime)
        .field("clip_weight", &Gait::clipWeight)
        .records();
}

inline Records recordsOf(const std::vector<NavPoint>& rows) {
    return Table(rows)
        .field("position", &NavPoint::position)
        .field("found", &NavPoint::found)
        .records();
}

inline Records recordsOf(const std::vector<NavPolygon>& rows) {
    return Table(rows)
        .field("a", &NavPolygon::a)
        .field("b", &NavPolygon::b)
        .field("c", &NavPolygon::c)
        .field("d", &NavPolygon::d)
        .field("island", &NavPolygon::island)
        .records();
}

inline Records recordsOf(const std::vector<NavProgress>& rows) {
    return Table(rows)
        .field("state", &NavProgress::state, {"none", "waiting", "on_its_way", "no_way", "on_link"})
        .field("aim", &NavProgress::aim)
        .field("remaining", &NavProgress::remaining)
        .records();
}

inline Records recordsOf(const std::vector<Path>& rows) {
    return Table(rows)
        .field("arrives", &Path::arrives)
        .field("length", &Path::length)
        .field("point_count", &Path::pointCount)
        .records();
}

inline Records recordsOf(const std::vector<PathPoint>& rows) {
    return Table(rows)
        .field("position", &PathPoint::position)
        .field("link", &PathPoint::link)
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

inline Records recordsOf(const std::vector<SlidMove>& rows) {
    return Table(rows)
        .field("move", &SlidMove::move)
        .field("normal", &SlidMove::normal)
        .field("character", &SlidMove::character)
        .records();
}

inline Records recordsOf(const std::vector<CharacterTraits>& rows) {
    return Table(rows)
        .field("type", &CharacterTraits::type)
        .field("groups", &CharacterTraits::groups)
        .field("solid", &CharacterTraits::solid)
        .field("avoids", &CharacterTraits::avoids)
        .records();
}

}  // namespace throng::python
