#pragma once

#include <array>
#include <cstring>

#include "core/base/context.hpp"
#include "core/base/memory.hpp"

namespace throng::detail {

/// Makes one state like another, all or nothing. The same code goes through both twice: first to make room,
/// which may throw std::bad_alloc and leaves every value as it was, and then to copy, which cannot fail.
class Copier {
public:
    explicit Copier(const Context& context) : context_(context) {}
    Copier(const Copier&) = delete;
    Copier& operator=(const Copier&) = delete;
    ~Copier() {
        while (growthCount_ > 0) growths_[--growthCount_].undo();
    }

    void startCopying() {
        makesRoom_ = false;
        growthCount_ = 0;
    }
    /// Large arrays are copied in parallel, and are whole only after this. Returns the total of bytes.
    std::size_t finish() {
        const auto run = [&](std::size_t i) { std::memcpy(jobs_[i].to, jobs_[i].from, jobs_[i].bytes); };
        if (std::exchange(queuedBytes_, 0) > kTaskBytes) {
            context_.forEachTask(jobCount_, run);
        } else {
            for (std::size_t i = 0; i < jobCount_; ++i) run(i);
        }
        jobCount_ = 0;
        return total_;
    }

    template <class T>
    void operator()(const T& from, T& to) {
        static_assert(std::is_trivially_copyable_v<T>);
        if (!makesRoom_) to = from;
    }

    /// Only the first `used` elements matter.
    template <class T>
    void operator()(const Array<T>& from, Array<T>& to, std::size_t used = ~std::size_t{0}) {
        if (makesRoom_) return reserveFor(to, from.size());
        to.resize(from.size());
        used = std::min(used, from.size());
        if constexpr (std::is_trivially_copyable_v<T>) {
            bytes(from.data(), to.data(), used * sizeof(T));
        } else {
            std::copy_n(from.begin(), used, to.begin());
            total_ += used * sizeof(T);
        }
    }

    /// For elements that own memory: make() gives an empty one, and copy(from, to) fills it.
    template <class T, class Make, class Copy>
    void nested(const Array<T>& from, Array<T>& to, const Make& make, const Copy& copy) {
        const auto shrink = [](void* array, std::size_t size) {
            while (static_cast<Array<T>*>(array)->size() > size) static_cast<Array<T>*>(array)->pop_back();
        };
        if (!makesRoom_) shrink(&to, from.size());
        if (to.size() < from.size()) growths_.at(growthCount_++) = {shrink, &to, to.size()};
        while (to.size() < from.size()) to.push_back(make());
        for (std::size_t i = 0; i < from.size(); ++i) copy(from[i], to[i]);
    }

    /// Into room that the caller has made.
    void bytes(const void* from, void* to, std::size_t count) {
        constexpr std::size_t kWorthQueueing = 4096;
        total_ += count;
        if (count < kWorthQueueing || context_.executor.threadCount() == 1) {
            if (count > 0) std::memcpy(to, from, count);
            return;
        }
        for (std::size_t done = 0; done < count; done += kTaskBytes) {
            if (jobCount_ == jobs_.size()) finish();
            jobs_[jobCount_] = {static_cast<const std::byte*>(from) + done,
                                static_cast<std::byte*>(to) + done, std::min(kTaskBytes, count - done)};
            queuedBytes_ += jobs_[jobCount_++].bytes;
        }
    }

private:
    static constexpr std::size_t kTaskBytes = 1 << 20;

    struct Job {
        const std::byte* from;
        std::byte* to;
        std::size_t bytes;
    };
    /// Elements that were added in making room.
    struct Growth {
        void (*shrink)(void* array, std::size_t size);
        void* array;
        std::size_t size;

        void undo() const { shrink(array, size); }
    };

    const Context& context_;
    bool makesRoom_ = true;
    std::array<Job, 256> jobs_;
    std::size_t jobCount_ = 0, queuedBytes_ = 0, total_ = 0;
    std::array<Growth, 24> growths_;  ///< more than a world has arrays of arrays
    std::size_t growthCount_ = 0;
};

}  // namespace throng::detail
