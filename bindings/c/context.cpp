// Contexts, spaces and errors.
#include <cstdio>

#include "bindings/c/defs.hpp"

namespace throng::c {

namespace {

/// Plain bytes, since a library whose thread-local objects have destructors cannot be unloaded.
thread_local char lastError[1024] = "";

throng_context_def defaultContextDef() {
    return {.size = sizeof(throng_context_def), .space = {1, THRONG_AXIS_X, THRONG_AXIS_Y, THRONG_AXIS_Z}};
}

void checkPair(bool hasOne, bool hasOther, const char* names) {
    if (hasOne != hasOther) refuse(THRONG_ERROR_INVALID_ARGUMENT, "give both or neither of ", names);
}

throng_zone hostZone(const Zone& zone) {
    return {zone.site->name, zone.site->phase, zone.items, zone.slowItems, zone.truncatedItems, zone.isTask};
}

Executor* chooseExecutor(throng_context& context) {
    const throng_context_def& def = context.def;
    check(checkRange("threads", def.threads, def.run_tasks != nullptr ? 1 : 0, kMaxThreads));
    if (def.run_tasks != nullptr) return &context;
    if (def.threads <= 1) return def.threads == 0 ? &defaultExecutor() : &serialExecutor();
    context.pool = take(makeTbbExecutor(def.threads));
    return context.pool.get();
}

throng_context* makeContext(const throng_context_def& def) {
    checkPair(def.allocate != nullptr, def.deallocate != nullptr, "allocate and deallocate");
    checkPair(def.begin_zone != nullptr, def.end_zone != nullptr, "begin_zone and end_zone");
    const Isa isa = enumOf<Isa>(def.isa);
    if (!isSupported(isa))
        refuse(THRONG_ERROR_UNSUPPORTED, "this CPU cannot run the instruction set ", def.isa, " (", name(isa),
               ")");
    throng_context bootstrap(def);
    const auto release = [](throng_context* made) { made->release(); };
    std::unique_ptr<throng_context, decltype(release)> context(
        makeOwned<throng_context>(bootstrap, def).release());
    context->runtime = {chooseExecutor(*context), context.get(), isa,
                        def.begin_zone != nullptr ? context.get() : nullptr};
    char message[64];
    std::snprintf(message, sizeof message, "Throng %s, %s, %d threads", THRONG_VERSION,
                  std::string(name(isa == Isa::Auto ? bestIsa() : isa)).c_str(),
                  context->runtime.executor->threadCount());
    context->log(THRONG_LOG_INFO, message);
    return context.release();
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
    const auto keep = [](const char* message) { std::snprintf(lastError, sizeof lastError, "%s", message); };
    try {
        throw;
    } catch (const Failure& failure) {
        code = failure.code;
        keep(failure.message.c_str());
    } catch (const std::bad_alloc&) {
        code = THRONG_ERROR_OUT_OF_MEMORY;
        keep("out of memory");
    } catch (const std::exception& error) {
        keep(error.what());
    } catch (...) {
        keep("a function of the host's threw");
    }
    try {
        if (context != nullptr) context->log(THRONG_LOG_ERROR, lastError);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report
    }
    return code;
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

uint32_t throng_version() { return THRONG_VERSION_NUMBER; }

throng_space throng_space_unreal() {
    return {1, THRONG_AXIS_X, THRONG_AXIS_Y, THRONG_AXIS_Z, THRONG_WINDING_COUNTERCLOCKWISE};
}

throng_space throng_space_unity() {
    return {100, THRONG_AXIS_Z, THRONG_AXIS_X, THRONG_AXIS_Y, THRONG_WINDING_CLOCKWISE};
}

throng_space throng_space_godot() {
    return {100, THRONG_AXIS_MINUS_Z, THRONG_AXIS_X, THRONG_AXIS_Y, THRONG_WINDING_CLOCKWISE};
}

throng_space throng_space_gltf() {
    return {100, THRONG_AXIS_Z, THRONG_AXIS_MINUS_X, THRONG_AXIS_Y, THRONG_WINDING_COUNTERCLOCKWISE};
}

throng_status throng_context_def_default(throng_context_def* def) {
    try {
        writeSized(def, "def", defaultContextDef());
        return THRONG_OK;
    } catch (...) {
        return reportException(nullptr);
    }
}

throng_status throng_context_create(const throng_context_def* def, throng_context** context) {
    try {
        throng_context*& made = need(context, "context");
        made = makeContext(def != nullptr ? readSized(def, "def", defaultContextDef()) : defaultContextDef());
        return THRONG_OK;
    } catch (...) {
        return reportException(nullptr);
    }
}

void throng_context_destroy(throng_context* context) {
    if (context != nullptr) context->release();
}

const char* throng_last_error() { return lastError; }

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
