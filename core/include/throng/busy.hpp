// A status for the calls that have none, such as World::clearActivation() and Server::takeMessages(), which
// do nothing while a step or another call has not returned.
#pragma once

#include "throng/mask.hpp"
#include "throng/world.hpp"

namespace throng {

using FreeCall = void (*)(void* context);

/// Runs call(context) unless the object is busy, and otherwise refuses it by `name`, a string literal. It
/// must make exactly one call that changes the object, or the world's server or client, and make it first.
Status callIfFree(World& world, const char* name, FreeCall call, void* context);
Status callIfFree(Mask& mask, const char* name, FreeCall call, void* context);

}  // namespace throng
