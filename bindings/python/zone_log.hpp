#pragma once

#include <chrono>
#include <vector>

#include "throng/profiler.hpp"

namespace throng::python {

/// Times each run of a kernel. It leaves out their tasks, and so is only written by the thread that calls
/// Throng.
class ZoneLog final : public Profiler {
public:
    struct Row : Zone {
        double start = 0;  ///< seconds since the log was made
        double seconds = 0;
    };

    void begin(const Zone& zone) override {
        if (!zone.isTask) starts_.push_back(now());
    }
    void end(const Zone& zone) override {
        if (zone.isTask) return;
        rows.push_back({zone, starts_.back(), now() - starts_.back()});
        starts_.pop_back();
    }

    std::vector<Row> rows;

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] double now() const { return std::chrono::duration<double>(Clock::now() - made_).count(); }

    Clock::time_point made_ = Clock::now();
    std::vector<double> starts_;
};

}  // namespace throng::python
