#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "tools/command/profile/profile_results.hpp"
#include "tools/command/stopwatch.hpp"

namespace throng::command {

/// Sums up the kernels of the ticks that it is told of, and may keep every zone for a timeline.
class KernelRecorder final : public Profiler {
public:
    /// The ticks after a timeline reaches this many zones are left out of it, so that a viewer can load it.
    static constexpr std::size_t kMostSpans = 500'000;

    /// Ticks must be stepped on this thread.
    explicit KernelRecorder(bool keepsTimeline);

    void beginTick(std::uint64_t tick);
    void endTick();

    void begin(const Zone& zone) override;
    void end(const Zone& zone) override;

    /// The costliest first.
    [[nodiscard]] std::vector<KernelTotals> totals() const;
    [[nodiscard]] Timeline timeline() const;
    [[nodiscard]] bool timelineIsCut() const { return isCut_; }

private:
    struct Open {
        double begin;
        double inKernelsMs = 0;  ///< that it has called
    };
    struct alignas(64) Track {
        std::vector<Open> open;
        std::vector<Span> spans;
    };

    Track& ownTrack();
    [[nodiscard]] bool records(const Zone& zone) const { return inTick_ && (keepsSpans_ || !zone.isTask); }

    static inline std::atomic<std::uint64_t> lastSerial = 0;
    const std::uint64_t serial_ =
        ++lastSerial;  ///< by which a thread knows that its track is of this recorder
    Stopwatch clock_;
    // These two change only between ticks.
    bool inTick_ = false;
    bool keepsSpans_;
    bool isCut_ = false;
    Zone tick_;
    std::vector<KernelTotals> totals_;
    std::mutex tracksLock_;
    std::deque<Track> tracks_;
};

}  // namespace throng::command
