#include "core/abilities/task_memory.hpp"

namespace throng::detail::gameplay {

void TaskMemory::push(std::atomic<Link*>& list, void* place, std::size_t bytes) {
    Link* const link = ::new (place) Link{nullptr, bytes};
    link->next = list.exchange(link, std::memory_order_relaxed);  // it is read only after the tasks
}

bool TaskMemory::isBorrowed(const void* memory) const {
    Link* loan = loans_;
    while (loan != nullptr && blockOf(loan) != memory) loan = loan->next;
    return loan != nullptr;
}

void* TaskMemory::allocate(std::size_t bytes, std::size_t alignment) {
    bytes = std::max(bytes, sizeof(Link));
    if (!isInTasks_) return host_.allocate(bytes, alignment);
    void* const loan = allocatorOrHeap(nullptr).allocate(kCacheLine + bytes, kCacheLine);
    if (loan == nullptr) return nullptr;
    push(loans_, loan, kCacheLine + bytes);
    return blockOf(static_cast<Link*>(loan));
}

void TaskMemory::deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
    bytes = std::max(bytes, sizeof(Link));
    if (isInTasks_) return push(freed_, memory, bytes);
    Link* newer = nullptr;
    Link* loan = loans_;
    while (loan != nullptr && blockOf(loan) != memory) newer = std::exchange(loan, loan->next);
    if (loan == nullptr) return host_.deallocate(memory, bytes, alignment);
    if (newer != nullptr) {
        newer->next = loan->next;
    } else {
        loans_ = loan->next;
    }
    allocatorOrHeap(nullptr).deallocate(loan, loan->bytes, kCacheLine);
}

bool TaskMemory::endTasks() {
    isInTasks_ = false;
    for (Link* freed = freed_.exchange(nullptr); freed != nullptr;) {
        Link* const block = std::exchange(freed, freed->next);
        deallocate(block, block->bytes, kCacheLine);
    }
    return loans_ != nullptr;
}

}  // namespace throng::detail::gameplay
