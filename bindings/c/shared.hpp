// What the calls on servers and clients have in common with those on worlds.
#pragma once

#include "bindings/c/call.hpp"
#include "throng/ability_events.hpp"
#include "throng/busy.hpp"

namespace throng::c {

/// Throws what went wrong in the step, in the host's functions too.
void finishStep(throng_world& world, const Status& stepped);

/// Gives a status to a C++ call on a World or a Mask that has none, which body() must make first.
template <class Native, class Body>
auto whenFree(Native& object, const char* name, Body body) {
    if constexpr (std::is_void_v<decltype(body())>) {
        check(callIfFree(object, name, [](void* own) { (*static_cast<Body*>(own))(); }, &body));
    } else {
        decltype(body()) result;
        whenFree(object, name, [&] { result = body(); });
        return result;
    }
}

std::span<ActiveRegion> regionsOf(Call& call, const throng_region* regions, std::size_t count);
throng_outcome hostOutcome(const Application& own);
throng_outcome hostOutcome(const Attempt& own);
throng_quat orientationOf(const Space& space, Rotator rotation);

}  // namespace throng::c
