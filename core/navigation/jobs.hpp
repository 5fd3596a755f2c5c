// Runs jobs that need memory in tasks, which may not call the host's allocator.
#pragma once

#include <atomic>
#include <memory>

#include "core/base/context.hpp"
#include "core/base/memory.hpp"

namespace throng::detail::nav {

/// Hands out parts of one block, until it is reset.
class BumpAllocator final : public Allocator {
public:
    BumpAllocator(std::size_t bytes, Allocator& host) : block_(makeBlock(bytes, host)) {}

    void* allocate(std::size_t bytes, std::size_t /*alignment*/) override {
        ranOut_ = ranOut_ || rounded(bytes) > size() - used_;
        return ranOut_ ? nullptr : block_.get() + std::exchange(used_, used_ + rounded(bytes));
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
        if (static_cast<std::byte*>(memory) + rounded(bytes) == block_.get() + used_) used_ -= rounded(bytes);
    }

    [[nodiscard]] bool isHalfFull() const { return used_ > size() / 2; }
    void reset() { used_ = 0; }
    /// Resets it, with more room if it ran out. Not for a task.
    void renew() {
        reset();
        if (std::exchange(ranOut_, false)) block_ = makeBlock(3 * size(), *block_.get_deleter().host);
    }

private:
    struct Release {
        Allocator* host;
        std::size_t bytes;

        void operator()(std::byte* memory) const {
            HostAllocator<std::byte>(*host).deallocate(memory, bytes);
        }
    };
    /// Not an Array, which an unoptimised build would construct and destroy a byte at a time.
    using Block = std::unique_ptr<std::byte, Release>;

    static Block makeBlock(std::size_t bytes, Allocator& host) {
        return {HostAllocator<std::byte>(host).allocate(bytes), Release{&host, bytes}};
    }
    [[nodiscard]] std::size_t size() const { return block_.get_deleter().bytes; }

    static std::size_t rounded(std::size_t bytes) {
        return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine;
    }

    Block block_;
    std::size_t used_ = 0;
    bool ranOut_ = false;
};

/// Calls make(job, product, scratch) in tasks on an empty product, and then keep(job, product) on this
/// thread. A product must own nothing but the memory of the allocator that it was constructed with. A job
/// that runs out of memory is run again with more.
template <class Product, class Make, class Keep>
void runJobs(const Context& context, Array<std::uint32_t> jobs, const Make& make, const Keep& keep) {
    constexpr std::size_t kScratchBytes = std::size_t{3} << 20;
    constexpr std::size_t kProductBytes = std::size_t{1} << 20;
    struct Worker {
        BumpAllocator scratch, products;
    };
    Array<Owned<Worker>> workers(context.allocator);
    while (workers.size() < std::min<std::size_t>(jobs.size(), context.executor.threadCount())) {
        workers.push_back(makeOwned<Worker>(context.allocator,
                                            BumpAllocator(kScratchBytes, context.allocator),
                                            BumpAllocator(kProductBytes, context.allocator)));
    }
    Array<const Product*> products(context.allocator);
    while (!jobs.empty()) {
        products.assign(jobs.size(), nullptr);
        std::atomic<std::size_t> next = 0;
        context.forEachTask(workers.size(), [&](std::size_t task) {
            Worker& worker = *workers[task];
            try {
                for (std::size_t i = 0; !worker.products.isHalfFull() && (i = next++) < jobs.size();) {
                    worker.scratch.reset();
                    auto* product =
                        ::new (HostAllocator<Product>(worker.products).allocate(1)) Product(worker.products);
                    make(jobs[i], *product, worker.scratch);
                    products[i] = product;
                }
            } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the job stays on the list
            }
        });
        std::size_t left = 0;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (products[i] != nullptr) keep(jobs[i], *products[i]);
            if (products[i] == nullptr) jobs[left++] = jobs[i];
        }
        jobs.resize(left);
        for (const Owned<Worker>& worker : workers) {
            worker->scratch.renew();
            worker->products.renew();
        }
    }
}

}  // namespace throng::detail::nav
