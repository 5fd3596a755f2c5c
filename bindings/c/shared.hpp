// What the calls on servers and clients have in common with those on worlds.
#pragma once

#include "bindings/c/call.hpp"
#include "throng/ability_events.hpp"
#include "throng/busy.hpp"

namespace throng::c {

/// Throws what went wrong in the step, in the host's functions too.
void finishStep(throng_world& world, const Status& stepped);

/// Runs step(call), which returns a Status, on a world that a callback may destroy meanwhile.
template <class Step>
throng_status onStep(throng_world* world, const Step& step) {
    if (world != nullptr) ++world->holders;
    const throng_status status = on(world, "world", [&](Call& call) { finishStep(*world, step(call)); });
    throng_world_destroy(world);
    return status;
}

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

inline Bounds localBox(const Boundsd& box, Vec3d origin) {
    return {narrowed(box.min - origin), narrowed(box.max - origin)};
}

/// From a buffer of pointers.
Array<Piece> piecesOf(Call& call, const throng_input& pointers, const char* name);
std::span<ActiveRegion> regionsOf(Call& call, const throng_region* regions, std::size_t count);
throng_outcome hostOutcome(const Application& own);
throng_outcome hostOutcome(const Attempt& own);
throng_quat orientationOf(const Space& space, Rotator rotation);

}  // namespace throng::c
