#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <limits>
#include <string_view>
#include <thread>

#include "tests/spatial/point_sets.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/octree.hpp"

namespace throng::testing {

inline constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
using Ids = std::vector<std::uint32_t>;

/// Runs tasks last to first on threads of its own, however few cores there are.
class BackwardExecutor final : public Executor {
public:
    explicit BackwardExecutor(int threads) : threads_(threads) {}

    [[nodiscard]] int threadCount() const override { return threads_; }
    [[nodiscard]] int runs() const { return runs_; }
    void run(std::uint32_t count, Task task, void* context) override {
        ++runs_;
        std::vector<std::jthread> workers;
        workers.reserve(threads_);
        for (std::int64_t worker = 0; worker < threads_; ++worker) {
            workers.emplace_back([=, this] {
                for (std::int64_t index = count - worker - 1; index >= 0; index -= threads_) {
                    task(context, static_cast<std::uint32_t>(index));
                }
            });
        }
    }

private:
    int threads_;
    std::atomic<int> runs_ = 0;
};

/// Every instruction set on one thread, then the best on several.
inline std::vector<Runtime> everyRuntime() {
    static BackwardExecutor two(2);
    static BackwardExecutor seven(7);
    std::vector<Runtime> runtimes;
    for (const Isa isa : supportedIsas()) runtimes.push_back({&serialExecutor(), nullptr, isa});
    runtimes.insert(runtimes.end(), {Runtime{&two}, Runtime{&seven}, Runtime{}});
    return runtimes;
}

inline Octree treeOf(const OctreeObjects& objects, const Runtime& runtime = {}) {
    Octree tree = must(Octree::create(runtime));
    must(tree.rebuild(objects));
    return tree;
}

inline ::testing::AssertionResult refuses(const Status& status, std::string_view cause,
                                          ErrorCode code = ErrorCode::InvalidArgument) {
    if (status.code() == code && status.message().find(cause) != std::string::npos) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "the message is \"" << status.message() << '"';
}

}  // namespace throng::testing
