// What the opaque pointers point to.
#pragma once

#include <list>
#include <memory>
#include <variant>

#include "bindings/c/failure.hpp"
#include "bindings/c/scratch.hpp"
#include "bindings/c/space.hpp"
#include "throng/ability_system.hpp"
#include "throng/activation.hpp"
#include "throng/animator.hpp"
#include "throng/debug_lines.hpp"
#include "throng/io/rules_file.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/octree.hpp"
#include "throng/throng.h"
#include "throng/world.hpp"

/// It lives in its own allocator's memory, for as long as the host or any object holds it.
struct throng_context final : throng::Allocator, throng::Executor, throng::Profiler {
    explicit throng_context(const throng_context_def& given) : def(given), space(given.space) {}

    void* allocate(std::size_t bytes, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;
    [[nodiscard]] int threadCount() const override { return def.threads; }
    void run(std::uint32_t count, Task task, void* data) override {
        def.run_tasks(def.user, count, task, data);
    }
    void begin(const throng::Zone& zone) override;
    void end(const throng::Zone& zone) override;

    void log(throng_log_level level, const char* message) const {
        if (def.log != nullptr) def.log(def.user, level, message);
    }
    void retain() { ++holders; }
    void release();

    throng_context_def def;
    throng::c::Space space;
    throng::Runtime runtime;
    std::unique_ptr<throng::Executor> pool;
    std::atomic<std::size_t> holders = 1;
    throng::c::Scratch scratch{*this};
};

namespace throng::c {

struct Object {
    explicit Object(throng_context& owner) : context(owner), scratch(owner) {}

    throng_context& context;
    mutable Scratch scratch;
};

/// An Object in its context's memory, which keeps that context alive.
template <class Kind, class... Arguments>
Kind* makeObject(throng_context& context, Arguments&&... arguments) {
    Kind* const object = makeOwned<Kind>(context, context, std::forward<Arguments>(arguments)...).release();
    context.retain();
    return object;
}

template <class Kind>
void destroyObject(Kind* object) {
    if (object == nullptr) return;
    throng_context& context = object->context;
    object->~Kind();
    HostAllocator<Kind>(context).deallocate(object, 1);
    context.release();
}

/// An Object around one of the C++ API's.
template <class Native>
struct Wrapper : Object {
    Wrapper(throng_context& owner, Native&& made) : Object(owner), native(std::move(made)) {}

    Native native;
};

/// One that may be a view of a world's instead.
template <class Native>
struct OwnOrWorlds : Object {
    OwnOrWorlds(throng_context& owner, Native&& made) : Object(owner), own(std::move(made)) {}
    OwnOrWorlds(throng_context& owner, World* borrowedFrom) : Object(owner), world(borrowedFrom) {}

    std::optional<Native> own;
    World* world = nullptr;
};

/// A function of the host's, for as long as its world lives.
struct Callback {
    throng_world* world;
    void (*updateMode)(void*, const throng_mode_batch*);
    void (*modify)(void*, throng_modified_motion*, std::size_t);
    void* user;
    void (*calculate)(void*, const throng_calculation_batch*) = nullptr;
};

}  // namespace throng::c

struct throng_piece : throng::c::Wrapper<throng::Piece> {
    using Wrapper::Wrapper;
};
struct throng_hits : throng::c::Wrapper<throng::HitLists> {
    using Wrapper::Wrapper;
};
struct throng_avoidance : throng::c::Wrapper<throng::Avoidance> {
    using Wrapper::Wrapper;
};
struct throng_activation : throng::c::Wrapper<throng::Activation> {
    using Wrapper::Wrapper;
};
struct throng_scanner : throng::c::Wrapper<throng::DeviceScanner> {
    using Wrapper::Wrapper;
};
struct throng_nav_mesh : throng::c::Wrapper<throng::NavMesh> {
    using Wrapper::Wrapper;
};
struct throng_octree : throng::c::OwnOrWorlds<throng::Octree> {
    using OwnOrWorlds::OwnOrWorlds;
};
struct throng_mask : throng::c::OwnOrWorlds<throng::Mask> {
    using OwnOrWorlds::OwnOrWorlds;
};

/// A whole world, or one of the two systems that also work alone and then take the same calls.
struct throng_world : throng::c::Object {
    /// The last is a scene's world, and keeps its Simulation alive.
    using Held =
        std::variant<throng::World, throng::Animator, throng::AbilitySystem, std::shared_ptr<throng::World>>;

    throng_world(throng_context& owner, Held&& made) : Object(owner), held(std::move(made)) {}

    /// Null for a standalone system.
    [[nodiscard]] throng::World* whole() const;

    // These refuse the call if it lacks what they return.
    throng::World& native();
    throng::Animator& animator();
    throng::AbilitySystem& abilities();
    [[nodiscard]] const throng::World& native() const { return const_cast<throng_world*>(this)->native(); }
    [[nodiscard]] const throng::Animator& animator() const {
        return const_cast<throng_world*>(this)->animator();
    }
    [[nodiscard]] const throng::AbilitySystem& abilities() const {
        return const_cast<throng_world*>(this)->abilities();
    }

    Held held;
    std::atomic<int> holders = 1;  ///< the host, any server or client, and a step
    throng_octree octree{context, whole()};
    throng_mask mask{context, whole()};
    std::list<throng::c::Callback, throng::HostAllocator<throng::c::Callback>> callbacks{context};
    std::vector<throng::io::NamedFunction> calculations;
    throng_status callbackFault = THRONG_OK;  ///< within a step, where nothing may be thrown
    throng::Array<throng_event> events{context};
    throng::Array<throng_root_motion> motions{context};
    throng::Array<throng_ability_event> abilityEvents{context};
    throng::Array<throng::DebugLine> lines{context};
    throng::Array<std::uint8_t> bytes{context};  ///< the last encoding or flush
};
