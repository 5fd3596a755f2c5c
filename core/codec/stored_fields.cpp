#include "core/codec/stored_fields.hpp"

namespace throng::detail {

void FieldWriter::write(std::string_view group, std::string_view name, const Shape& shape,
                        const void* value) {
    auto own = std::ranges::find(groups_, group, &Group::name);
    if (own == groups_.end()) own = groups_.insert(own, {group, ByteArray(groups_.get_allocator().host())});
    Encoder encoder(own->fields);
    encoder.name(name);
    encoder.value(shape, value);
}

void FieldWriter::appendTo(ByteArray& bytes) const {
    constexpr std::size_t kFraming = 64;  // more than a name, its lengths and a checksum take
    std::size_t size = bytes.size() + kFraming;
    for (const Group& group : groups_) size += group.fields.size() + kFraming;
    bytes.reserve(size);

    Encoder encoder(bytes);
    const std::size_t opened = encoder.open();
    for (const auto& [name, fields] : groups_) {
        if (!name.empty()) {
            encoder.name(name);
            appendValue(bytes, std::uint64_t{fields.size()});
        }
        encoder.raw(fields.data(), fields.size());
    }
    encoder.close(opened);
}

FieldReader::FieldReader(ByteView record, Arena& arena) : arena_(arena), entries_(arena.allocator()) {
    list("", record);
}

void FieldReader::list(std::string_view group, ByteView record) {
    constexpr std::size_t kMostFields = 1024;
    for (Decoder fields(record); !fields.done(); fields.section()) {
        const std::string_view name = fields.name();
        demand(find(group, name) == nullptr, "a field is there twice");
        demand(entries_.size() < kMostFields, "it has too many fields");
        entries_.push_back({group, name, fields});
    }
}

FieldReader::Entry* FieldReader::find(std::string_view group, std::string_view name) {
    const auto entry = std::ranges::find_if(
        entries_, [&](const Entry& own) { return own.name == name && own.group == group; });
    return entry != entries_.end() ? &*entry : nullptr;
}

bool FieldReader::read(std::string_view group, std::string_view name, const Shape& shape, void* value) {
    if (Entry* const whole = group.empty() ? nullptr : find("", group);
        whole != nullptr && !std::exchange(whole->isRead, true))
        list(group, whole->section.section());
    Entry* const entry = find(group, name);
    if (entry == nullptr) return false;
    entry->isRead = true;
    Decoder(entry->section).value(shape, value, arena_);
    return true;
}

void FieldReader::finish() const {
    for (const Entry& entry : entries_) {
        if (!entry.isRead) unknownField(entry.name);
    }
}

}  // namespace throng::detail
