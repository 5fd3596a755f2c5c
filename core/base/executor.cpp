#include "throng/executor.hpp"

#if defined(THRONG_WITH_TBB)
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#endif

#include "core/base/error.hpp"

namespace throng {
namespace {

class SerialExecutor final : public Executor {
public:
    [[nodiscard]] int threadCount() const override { return 1; }
    void run(std::uint32_t count, Task task, void* context) override {
        for (std::uint32_t index = 0; index < count; ++index) task(context, index);
    }
};

#if defined(THRONG_WITH_TBB)
class CurrentArenaExecutor final : public Executor {
public:
    [[nodiscard]] int threadCount() const override { return tbb::this_task_arena::max_concurrency(); }
    void run(std::uint32_t count, Task task, void* context) override {
        // Isolated, so that a waiting step never picks up one of the host's unrelated, longer tasks.
        tbb::this_task_arena::isolate([=] {
            // A group of its own, or cancelling the host's would skip tasks that the step relies on.
            tbb::task_group_context group(tbb::task_group_context::isolated);
            tbb::parallel_for(
                std::uint32_t{0}, count, [=](std::uint32_t index) { task(context, index); }, group);
        });
    }
};

class OwnArenaExecutor final : public Executor {
public:
    explicit OwnArenaExecutor(int threads) : arena_(threads) { arena_.initialize(); }

    [[nodiscard]] int threadCount() const override { return arena_.max_concurrency(); }
    void run(std::uint32_t count, Task task, void* context) override {
        arena_.execute([=] { defaultExecutor().run(count, task, context); });
    }

private:
    tbb::task_arena arena_;
};
#endif

}  // namespace

Executor& serialExecutor() {
    static SerialExecutor executor;
    return executor;
}

#if defined(THRONG_WITH_TBB)
Executor& defaultExecutor() {
    static CurrentArenaExecutor executor;
    return executor;
}

Result<std::unique_ptr<Executor>> makeTbbExecutor(int threads) {
    return guarded([&]() -> Result<std::unique_ptr<Executor>> {
        THRONG_TRY(checkRange("the thread count", threads, 1, kMaxThreads));
        return std::unique_ptr<Executor>(std::make_unique<OwnArenaExecutor>(threads));
    });
}
#else
Executor& defaultExecutor() { return serialExecutor(); }

Result<std::unique_ptr<Executor>> makeTbbExecutor(int /*threads*/) {
    return Status(ErrorCode::Unsupported, "this build has no oneTBB; supply an Executor of your own");
}
#endif

}  // namespace throng
