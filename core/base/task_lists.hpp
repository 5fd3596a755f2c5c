#pragma once

#include <cstring>
#include <span>

#include "core/base/memory.hpp"

namespace throng::detail {

/// A list to which each task over a range of kGrain items adds up to kRoom of its own.
template <class T, std::size_t kGrain, std::size_t kRoom = kGrain>
class TaskLists {
public:
    explicit TaskLists(Allocator& allocator) : items_(allocator), counts_(allocator) {}

    void reserve(std::size_t items) {
        reserveFor(items_, tasksFor(items) * kRoom);
        reserveFor(counts_, tasksFor(items));
    }
    void resize(std::size_t items) {
        items_.resize(tasksFor(items) * kRoom);
        counts_.resize(tasksFor(items));
    }

    /// For the task whose range starts at `begin`.
    [[nodiscard]] T* roomOf(std::size_t begin) { return &items_[begin / kGrain * kRoom]; }
    void setCount(std::size_t begin, int count) { counts_[begin / kGrain] = count; }

    /// Until join().
    [[nodiscard]] std::span<const T> listOf(std::size_t begin) const {
        return std::span(items_).subspan(begin / kGrain * kRoom, counts_[begin / kGrain]);
    }

    /// Once after each round of tasks.
    std::span<const T> join() {
        size_ = 0;
        for (std::size_t task = 0; task < counts_.size(); ++task) {
            std::memmove(&items_[size_], &items_[task * kRoom], counts_[task] * sizeof(T));
            size_ += counts_[task];
        }
        return joined();
    }
    [[nodiscard]] std::span<const T> joined() const { return {items_.data(), size_}; }

private:
    static std::size_t tasksFor(std::size_t items) { return (items + kGrain - 1) / kGrain; }

    Array<T> items_;
    Array<int> counts_;
    std::size_t size_ = 0;
};

}  // namespace throng::detail
