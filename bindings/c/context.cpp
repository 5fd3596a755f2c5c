// Contexts, the usual spaces, and the last error.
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

void throng_set_last_error(const char* message) {
    if (message != lastError)
        std::snprintf(lastError, sizeof lastError, "%s", message != nullptr ? message : "");
}
