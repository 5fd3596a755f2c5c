#include "core/base/zone_scope.hpp"

#include <utility>

namespace throng::detail {
namespace {

/// Null between calls into the library.
thread_local const ZoneSite* innermostSite = nullptr;

}  // namespace

void ZoneScope::open() {
    outer_ = std::exchange(innermostSite, zone.site);
    profiler_->begin(zone);
}

void ZoneScope::close() {
    profiler_->end(zone);
    innermostSite = outer_;
}

bool ZoneScope::reopen() {
    close();
    if (!profiler_->repeats(zone)) {
        profiler_ = nullptr;
        return false;
    }
    zone = {zone.site, false, items_};
    open();
    return true;
}

void ZoneScope::runTasks(Profiler& profiler, Executor& executor, std::uint32_t count, Executor::Task task,
                         void* context) {
    if (innermostSite == nullptr) return executor.run(count, task, context);
    struct Wrapped {
        Profiler& profiler;
        Zone zone;
        Executor::Task task;
        void* context;
    } wrapped = {profiler, {innermostSite, true}, task, context};
    const Executor::Task inZone = [](void* opaque, std::uint32_t index) {
        const Wrapped& own = *static_cast<const Wrapped*>(opaque);
        own.profiler.begin(own.zone);
        own.task(own.context, index);
        own.profiler.end(own.zone);
    };
    executor.run(count, inZone, &wrapped);
}

}  // namespace throng::detail
