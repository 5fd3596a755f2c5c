#pragma once

#include "throng/executor.hpp"
#include "throng/profiler.hpp"

namespace throng::detail {

/// Keeps a kernel's zone open on this thread. Without a profiler it does nothing.
class ZoneScope {
public:
    ZoneScope(Profiler* profiler, const ZoneSite& site, std::uint64_t items)
        : zone{&site, false, items}, profiler_(profiler), items_(items) {
        if (profiler_ != nullptr) open();
    }
    ZoneScope(const ZoneScope&) = delete;
    ZoneScope& operator=(const ZoneScope&) = delete;
    ~ZoneScope() {
        if (profiler_ != nullptr) close();
    }

    /// Ends the zone, and begins it afresh if the profiler wants the kernel run again.
    bool repeats() { return profiler_ != nullptr && reopen(); }

    /// Runs tasks, each in a zone of the kernel that is open on this thread, if one is.
    static void runTasks(Profiler& profiler, Executor& executor, std::uint32_t count, Executor::Task task,
                         void* context);

    Zone zone;

private:
    void open();
    void close();
    bool reopen();

    Profiler* profiler_;
    std::uint64_t items_;
    const ZoneSite* outer_ = nullptr;
};

}  // namespace throng::detail
