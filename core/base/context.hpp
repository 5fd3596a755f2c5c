#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/base/zone_scope.hpp"
#include "simd/target.hpp"
#include "throng/float_mode.hpp"
#include "throng/runtime.hpp"
#include "throng/status.hpp"

namespace throng::detail {

/// A Runtime with its defaults filled in and its instruction set checked.
struct Context {
    Executor& executor;
    Allocator& allocator;
    Isa isa;
    simd::Target target;
    Profiler* profiler;

    static Result<Context> resolve(const Runtime& runtime);

    /// Calls body(index) for each index below `count`, in the standard floating-point mode. A single task
    /// stays on this thread. The body must not throw or allocate.
    template <class Body>
    void forEachTask(std::size_t count, const Body& body) const {
        const Executor::Task task = [](void* context, std::uint32_t index) {
            const StandardFloatMode floatMode;
            (*static_cast<const Body*>(context))(std::size_t{index});
        };
        void* context = const_cast<Body*>(&body);
        if (count == 1) task(context, 0);
        if (count <= 1) return;
        if (profiler == nullptr) return executor.run(static_cast<std::uint32_t>(count), task, context);
        ZoneScope::runTasks(*profiler, executor, static_cast<std::uint32_t>(count), task, context);
    }

    /// Calls body(), or body(zone) for one that has counts to fill in, as a kernel; with no items it is not
    /// announced. A profiler may rewind the allocator's memory and have it called again, so outside that
    /// memory it may only assign.
    template <class Body>
    void inZone(const ZoneSite& site, std::uint64_t items, const Body& body) const {
        ZoneScope scope(items > 0 ? profiler : nullptr, site, items);
        do {
            if constexpr (std::is_invocable_v<Body, Zone&>) {
                body(scope.zone);
            } else {
                body();
            }
        } while (scope.repeats());
    }

    /// Calls body(begin, end) on consecutive ranges of `grain` items; the last may be shorter. The
    /// ranges do not depend on the executor, so begin / grain can index a fixed-order reduction.
    template <class Body>
    void forEachRange(std::size_t count, std::size_t grain, const Body& body) const {
        forEachTask((count + grain - 1) / grain,
                    [&](std::size_t task) { body(task * grain, std::min(count, (task + 1) * grain)); });
    }
};

}  // namespace throng::detail
