#pragma once

#include <cstring>
#include <tuple>

#include "core/abilities/rules/pool.hpp"
#include "core/abilities/task_memory.hpp"
#include "core/base/prefetch.hpp"
#include "core/codec/archive.hpp"
#include "simd/effects/kernels.hpp"

namespace throng::detail::gameplay {

inline constexpr std::size_t kShardSize = simd::kShardSize;

inline std::size_t shardsFor(std::size_t idLimit) { return (idLimit + kShardSize - 1) / kShardSize; }

/// A short, contiguous list for each character, with an array for each column. A shard's lists lie in the
/// order of the ids, with gaps. One that outgrows its place pushes its neighbours into the nearest gaps.
///
/// reserve() may move any list of the same shard. Different shards that are covered may be changed at once.
template <class... Columns>
class Lists {
public:
    explicit Lists(Allocator& allocator) : heads_(allocator), shards_(allocator) {}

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
    /// It reads the head.
    template <std::size_t kColumn = 0>
    THRONG_FETCHER void prefetchList(Id id, std::size_t mostBytes = 64) const {
        const auto list = of<kColumn>(id);
        const std::size_t bytes = std::min(list.size_bytes(), mostBytes);
        for (std::size_t line = 0; line < bytes; line += 64) THRONG_PREFETCH(list.data(), line);
        if (bytes > 0) THRONG_PREFETCH(list.data(), bytes - 1);
    }
    /// How many more fit before any list has to move.
    [[nodiscard]] std::size_t room(Id id) const { return id < heads_.size() ? gapAfter(id) : 0; }

    // These four may throw std::bad_alloc, and then change nothing.

    /// Gives the ids below this their heads.
    void cover(std::size_t idLimit) {
        if (idLimit <= heads_.size()) return;
        const std::size_t shards = shardsFor(idLimit);
        reserveFor(heads_, shards * kShardSize);
        reserveFor(shards_, shards);
        heads_.resize(shards * kShardSize);
        while (shards_.size() < shards) shards_.emplace_back(heads_.get_allocator().host());
    }
    /// Makes room for `more`, until the next call.
    void reserve(Id id, std::size_t more) {
        cover(id + 1);
        const std::int32_t lacking = static_cast<std::int32_t>(more) - gapAfter(id);
        if (lacking <= 0) return;
        // In proportion, or lists that grow side by side would each be moved for every element.
        const std::int32_t wanted = lacking + heads_[id].count / 8;
        const Shard& shard = shards_[id / kShardSize];
        if (shard.live + shard.live / 16 + wanted > shard.size() || !pushNeighbors(id, wanted))
            grow(id, more);
    }
    /// Says that the list is about to grow by one, so that a large batch grows each shard once.
    void expect(Id id) {
        cover(id + 1);
        std::int32_t& expected = shards_[id / kShardSize].expected;
        expected = std::min(expected + 1, simd::kShardSize);
    }
    /// After this, hasRoom() is true with some to spare.
    void provide(std::size_t shard, std::int32_t more) {
        if (hasRoom(shard, more)) return;
        shards_[shard].expected = 0;
        grow(static_cast<Id>(shard * kShardSize), 0, more);
    }
    /// Whether a covered shard's short lists can take this many more in all without allocating.
    [[nodiscard]] bool hasRoom(std::size_t shard, std::int32_t more) const {
        return shards_[shard].live + shards_[shard].live / 12 + more <= shards_[shard].size();
    }
    void repay(TaskMemory& memory) {
        for (Shard& shard : shards_) (memory.repay(std::get<Array<Columns>>(shard.columns)), ...);
    }

    /// Into reserved room. Returns the place of the first, which is uninitialised.
    std::uint32_t append(Id id, std::size_t count = 1) {
        const std::uint32_t place = heads_[id].count;
        setCount(id, place + count);
        std::int32_t& expected = shards_[id / kShardSize].expected;
        expected = std::max(expected - 1, 0);
        return place;
    }
    /// In a long list it moves the shorter side, so taking the oldest costs no more than taking the newest.
    void erase(Id id, std::size_t place, std::size_t count = 1) {
        simd::ListHead& head = heads_[id];
        Shard& shard = shards_[id / kShardSize];
        setCount(id, head.count - count);
        if (place + kWorthMovingUp > head.count - place || id % kShardSize == 0)
            return copy(shard, head.first + place, shard, head.first + place + count, head.count - place);
        copy(shard, head.first + count, shard, head.first, place);
        head.first += static_cast<std::int32_t>(count);
    }
    /// Asks isGone(element) of the first column.
    template <class IsGone>
    void eraseIf(Id id, const IsGone& isGone) {
        const auto list = of(id);
        const simd::ListHead& head = heads_[id];
        Shard& shard = shards_[id / kShardSize];
        std::size_t kept = 0;
        for (std::size_t first = 0, end = 0; first < list.size(); first = ++end) {
            while (end < list.size() && !isGone(list[end])) ++end;
            if (kept != first) copy(shard, head.first + kept, shard, head.first + first, end - first);
            kept += end - first;
        }
        setCount(id, kept);
    }
    void truncate(Id id, std::size_t count) {
        if (id < heads_.size()) setCount(id, count);
    }

