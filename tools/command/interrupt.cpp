#include "tools/command/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace throng::command {
namespace {

std::atomic<std::time_t> firstInterrupt = 0;
static_assert(decltype(firstInterrupt)::is_always_lock_free);

/// Wrappers such as timeout send the signal twice at once, which must count as one.
extern "C" void onInterrupt(int signal) {
    const std::time_t now = std::time(nullptr);  // NOLINT(bugprone-signal-handler): POSIX allows it
    std::time_t first = 0;
    const bool isRepeated = !firstInterrupt.compare_exchange_strong(first, now) && now - first > 1;
    std::signal(signal, isRepeated ? SIG_DFL : onInterrupt);
    if (isRepeated) std::raise(signal);
}

}  // namespace

void catchInterrupts() { std::signal(SIGINT, onInterrupt); }

bool isInterrupted() { return firstInterrupt != 0; }

}  // namespace throng::command
