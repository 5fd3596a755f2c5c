// A small job system of the kind that engines have, and the two functions that put Throng on it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "throng/executor.hpp"

class JobSystem final : public throng::Executor {
public:
    explicit JobSystem(int workers) {
        for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { helpUntil(running_); });
    }
    ~JobSystem() override {
        finishOne(running_);
        for (std::thread& worker : workers_) worker.join();
    }

    [[nodiscard]] int threadCount() const override { return static_cast<int>(workers_.size()) + 1; }

    /// The caller works while it waits, so a job may call this too.
    void run(std::uint32_t count, Task task, void* context) override {
        std::uint32_t left = count;
        {
            const std::lock_guard lock(mutex_);
            for (std::uint32_t i = 0; i < count; ++i) jobs_.push_back({task, context, i, &left});
        }
        changed_.notify_all();
        helpUntil(left);
    }

private:
    struct Job {
        Task task;
        void* context;
        std::uint32_t index;
        std::uint32_t* left;
    };

    void finishOne(std::uint32_t& left) {
        const std::lock_guard lock(mutex_);
        if (--left == 0) changed_.notify_all();
    }

    void helpUntil(const std::uint32_t& left) {
        for (;;) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return left == 0 || !jobs_.empty(); });
            if (left == 0) return;
            const Job job = jobs_.back();
            jobs_.pop_back();
            lock.unlock();
            job.task(job.context, job.index);
            finishOne(*job.left);
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Job> jobs_;
    std::uint32_t running_ = 1;
    std::vector<std::thread> workers_;
};