    [[nodiscard]] std::size_t shardCount() const { return shards_.size(); }
    [[nodiscard]] std::span<const simd::ListHead> heads() const { return heads_; }
    template <std::size_t kColumn>
    [[nodiscard]] auto* storage(std::size_t shard) {
        return std::get<kColumn>(shards_[shard].columns).data();
    }
    template <std::size_t kColumn>
    [[nodiscard]] std::size_t storageBytes(std::size_t shard) const {
        return std::span(std::get<kColumn>(shards_[shard].columns)).size_bytes();
    }
    [[nodiscard]] std::size_t memoryBytes() const {
        std::size_t slots = 0;
        for (const Shard& shard : shards_) slots += std::get<0>(shard.columns).capacity();
        return bytesHeld(heads_) + bytesHeld(shards_) + slots * (sizeof(Columns) + ...);
    }

    /// Copies it.
    static void visitState(const Archive<Lists>& archive) {
        archive.copied(&Lists::heads_);
        const auto make = [&] { return Shard(archive.target().heads_.get_allocator().host()); };
        archive.copiedEach(&Lists::shards_, make, [](const Archive<Shard>& shard) {
            ((*shard.pass().copier)(std::get<Array<Columns>>(shard.source().columns),
                                    std::get<Array<Columns>>(shard.target().columns), shard.source().size()),
             ...);
            shard.copied(&Shard::live);
        });
    }

private:
    static constexpr std::size_t kWorthMovingUp = 32;
    static constexpr std::size_t kMostSlots = std::size_t{1} << 29;

    struct alignas(kCacheLine) Shard {
        explicit Shard(Allocator& allocator, std::size_t slots = 0)
            : columns(Array<Columns>(slots == 0 ? 0 : slots + simd::kListOverread, allocator)...) {}
        [[nodiscard]] std::int32_t size() const {
            return std::max(static_cast<std::int32_t>(std::get<0>(columns).size()) - simd::kListOverread, 0);
        }
        std::tuple<Array<Columns>...> columns;
        std::int32_t live = 0, expected = 0;
    };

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

    void setCount(Id id, std::size_t count) {
        const auto now = static_cast<std::int32_t>(count);
        shards_[id / kShardSize].live += now - std::exchange(heads_[id].count, now);
    }
    [[nodiscard]] std::int32_t gapAfter(Id id) const {
        const std::int32_t next =
            (id + 1) % kShardSize == 0 ? shards_[id / kShardSize].size() : heads_[id + 1].first;
        return next - heads_[id].first - heads_[id].count;
    }
    /// A long list keeps some of its gap, or two would take it from each other by turns.
    [[nodiscard]] std::int32_t spareOf(Id id) const {
        return std::max(gapAfter(id) - heads_[id].count / 16, 0);
    }

    /// The lists from `low` to `high`, inclusive.
    void move(Id low, Id high, std::int32_t shift) {
        Shard& shard = shards_[low / kShardSize];
        const std::int32_t first = heads_[low].first;
        copy(shard, first + shift, shard, first, heads_[high].first + heads_[high].count - first);
        for (Id id = low; id <= high; ++id) heads_[id].first += shift;
    }

    /// Widens the gap after the list by this much, unless the shard's other gaps are too small.
    bool pushNeighbors(Id id, std::int32_t wanted) {
        const auto first = static_cast<Id>(id / kShardSize * kShardSize);
        const auto last = static_cast<Id>(first + kShardSize - 1);
        Id low = id;
        Id high = id;
        bool wentDown = true;
        while (wanted > 0) {
            if (low == first && high == last) return false;
            wentDown = high == last || (!wentDown && low != first);
            wanted -= spareOf(wentDown ? --low : ++high);
        }
        // The gap that was reached last gives only what was still wanted. Lists with none between move as
        // one.
        std::int32_t shift = wentDown ? wanted : 0;
        for (std::int32_t spare = spareOf(low); low < id;) {
            shift += spare;
            const Id start = ++low;
            while (low < id && (spare = spareOf(low)) == 0) ++low;
            if (shift > 0) move(start, low, -shift);
        }
        shift = wentDown ? 0 : wanted;
        for (std::int32_t spare = spareOf(high); high > id;) {
            shift += spare;
            const Id end = high--;
            while (high > id && (spare = spareOf(high)) == 0) --high;
            if (shift > 0) move(high + 1, end, shift);
        }
        return true;
    }

    /// Gives this list room for `more`, those from it on what is expected, and all a share of some slack.
    void grow(Id id, std::size_t more, std::size_t moreSlack = 0) {
        Shard& shard = shards_[id / kShardSize];
        const std::size_t total = shard.live + more + shard.expected;
        if (total >= kMostSlots) throw std::bad_alloc();
        const std::uint64_t slack = total * 3 / 16 + 16 + moreSlack;
        Shard larger(heads_.get_allocator().host(), total + slack);
        const std::size_t own = id % kShardSize;
        std::uint64_t before = 0;  // elements
        for (std::size_t i = 0; i < kShardSize; ++i) {
            simd::ListHead& head = heads_[id - own + i];
            const std::uint64_t first =
                before + slack * (before + i) / (shard.live + kShardSize) +
                (i > own ? more + shard.expected * (i - own) / (kShardSize - own) : 0);
            copy(larger, first, shard, head.first, head.count);
            head.first = static_cast<std::int32_t>(first);
            before += head.count;
        }
        shard.columns.swap(larger.columns);
        shard.expected = 0;
    }

    Array<simd::ListHead> heads_;  ///< by id, for whole shards
    Array<Shard> shards_;
};

}  // namespace throng::detail::gameplay
