// The state in blocks of 32-bit columns. One function lists a lane's fields for hashes and for files alike.
#pragma once

#include "core/base/block_lanes.hpp"
#include "core/codec/archive.hpp"
#include "throng/hash.hpp"

namespace throng::detail {

/// A member of a block: one column, or a struct of columns of floats. A file that lacks it gives it zeros.
struct LaneField {
    /// `most` limits a float's magnitude in a file, and is 0 for an integer. Files hold `name`, unless they
    /// have always known the field by another.
    consteval LaneField(std::string_view ownName, float most = 0, std::string_view nameInFiles = {})
        : name(ownName), storedName(nameInFiles.empty() ? ownName : nameInFiles), limit(most) {
        for (const char letter : name) tag = tag * 31 + static_cast<std::uint32_t>(letter);
    }

    std::string_view name, storedName;
    float limit;
    std::uint32_t tag = 0;  ///< tells it from other fields in a hash
};

enum class Hashed : std::uint8_t {
    No,
    Yes,
    UnlessZero,  ///< so a new field changes no hash until it is used
};

constexpr Hashed hashedIf(bool condition) { return condition ? Hashed::Yes : Hashed::No; }

/// One lane's numbers in a member.
template <class Columns>
auto numbersIn(const Columns& columns, int lane) {
    using Number = std::conditional_t<std::is_array_v<Columns>, std::remove_extent_t<Columns>, float>;
    std::array<Number, sizeof(Columns) / kColumnBytes> numbers;
    const std::byte* const first = reinterpret_cast<const std::byte*>(&columns) + lane * kWord;
    for (std::size_t i = 0; i < numbers.size(); ++i)
        std::memcpy(&numbers[i], first + i * kColumnBytes, kWord);
    return numbers;
}

template <class Columns>
void hashLane(HashedWords& words, const LaneField& field, const Columns& columns, int lane, Hashed hashed) {
    if (hashed == Hashed::No) return;
    const auto numbers = numbersIn(columns, lane);
    if (hashed == Hashed::UnlessZero) {
        if (numbers == decltype(numbers){}) return;
        words.add(field.tag);
    }
    for (const auto number : numbers) words.add(number);
}

/// One lane's word in the first column of each kind of block; null for a kind that is not there.
using LanePlace = std::array<std::byte*, 5>;

template <class... Blocks>
LanePlace placeOf(int lane, const Blocks*... blocks) {
    return {(blocks == nullptr ? nullptr : stridedRangeOf(blocks, 1).first + lane * kWord)...};
}

/// One field of a list of lanes: all of its x, then all of its y, and so on.
struct StoredWords {
    std::string_view name;
    Rows<std::uint32_t> words;
};

/// Where the fields lie in their blocks.
class LaneLayout {
public:
    /// The blocks are examples, in the order that placeOf() is given them.
    template <class... Blocks>
    explicit LaneLayout(Arena& arena, const Blocks&... blocks)
        : arena_(arena), blocks_{std::as_bytes(std::span(&blocks, 1))...}, fields_(arena.allocator()) {}

    /// `columns` is a member of one of the examples.
    template <class Columns>
    void add(const LaneField& field, const Columns& columns) {
        add(field, std::as_bytes(std::span(&columns, 1)));
    }

    /// Fields that are zero throughout are left out.
    [[nodiscard]] Rows<StoredWords> gather(Rows<LanePlace> places) const;
    /// Into lanes that are all zero. A field that is not here is skipped if the file is from an earlier
    /// revision, since it has been dropped. Throws Unreadable.
    void scatter(Rows<StoredWords> stored, std::uint32_t revision, Rows<LanePlace> places) const;

private:
    struct Placed {
        std::string_view name;
        float limit;
        std::size_t block, offset, columns;
    };

    void add(const LaneField& field, std::span<const std::byte> member);

    Arena& arena_;
    std::array<std::span<const std::byte>, std::tuple_size_v<LanePlace>> blocks_;
    Array<Placed> fields_;
};

}  // namespace throng::detail
