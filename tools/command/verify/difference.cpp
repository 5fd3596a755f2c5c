#include "tools/command/verify/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace throng::command {
namespace {

/// Each can pass a difference on to those after it within a tick. Any others come last.
constexpr std::string_view kSystemsInOrder[] = {"effects",  "drive", "animation",  "avoidance",
                                                "movement", "mask",  "activation", "events"};

/// One field in both frames, of which one may lack it.
struct ColumnPair {
    const Column* expected;
    const Column* found;

    [[nodiscard]] const Column& either() const { return expected != nullptr ? *expected : *found; }
    [[nodiscard]] bool differsAt(std::size_t id) const { return at(expected, id) != at(found, id); }
    static std::uint32_t at(const Column* column, std::size_t id) {
        return column != nullptr ? column->bits[id] : 0;
    }
};

std::vector<ColumnPair> pairColumns(const Frame& expected, const Frame& found) {
    std::vector<ColumnPair> pairs;
    pairs.reserve(expected.columns.size());
    for (const Column& column : expected.columns)
        pairs.push_back({&column, found.find(column.system, column.field)});
    for (const Column& column : found.columns) {
        if (expected.find(column.system, column.field) == nullptr) pairs.push_back({nullptr, &column});
    }
    return pairs;
}

std::string valueText(StateField::Type type, std::uint32_t bits) {
    if (type == StateField::Type::Float) return fmt::format("{}", std::bit_cast<float>(bits));
    if (type == StateField::Type::Integer) return std::to_string(static_cast<std::int32_t>(bits));
    return fmt::format("hash {:08x}", bits);
}

std::optional<Difference> amongCharacters(const std::vector<ColumnPair>& pairs, std::size_t characters,
                                          std::string_view system) {
    std::optional<Difference> first;
    std::size_t count = 0;
    for (std::size_t id = 0; id < characters; ++id) {
        const auto pair = std::ranges::find_if(
            pairs, [&](const ColumnPair& own) { return own.differsAt(id) && own.either().system == system; });
        if (pair == pairs.end() || count++ > 0) continue;
        const Column& column = pair->either();
        first = Difference{.system = column.system,
                           .character = id,
                           .field = column.field,
                           .expected = valueText(column.type, ColumnPair::at(pair->expected, id)),
                           .found = valueText(column.type, ColumnPair::at(pair->found, id))};
    }
    if (first) first->count = count;
    return first;
}

std::optional<Difference> amongPixels(const Frame& expected, const Frame& found) {
    const auto sizeOf = [](const Frame& frame) {
        return fmt::format("{} x {}", frame.maskWidth, frame.maskHeight);
    };
    if (sizeOf(expected) != sizeOf(found))
        return Difference{
            .system = "mask", .field = "the size", .expected = sizeOf(expected), .found = sizeOf(found)};
    const auto [wanted, got] = std::ranges::mismatch(expected.pixels, found.pixels);
    if (wanted == expected.pixels.end()) return std::nullopt;
    const auto index = static_cast<int>(wanted - expected.pixels.begin());
    Difference difference = {
        .system = "mask",
        .pixel = Difference::Pixel{index % expected.maskWidth, index / expected.maskWidth},
        .field = "value",
        .expected = std::to_string(*wanted),
        .found = std::to_string(*got)};
    for (std::size_t i = index; i < found.pixels.size(); ++i)
        difference.count += expected.pixels[i] != found.pixels[i] ? 1 : 0;
    return difference;
}

}  // namespace

Difference firstDifference(const Frame& expected, const Frame& found, std::string_view suspect) {
    const std::vector<ColumnPair> pairs = pairColumns(expected, found);
    const auto within = [&](std::string_view system) {
        std::optional<Difference> own =
            amongCharacters(pairs, std::min(expected.characters, found.characters), system);
        if (own && *own->character < found.ids.size()) own->character = found.ids[*own->character];
        return own || system != "mask" ? own : amongPixels(expected, found);
    };
    if (const std::optional<Difference> difference = within(suspect)) return *difference;
    for (const std::string_view system : kSystemsInOrder) {
        if (const std::optional<Difference> difference = within(system)) return *difference;
    }
    for (const ColumnPair& pair : pairs) {
        if (std::ranges::count(kSystemsInOrder, pair.either().system) > 0) continue;
        if (const std::optional<Difference> difference = within(pair.either().system)) return *difference;
    }
    return {.system = "world",
            .field = "the hash of the clock, the order of events or the mask's sums",
            .expected = fmt::format("{:016x}", expected.hash),
            .found = fmt::format("{:016x}", found.hash)};
}

}  // namespace throng::command
