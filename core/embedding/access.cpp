// The calls that hosts and bindings need beyond the classes' own.
#include "core/crowd/poses.hpp"
#include "core/mask/mask_access.hpp"
#include "core/world/world_access.hpp"
#include "throng/busy.hpp"
#include "throng/errors.hpp"

namespace throng {
namespace {

Status callUnderLock(detail::ChangeLock& lock, const char* name, FreeCall call, void* context) {
    const detail::ChangeHold held(lock, name);
    if (!held) return held.refusal();
    lock.admitNext();
    call(context);
    return {};
}

}  // namespace

Status callIfFree(World& world, const char* name, FreeCall call, void* context) {
    return callUnderLock(detail::WorldAccess::lockOf(world), name, call, context);
}

Status callIfFree(Mask& mask, const char* name, FreeCall call, void* context) {
    return callUnderLock(detail::MaskAccess::lockOf(mask), name, call, context);
}

Status readPoses(const World& world, std::span<const Character> characters, double rewind, PoseSink sink,
                 const void* context) {
    return guarded([&] {
        THRONG_TRY(checkRange("rewind", rewind, 0, 1));
        return detail::readPoses(detail::WorldAccess::crowdOf(world), characters, rewind, sink, context);
    });
}

}  // namespace throng
