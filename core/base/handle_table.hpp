#pragma once

#include <cstdint>
#include <span>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/prefetch.hpp"
#include "throng/handle.hpp"

namespace throng::detail {

/// Issues handles and knows which are live. A generation is odd while its index is in use.
template <class HandleType>
class HandleTable {
public:
    explicit HandleTable(Allocator& allocator) : generations_(allocator), free_(allocator) {}

    /// One more than the largest index there could be after issuing `more` handles.
    [[nodiscard]] std::size_t indexLimit(std::size_t more = 0) const {
        return generations_.size() + (more > free_.size() ? more - free_.size() : 0);
    }

    /// After this, issuing `more` handles and retiring any cannot fail.
    void reserve(std::size_t more) {
        reserveFor(generations_, indexLimit(more));
        reserveFor(free_, indexLimit(more));
    }

    HandleType issue() {
        if (free_.empty()) {
            generations_.push_back(1);
            return {static_cast<std::uint32_t>(generations_.size() - 1), 1};
        }
        const std::uint32_t index = free_.back();
        free_.pop_back();
        return {index, ++generations_[index]};
    }

    void retire(HandleType handle) {
        ++generations_[handle.index];
        free_.push_back(handle.index);
    }

    [[nodiscard]] bool isLive(HandleType handle) const {
        return handle.index < generations_.size() && generations_[handle.index] == handle.generation &&
               handle.generation % 2 == 1;
    }

    THRONG_FETCHER void prefetch(HandleType handle) const {
        THRONG_PREFETCH(generations_.data(), handle.index * sizeof generations_[0]);
    }

    /// Whether they are live and have the indices 0, 1, 2 and so on, as a first batch does.
    [[nodiscard]] bool areTheFirst(std::span<const HandleType> handles) const {
        if (handles.empty() || handles.size() > generations_.size() ||
            handles.back().index != handles.size() - 1)
            return false;
        std::uint32_t faults = 0;
        for (std::size_t i = 0; i < handles.size(); ++i)
            faults |= (handles[i].index ^ static_cast<std::uint32_t>(i)) |
                      (handles[i].generation ^ generations_[i]) | (~generations_[i] & 1);
        return faults == 0;
    }

    /// The handle that holds this index now, or null.
    [[nodiscard]] HandleType at(std::size_t index) const {
        const HandleType handle = {static_cast<std::uint32_t>(index), generations_[index]};
        return isLive(handle) ? handle : HandleType{};
    }

    /// By index.
    [[nodiscard]] std::span<const std::uint32_t> generations() const { return generations_; }
    [[nodiscard]] std::size_t liveCount() const { return generations_.size() - free_.size(); }

private:
    template <class>
    friend class Archive;

    Array<std::uint32_t> generations_;
    Array<std::uint32_t> free_;
};

/// `what` is the parts of the handle's name.
template <class Tag, class... Parts>
Status staleHandle(Handle<Tag> handle, const Parts&... what) {
    return fail(ErrorCode::StaleHandle, what..., " (index ", handle.index, ", generation ", handle.generation,
                ") is null, removed or from elsewhere");
}

/// Refuses the first that is not live. `what` names one of them, such as "character ".
template <class HandleType, class List>
Status checkAllLive(const HandleTable<HandleType>& table, const List& handles, std::string_view what) {
    for (std::size_t i = 0; i < handles.size(); ++i) {
        if (!table.isLive(handles[i])) return staleHandle(handles[i], what, i, " of the list");
    }
    return {};
}

}  // namespace throng::detail
