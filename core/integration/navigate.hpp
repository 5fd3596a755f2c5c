#pragma once

#include "core/navigation/navigators.hpp"
#include "core/steering/pursuit.hpp"

namespace throng::detail {

inline nav::Navigators::StartSeeking seekingBy(Pursuit& pursuit) {
    return [&pursuit](const Lane& lane, std::uint32_t id, const SeekDef& seek) {
        pursuit.seekHere(lane, id, seek);
    };
}

/// Makes seekers of them, whose goals navigation then moves. One of `places` and `quarry` is empty.
inline Status navigateCharacters(nav::Navigators& navigators, Pursuit& pursuit,
                                 std::span<const Character> list, Strided<const Vec3d> places,
                                 Strided<const Character> quarry, const NavigateDef& how,
                                 const nav::Navigators::StaysPaused& staysPaused = {}) {
    return guarded(
        [&] { return navigators.order(list, places, quarry, how, seekingBy(pursuit), staysPaused); });
}

}  // namespace throng::detail
