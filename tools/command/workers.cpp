#include "tools/command/workers.hpp"

#if defined(THRONG_WITH_TBB)
#include <oneapi/tbb/global_control.h>
#endif

#include <algorithm>

#include "throng/errors.hpp"

namespace throng::command {
namespace {

class Workers final : public Executor {
public:
    Status start(int threads) {
        if (threads == 1) return {};
#if defined(THRONG_WITH_TBB)
        limit_.emplace(tbb::global_control::max_allowed_parallelism, threads);
#endif
        Result<std::unique_ptr<Executor>> pool = makeTbbExecutor(threads);
        THRONG_TRY(pool.status());
        pool_ = *std::move(pool);
        return {};
    }

    [[nodiscard]] int threadCount() const override { return executor().threadCount(); }
    void run(std::uint32_t count, Task task, void* context) override { executor().run(count, task, context); }

private:
    [[nodiscard]] Executor& executor() const { return pool_ ? *pool_ : serialExecutor(); }

#if defined(THRONG_WITH_TBB)
    std::optional<tbb::global_control> limit_;  ///< without it oneTBB stops at the number of cores
#endif
    std::unique_ptr<Executor> pool_;
};

}  // namespace

Result<std::unique_ptr<Executor>> startWorkers(std::optional<int> threads) {
    const int count = threads.value_or(std::min(defaultExecutor().threadCount(), kMaxThreads));
    THRONG_TRY(checkRange("the thread count", count, 1, kMaxThreads));
    auto workers = std::make_unique<Workers>();
    THRONG_TRY(workers->start(count));
    return std::unique_ptr<Executor>(std::move(workers));
}

}  // namespace throng::command
