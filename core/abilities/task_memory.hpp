#pragma once

#include <atomic>

#include "core/base/memory.hpp"

namespace throng::detail::gameplay {

/// The allocator of arrays that tasks add to. A task stops while they still have some room, but one cause can
/// set off any number of things, and the host's allocator may not be called from a task. An array that
/// overflows all the same borrows from the C++ heap until the tasks are over.
class TaskMemory final : public Allocator {
public:
    explicit TaskMemory(Allocator& host) : host_(host) {}

    void* allocate(std::size_t bytes, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;

    [[nodiscard]] bool isInTasks() const { return isInTasks_; }
    void beginTasks() { isInTasks_ = true; }
    /// Returns whether any array has to be given to repay().
    bool endTasks();
    /// Moves it to the host's memory, if it has borrowed. May throw std::bad_alloc.
    template <class T>
    void repay(Array<T>& array) {
        if (!isBorrowed(array.data())) return;
        Array<T> own(*this);
        own.reserve(array.capacity());
        own.assign(array.begin(), array.end());
        array.swap(own);
    }

private:
    /// In the cache line before a borrowed block, or at the start of one that a task has freed.
    struct Link {
        Link* next;
        std::size_t bytes;
    };
    static void push(std::atomic<Link*>& list, void* place, std::size_t bytes);
    static void* blockOf(Link* loan) { return reinterpret_cast<std::byte*>(loan) + kCacheLine; }
    [[nodiscard]] bool isBorrowed(const void* memory) const;

    Allocator& host_;
    bool isInTasks_ = false;
    std::atomic<Link*> loans_ = nullptr, freed_ = nullptr;
};

}  // namespace throng::detail::gameplay
