#include "core/codec/lane_fields.hpp"

#include "throng/version.hpp"

namespace throng::detail {

THRONG_SHAPE(StoredWords, name, words);

void LaneLayout::add(const LaneField& field, std::span<const std::byte> member) {
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
        const std::size_t offset = reinterpret_cast<std::uintptr_t>(member.data()) -
                                   reinterpret_cast<std::uintptr_t>(blocks_[block].data());
        if (offset < blocks_[block].size())
            fields_.push_back({field.storedName, field.limit, block, offset, member.size() / kColumnBytes});
    }
}

Rows<StoredWords> LaneLayout::gather(Rows<LanePlace> places) const {
    const std::size_t count = places.size();
    const auto words = arena_.map(
        fields_, [&](const Placed& field) { return arena_.make<std::uint32_t>(field.columns * count); });
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t k = 0; k < fields_.size(); ++k) {
            const Placed& field = fields_[k];
            const std::byte* const first = places[i][field.block];
            for (std::size_t column = 0; first != nullptr && column < field.columns; ++column)
                std::memcpy(&words[k][column * count + i], first + field.offset + column * kColumnBytes,
                            kWord);
        }
    }
    const std::span<StoredWords> stored = arena_.make<StoredWords>(fields_.size());
    std::size_t kept = 0;
    for (std::size_t k = 0; k < fields_.size(); ++k) {
        if (std::ranges::any_of(words[k], std::identity())) stored[kept++] = {fields_[k].name, words[k]};
    }
    return stored.first(kept);
}

void LaneLayout::scatter(Rows<StoredWords> stored, std::uint32_t revision, Rows<LanePlace> places) const {
    const std::size_t count = places.size();
    for (const auto& [name, words] : stored) {
        const auto field = std::ranges::find(fields_, name, &Placed::name);
        if (field == fields_.end()) {
            if (revision < kSimulationRevision) continue;
            unknownField(name);
        }
        if (words.size() != field->columns * count || count == 0 || places[0][field->block] == nullptr)
            damaged("the field ", name, " does not fit its characters");
        for (std::size_t i = 0; i < count; ++i) {
            for (std::size_t column = 0; column < field->columns; ++column) {
                const std::uint32_t word = words[column * count + i];
                if (field->limit != 0 && !(std::abs(std::bit_cast<float>(word)) <= field->limit))
                    demand(checkRange(name, std::bit_cast<float>(word), -field->limit, field->limit));
                std::memcpy(places[i][field->block] + field->offset + column * kColumnBytes, &word, kWord);
            }
        }
    }
}

}  // namespace throng::detail
