// A file's world: a record of fields and of groups of fields, which are written and read by name in any
// order. The group "" is the record itself.
#pragma once

#include "core/codec/codec.hpp"

namespace throng::detail {

/// Its calls may throw std::bad_alloc.
class FieldWriter {
public:
    explicit FieldWriter(Allocator& allocator) : groups_(allocator) {}

    void write(std::string_view group, std::string_view name, const Shape& shape, const void* value);
    /// As one section.
    void appendTo(ByteArray& bytes) const;

private:
    struct Group {
        std::string_view name;
        ByteArray fields;
    };

    Array<Group> groups_;
};

/// Its calls may throw Unreadable and std::bad_alloc.
class FieldReader {
public:
    /// Spans in the values point into the arena.
    FieldReader(ByteView record, Arena& arena);

    /// Returns whether it is there. `value` must have its default.
    bool read(std::string_view group, std::string_view name, const Shape& shape, void* value);
    /// Refuses any field that has not been read.
    void finish() const;

private:
    struct Entry {
        std::string_view group, name;
        Decoder section;
        bool isRead = false;
    };

    void list(std::string_view group, ByteView record);
    /// Null if there is none.
    Entry* find(std::string_view group, std::string_view name);

    Arena& arena_;
    Array<Entry> entries_;
};

}  // namespace throng::detail
