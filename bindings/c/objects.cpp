// The members of the shared objects. throng::io_c is compiled with them too, so nothing here has state.
#include <array>

#include "bindings/c/shared.hpp"

namespace throng::c {
namespace {

throng_zone hostZone(const Zone& zone) {
    return {zone.site->name, zone.site->phase, zone.items, zone.slowItems, zone.truncatedItems, zone.isTask};
}

}  // namespace

Space::Space(const throng_space& space) : unit_(space.centimetres), winding_(space.winding) {
    check(checkRange("the space's winding", winding_, 0, THRONG_WINDING_COUNTERCLOCKWISE));
    check(checkRange("the space's centimetres", unit_, 1e-6, 1e6));
    const throng_axis given[] = {space.forward, space.right, space.up};
    for (int k = 0; k < 3; ++k) {
        axes_[k] = std::abs(std::clamp(given[k], -4, 4)) - 1;
        signs_[k] = given[k] < 0 ? -1 : 1;
        handedness_ *= signs_[k];
    }
    if (!std::ranges::is_permutation(axes_, std::array{0, 1, 2}))
        refuse(THRONG_ERROR_INVALID_ARGUMENT, "the space's axes are ", given[0], ", ", given[1], " and ",
               given[2], "; they must be X, Y and Z in some order");
    if (axes_[1] != (axes_[0] + 1) % 3) handedness_ = -handedness_;
}

throng_status reportException(const throng_context* context) noexcept {
    throng_status code = THRONG_ERROR_EXCEPTION;
    try {
        throw;
    } catch (const Failure& failure) {
        code = failure.code;
        throng_set_last_error(failure.message.c_str());
    } catch (const std::bad_alloc&) {
        code = THRONG_ERROR_OUT_OF_MEMORY;
        throng_set_last_error("out of memory");
    } catch (const std::exception& error) {
        throng_set_last_error(error.what());
    } catch (...) {
        throng_set_last_error("a function of the host's threw");
    }
    try {
        if (context != nullptr) context->log(THRONG_LOG_ERROR, throng_last_error());
    } catch (...) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
    return code;
}

void finishStep(throng_world& world, const Status& stepped) {
    check(stepped);
    if (const World* whole = world.whole(); whole != nullptr && whole->stats().memoryShortages > 0)
        world.context.log(THRONG_LOG_WARNING,
                          "memory ran out in a step, so events were dropped or sleepers had to wait");
    if (const throng_status fault = std::exchange(world.callbackFault, THRONG_OK); fault != THRONG_OK)
        refuse(fault, "a custom mode, modifier or calculation ",
               fault == THRONG_ERROR_EXCEPTION ? "threw" : "was skipped for want of memory");
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

void* throng_context::allocate(std::size_t bytes, std::size_t alignment) {
    return def.allocate != nullptr ? def.allocate(def.user, bytes, alignment)
                                   : allocatorOrHeap(nullptr).allocate(bytes, alignment);
}

void throng_context::deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
    def.deallocate != nullptr ? def.deallocate(def.user, memory, bytes, alignment)
                              : allocatorOrHeap(nullptr).deallocate(memory, bytes, alignment);
}

void throng_context::begin(const Zone& zone) {
    const throng_zone own = hostZone(zone);
    def.begin_zone(def.user, &own);
}

void throng_context::end(const Zone& zone) {
    const throng_zone own = hostZone(zone);
    def.end_zone(def.user, &own);
}

void throng_context::release() {
    if (--holders > 0) return;
    throng_context last(def);
    this->~throng_context();
    HostAllocator<throng_context>(last).deallocate(this, 1);
}

World* throng_world::whole() const {
    const auto* const ofScene = std::get_if<std::shared_ptr<World>>(&held);
    return ofScene != nullptr ? ofScene->get() : const_cast<World*>(std::get_if<World>(&held));
}

World& throng_world::native() {
    if (World* const own = whole()) return *own;
    refuse(THRONG_ERROR_UNSUPPORTED, "a standalone ",
           std::holds_alternative<Animator>(held) ? "animator" : "ability system",
           " has no such call; it needs a world from throng_world_create");
}

Animator& throng_world::animator() {
    Animator* const alone = std::get_if<Animator>(&held);
    return alone != nullptr ? *alone : native().animator();
}

AbilitySystem& throng_world::abilities() {
    AbilitySystem* const alone = std::get_if<AbilitySystem>(&held);
    return alone != nullptr ? *alone : native().abilities();
}
