#pragma once

#include <cstring>
#include <tuple>

#include "core/abilities/rules/pool.hpp"
#include "core/base/prefetch.hpp"
#include "core/codec/archive.hpp"
#include "simd/effects/kernels.hpp"

namespace throng::detail::gameplay {

inline constexpr std::size_t kShardSize = simd::kShardSize;

/// A short, contiguous list for each character, with an array for each column. A list that outgrows its place
/// moves to the end of its shard's storage, and full storage is packed again in the order of the ids.
///
/// reserve() may move any list of the same shard. Different shards may be changed at once, but for that call.
template <class... Columns>
class Lists {
public:
    explicit Lists(Allocator& allocator) : heads_(allocator), shards_(allocator), scratch_(allocator) {}

    [[nodiscard]] std::uint32_t size(Id id) const { return id < heads_.size() ? heads_[id].count : 0; }
    template <std::size_t kColumn = 0>
    [[nodiscard]] auto of(Id id) {
        return listIn<kColumn>(*this, id);
    }
    template <std::size_t kColumn = 0>
    [[nodiscard]] auto of(Id id) const {
        return listIn<kColumn>(*this, id);
    }
    THRONG_FETCHER void prefetchHead(Id id) const { THRONG_PREFETCH(heads_.data(), id * sizeof heads_[0]); }
    /// Of the first column. It reads the head.
    THRONG_FETCHER void prefetchList(Id id, std::size_t mostBytes = 64) const {
        const auto list = of(id);
        for (std::size_t line = 0; line < std::min(list.size_bytes(), mostBytes); line += 64)
            THRONG_PREFETCH(list.data(), line);
    }
    /// How many more fit before the list has to move.
    [[nodiscard]] std::size_t room(Id id) const {
        return id < heads_.size() ? capacityOf(heads_[id]) - heads_[id].count : 0;
    }

    /// Makes room for `more`, until the next call. May throw std::bad_alloc, and then changes nothing.
    void reserve(Id id, std::size_t more) {
        cover(id);
        simd::ListHead& head = heads_[id];
        const auto needed = static_cast<std::int32_t>(head.count + more);
        const std::int32_t capacity = capacityOf(head);
        head.capacity = capacity;
        if (needed <= capacity) return;
        Shard& shard = shards_[id / kShardSize];
        const std::int32_t wanted = needed + slackOf(head);
        const std::int32_t first = head.first + capacity == shard.used ? head.first : shard.used;
        if (first + wanted > shard.size()) return pack(id, wanted);
        if (first != head.first) copy(shard, first, shard, head.first, head.count);
        head.first = first;
        head.capacity = wanted;
        shard.used = first + wanted;
    }
    /// Says that the list is about to grow by one, so that a large batch packs each shard once.
    void expect(Id id) {
        cover(id);
        heads_[id].capacity |= kExpected;
    }
    /// Into reserved room. Returns the place of the first, which is uninitialised.
    std::uint32_t append(Id id, std::size_t count = 1) {
        return std::exchange(heads_[id].count, heads_[id].count + static_cast<std::int32_t>(count));
    }
    /// In a long list it moves the shorter side, so taking the oldest costs no more than taking the newest.
    void erase(Id id, std::size_t place, std::size_t count = 1) {
        simd::ListHead& head = heads_[id];
        Shard& shard = shards_[id / kShardSize];
        head.count -= static_cast<std::int32_t>(count);
        if (place + kWorthMovingUp > head.count - place)
            return copy(shard, head.first + place, shard, head.first + place + count, head.count - place);
        copy(shard, head.first + count, shard, head.first, place);
        head.first += static_cast<std::int32_t>(count);
        head.capacity -= static_cast<std::int32_t>(count);
    }
    /// Asks isGone(element) of the first column.
    template <class IsGone>
    void eraseIf(Id id, const IsGone& isGone) {
        const auto list = of(id);
        simd::ListHead& head = heads_[id];
        Shard& shard = shards_[id / kShardSize];
        std::size_t kept = 0;
        for (std::size_t first = 0, end = 0; first < list.size(); first = ++end) {
            while (end < list.size() && !isGone(list[end])) ++end;
            if (kept != first) copy(shard, head.first + kept, shard, head.first + first, end - first);
            kept += end - first;
        }
        head.count = static_cast<std::int32_t>(kept);
    }
    void truncate(Id id, std::size_t count) {
        if (id < heads_.size()) heads_[id].count = static_cast<std::int32_t>(count);
    }

    [[nodiscard]] std::size_t shardCount() const { return shards_.size(); }
    [[nodiscard]] simd::ListHead& head(Id id) { return heads_[id]; }
    [[nodiscard]] std::span<const simd::ListHead> heads() const { return heads_; }
    template <std::size_t kColumn>
    [[nodiscard]] auto* storage(std::size_t shard) {
        return std::get<kColumn>(shards_[shard].columns).data();
    }
    [[nodiscard]] std::size_t memoryBytes() const {
        std::size_t slots = scratch_.size();
        for (const Shard& shard : shards_) slots += shard.size() + simd::kListOverread;
        return bytesHeld(heads_) + bytesHeld(shards_) + slots * (sizeof(Columns) + ...);
    }

