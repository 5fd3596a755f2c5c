// Changes encoded bytes by docs/snapshots.md, without the library's own codec.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "tests/snapshot/all_systems.hpp"
#include "throng/bytes.hpp"

namespace throng::testing {

inline constexpr std::size_t kVersionAt = 8, kContentsAt = 20, kChecksumBytes = 8;

/// Gives one envelope the length and the checksum of what it now holds.
inline Bytes resealed(Bytes bytes) {
    const std::uint64_t length = bytes.size() - kContentsAt - kChecksumBytes;
    std::memcpy(&bytes[kContentsAt - sizeof length], &length, sizeof length);
    const std::uint64_t checksum = XXH64(bytes.data(), bytes.size() - kChecksumBytes, 0);
    std::memcpy(&bytes[bytes.size() - kChecksumBytes], &checksum, kChecksumBytes);
    return bytes;
}

/// Where the text first starts; the size if it is not there.
inline std::size_t placeOf(const Bytes& bytes, std::string_view text) {
    return std::search(bytes.begin(), bytes.end(), text.begin(), text.end()) - bytes.begin();
}

/// The columns of a record, by name.
inline std::map<std::string, Bytes> columnsOf(std::span<const std::uint8_t> record) {
    std::map<std::string, Bytes> columns;
    for (ByteReader in(record); in.ok() && !in.rest().empty();) {
        const auto name = in.take(in.read<std::uint8_t>());
        const auto column = in.take(in.read<std::uint64_t>());
        columns[{name.begin(), name.end()}] = {column.begin(), column.end()};
    }
    return columns;
}

/// The columns of a snapshot by paths such as "space/origin", and its characters' such as "lanes/velocity".
inline std::map<std::string, Bytes> fieldsOf(const Bytes& snapshot) {
    ByteReader<std::uint8_t> contents(snapshot);
    contents.take(kContentsAt);
    contents.take(contents.read<std::uint64_t>());  // the notes
    std::map<std::string, Bytes> fields;
    for (const auto& [group, record] : columnsOf(contents.take(contents.read<std::uint64_t>()))) {
        if (group == "revision") continue;
        for (const auto& [name, column] : columnsOf(record))
            fields[std::string(group).append("/").append(name)] = column;
    }
    const Bytes lanes = std::move(fields.extract("crowd/fields").mapped());
    ByteReader<std::uint8_t> list(lanes);
    const std::size_t countBytes = 4 * std::size_t{list.read<std::uint32_t>()};
    const std::map<std::string, Bytes> columns = columnsOf(list.rest());
    ByteReader<std::uint8_t> names(columns.at("name")), words(columns.at("words"));
    for (ByteReader nameCounts(names.take(countBytes)), wordCounts(words.take(countBytes));
         !nameCounts.rest().empty();) {
        const auto name = names.take(nameCounts.read<std::uint32_t>());
        const auto own = words.take(4 * std::size_t{wordCounts.read<std::uint32_t>()});
        fields["lanes/" + std::string(name.begin(), name.end())] = {own.begin(), own.end()};
    }
    return fields;
}

/// A recording's first flush, as another revision of the simulation would have written it.
inline Bytes withRevision(Bytes flush, std::uint32_t revision) {
    constexpr std::string_view kName = "\x08revision";
    std::memcpy(&flush.at(placeOf(flush, kName) + kName.size() + 2 * sizeof(std::uint64_t)), &revision,
                sizeof revision);
    return resealed(std::move(flush));
}

inline Bytes operator+(Bytes first, const Bytes& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// One or two changes, of the kinds that find faults in readers, from `first` on.
inline Bytes mutated(Bytes bytes, Dice& dice, std::size_t first = kContentsAt) {
    constexpr std::uint32_t kWords[] = {
        0, 1, 2, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F800000, 0x7FC00000, 0xBF800000, 0x4E000000};
    for (int changes = 1 + dice.below(2); changes > 0; --changes) {
        const auto anywhere = [&] {
            return &bytes[first + dice.below(static_cast<int>(bytes.size() - first - kChecksumBytes - 4))];
        };
        std::uint8_t* const place = anywhere();
        const int kind = dice.below(8);
        if (kind < 3) {
            *place ^= static_cast<std::uint8_t>(1 << dice.below(8));
        } else if (kind < 5) {
            *place = static_cast<std::uint8_t>(kind == 3 ? dice.below(256) : *place + dice.below(2) * 2 - 1);
        } else if (kind < 7) {
            std::memcpy(place, &kWords[dice.below(std::size(kWords))], 4);
        } else {
            std::memmove(place, anywhere(), 4);
        }
    }
    return resealed(std::move(bytes));
}

}  // namespace throng::testing
