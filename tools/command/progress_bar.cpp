#include "tools/command/progress_bar.hpp"

#include <fmt/core.h>

#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdio>
#include <string>

namespace throng::command {
namespace {

bool standardErrorIsTerminal() {
#if defined(_WIN32)
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

ProgressBar::ProgressBar(std::uint64_t ticks, std::string label)
    : ticks_(ticks), label_(std::move(label)), visible_(standardErrorIsTerminal()) {}

ProgressBar::~ProgressBar() {
    if (width_ > 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), "");
}

void ProgressBar::update(std::uint64_t done) {
    if (!visible_) return;
    const Clock::time_point now = Clock::now();
    if (now < nextDraw_) return;
    nextDraw_ = now + std::chrono::milliseconds(100);

    constexpr std::size_t kCells = 20;
    const double secondsEach =
        std::chrono::duration<double>(now - start_).count() / static_cast<double>(done);
    const std::string line = fmt::format(
        "[{:-<{}}] tick {} of {}, {:.0f} s left{}{}", std::string(kCells * done / ticks_, '#'), kCells, done,
        ticks_, secondsEach * static_cast<double>(ticks_ - done), label_.empty() ? "" : ": ", label_);
    width_ = std::max(width_, line.size());
    std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), line.c_str());
}

}  // namespace throng::command