    /// Copies it.
    static void visitState(const Archive<Lists>& archive) {
        archive.copied(&Lists::heads_);
        const auto make = [&] { return Shard(archive.target().heads_.get_allocator().host()); };
        archive.copiedEach(&Lists::shards_, make, [](const Archive<Shard>& shard) {
            ((*shard.pass().copier)(std::get<Array<Columns>>(shard.source().columns),
                                    std::get<Array<Columns>>(shard.target().columns), shard.source().used),
             ...);
            shard.copied(&Shard::used);
        });
    }

private:
    static constexpr std::int32_t kExpected = 1 << 30;  ///< in a head's capacity
    static constexpr std::size_t kWorthMovingUp = 32;
    static constexpr std::int32_t kLeastWithSlack = 16;  ///< after packing

    struct Shard {
        explicit Shard(Allocator& allocator, std::size_t slots = 0)
            : columns(Array<Columns>(slots == 0 ? 0 : slots + simd::kListOverread, allocator)...) {}
        [[nodiscard]] std::int32_t size() const {
            return std::max(static_cast<std::int32_t>(std::get<0>(columns).size()) - simd::kListOverread, 0);
        }
        std::tuple<Array<Columns>...> columns;
        std::int32_t used = 0;
    };

    static std::int32_t capacityOf(const simd::ListHead& head) { return head.capacity & ~kExpected; }
    /// In proportion, or lists that grow side by side would each be moved for every element.
    static std::int32_t slackOf(const simd::ListHead& head) { return head.count / 8; }

    template <std::size_t kColumn, class Self>
    static auto listIn(Self& self, Id id) {
        using List = decltype(std::span(std::get<kColumn>(self.shards_[0].columns)));
        if (id >= self.heads_.size()) return List();
        const simd::ListHead& head = self.heads_[id];
        return List(std::get<kColumn>(self.shards_[id / kShardSize].columns).data() + head.first, head.count);
    }

    static void copy(Shard& to, std::size_t toSlot, const Shard& from, std::size_t fromSlot,
                     std::size_t count) {
        if (count == 0) return;
        (std::memmove(static_cast<void*>(std::get<Array<Columns>>(to.columns).data() + toSlot),
                      std::get<Array<Columns>>(from.columns).data() + fromSlot, count * sizeof(Columns)),
         ...);
    }

    void cover(Id id) {
        if (id < heads_.size()) return;
        const std::size_t shards = id / kShardSize + 1;
        reserveFor(heads_, shards * kShardSize);
        reserveFor(shards_, shards);
        heads_.resize(shards * kShardSize);
        while (shards_.size() < shards) shards_.emplace_back(heads_.get_allocator().host());
    }

    /// Trims every list to its slack, and gives this one the capacity that it wants.
    void pack(Id id, std::int32_t wanted) {
        Allocator& allocator = heads_.get_allocator().host();
        const std::span heads = std::span(heads_).subspan(id / kShardSize * kShardSize, kShardSize);
        const auto roomFor = [&](const simd::ListHead& head) {
            return &head == &heads_[id] ? wanted
                                        : head.count + (head.count >= kLeastWithSlack      ? slackOf(head)
                                                        : (head.capacity & kExpected) != 0 ? 1
                                                                                           : 0);
        };
        std::size_t total = 0;
        for (const simd::ListHead& head : heads) total += roomFor(head);
        if (total >= kExpected / 2) throw std::bad_alloc();

        Shard& shard = shards_[id / kShardSize];
        const bool grows = total + total / 10 > static_cast<std::size_t>(shard.size());
        Shard larger(allocator, grows ? total + total * 3 / 16 + 16 : 0);
        if (const std::int32_t size = std::max(larger.size(), shard.size()); scratch_.size() < size)
            scratch_ = Shard(allocator, size);
        Shard& to = grows ? larger : scratch_;
        to.used = 0;
        for (simd::ListHead& head : heads) {
            copy(to, to.used, shard, head.first, head.count);
            head.capacity = roomFor(head) | (&head == &heads_[id] ? 0 : head.capacity & kExpected);
            head.first = std::exchange(to.used, to.used + capacityOf(head));
        }
        if (grows || scratch_.size() == shard.size()) return std::swap(shard, to);
        copy(shard, 0, scratch_, 0, scratch_.used);
        shard.used = scratch_.used;
    }

    Array<simd::ListHead> heads_;  ///< by id, for whole shards
    Array<Shard> shards_;
    Shard scratch_;  ///< as large as the largest
};

}  // namespace throng::detail::gameplay
