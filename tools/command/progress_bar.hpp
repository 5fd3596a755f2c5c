#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

namespace throng::command {

/// One line on standard error, drawn only if that is a terminal, and wiped when the bar is destroyed.
class ProgressBar {
public:
    explicit ProgressBar(std::uint64_t ticks, std::string label = {});
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Cheap enough for every tick: it redraws ten times a second at most. `done` is at least 1.
    void update(std::uint64_t done);

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t ticks_;
    std::string label_;
    bool visible_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point nextDraw_ = start_;
    std::size_t width_ = 0;  ///< of the longest line so far
};

}  // namespace throng::command
