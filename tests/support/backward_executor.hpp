#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "throng/executor.hpp"

namespace throng::testing {

/// Deals tasks out last to first to threads of its own, so that each really runs some, however few cores
/// there are.
class BackwardExecutor final : public Executor {
public:
    explicit BackwardExecutor(int threads, void (*prepareThread)() = nullptr)
        : threads_(threads), prepareThread_(prepareThread) {}

    [[nodiscard]] int threadCount() const override { return threads_; }
    /// How many runs had a task for every thread.
    [[nodiscard]] int fullRuns() const { return fullRuns_; }

    void run(std::uint32_t count, Task task, void* context) override {
        const auto tasks = static_cast<int>(count);
        if (tasks >= threads_) ++fullRuns_;
        std::vector<std::jthread> workers;
        workers.reserve(threads_);
        for (int worker = 0; worker < std::min(threads_, tasks); ++worker) {
            workers.emplace_back([=, this] {
                if (prepareThread_ != nullptr) prepareThread_();
                for (int index = tasks - worker - 1; index >= 0; index -= threads_) task(context, index);
            });
        }
    }

private:
    int threads_;
    void (*prepareThread_)();
    std::atomic<int> fullRuns_ = 0;
};

}  // namespace throng::testing
