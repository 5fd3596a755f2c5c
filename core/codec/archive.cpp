#include "core/codec/archive.hpp"

#include "throng/hash.hpp"
#include "throng/random.hpp"

namespace throng::detail {

THRONG_SHAPE(StoredHandles, generations, free);

namespace {

/// Leaves out the members that have their defaults, so a new member changes no hash until it is used.
std::uint64_t hashOf(const Shape& shape, const void* value, const void* defaults, std::uint64_t hash) {
    const auto* const bytes = static_cast<const std::byte*>(value);
    if (shape.kind == Shape::Kind::Record) {
        for (std::size_t i = 0; i < shape.fields.size(); ++i) {
            const Shape& part = shape.fields[i].shape();
            const std::byte* const own = bytes + shape.fields[i].offset;
            const std::byte* const usual = static_cast<const std::byte*>(defaults) + shape.fields[i].offset;
            if (!areAlike(part, own, usual)) hash = hashOf(part, own, usual, randomBits(hash, i + 1));
        }
        return randomBits(hash, 0);
    }
    if (shape.kind == Shape::Kind::List) {
        const StridedRange list = shape.view(value);
        const Shape& element = shape.element();
        for (std::size_t i = 0; i < list.count; ++i)
            hash = hashOf(element, list.first + i * list.stride, element.defaults, hash);
        return randomBits(hash, list.count);
    }
    std::uint64_t word = 0;
    if (shape.kind <= Shape::Kind::Flag) std::memcpy(&word, value, shape.size);
    return randomBits(hash, word);
}

}  // namespace

void ArchivePass::hashField(std::string_view name, const Shape& shape, const void* value, const void* unset) {
    if (visitor == nullptr && !areAlike(shape, value, unset))
        hash = hashOf(shape, value, shape.defaults, hashBytes(name.data(), name.size(), hash));
}

void ArchivePass::hashCharacter(std::uint32_t id, Phase phase, std::string_view name, const Shape& shape,
                                const void* value) {
    if (areAlike(shape, value, shape.defaults)) return;
    const std::uint64_t digest =
        hashOf(shape, value, shape.defaults, hashBytes(name.data(), name.size(), id));
    if (visitor != nullptr) FieldSplitter{*visitor, id}(phase, name, digest);
    hash = randomBits(hash, digest);
}

void loadHandles(const StoredHandles& stored, std::size_t most, Array<std::uint32_t>& generations,
                 Array<std::uint32_t>& free) {
    demand(stored.generations.size() <= most, "it has too many handles");
    // Each free index is marked as live, once, until all are.
    generations.assign(stored.generations.begin(), stored.generations.end());
    for (const std::uint32_t index : stored.free)
        demand(index < generations.size() && generations[index]++ % 2 == 0, "a free handle is in use");
    for (const std::uint32_t generation : generations) demand(generation % 2 == 1, "a handle is lost");
    std::ranges::copy(stored.generations, generations.begin());
    free.assign(stored.free.begin(), stored.free.end());
}

}  // namespace throng::detail
