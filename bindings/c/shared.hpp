// What the calls on servers and clients have in common with those on worlds.
#pragma once

#include "bindings/c/call.hpp"
#include "throng/ability_events.hpp"

namespace throng::c {

/// Throws what went wrong in the step, in the host's functions too.
void finishStep(throng_world& world, const Status& stepped);
std::span<ActiveRegion> regionsOf(Call& call, const throng_region* regions, std::size_t count);
throng_outcome hostOutcome(const Application& own);
throng_outcome hostOutcome(const Attempt& own);
throng_quat orientationOf(const Space& space, Rotator rotation);

}  // namespace throng::c
