// Values as little-endian columns of named fields, in a checksummed envelope. docs/snapshots.md has the
// format.
#pragma once

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "throng/bytes.hpp"
#include "throng/shape.hpp"
#include "throng/spelling.hpp"

namespace throng::detail {

using ByteArray = Array<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline constexpr std::string_view kSnapshotMagic = "THRONGSS", kRecordingMagic = "THRONGRC";

/// Thrown by readers, and caught by reading().
struct Unreadable {
    Status status;
};

template <class... Parts>
[[noreturn]] void damaged(const Parts&... parts) {
    throw Unreadable{fail(ErrorCode::BadFile, "is damaged: ", parts...)};
}

[[noreturn]] inline void unknownField(std::string_view name) {
    throw Unreadable{
        fail(ErrorCode::Unsupported, "is from a newer release: this one has no field ", quote(name))};
}

/// `fault` says what is wrong otherwise.
inline void demand(bool holds, std::string_view fault) {
    if (!holds) damaged(fault);
}

/// For a check that is made of a host's arguments too.
inline void demand(const Status& status) {
    if (status.code() == ErrorCode::OutOfMemory) throw std::bad_alloc();
    if (!status) damaged(status.message());
}

/// As guarded(), for a body that reads a `noun`, such as "snapshot".
template <class Body>
auto reading(std::string_view noun, const Body& body) -> decltype(body()) {
    return guarded([&]() -> decltype(body()) {
        try {
            return body();
        } catch (const Unreadable& fault) {
            return fail(fault.status.code(), "the ", noun, " ", fault.status.message());
        }
    });
}

/// Appends to an array. Its calls may throw std::bad_alloc.
class Encoder {
public:
    explicit Encoder(ByteArray& bytes) : bytes_(bytes) {}

    /// After its length.
    template <class T>
    void value(const T& item) {
        value(shapeOf<T>(), &item);
    }
    void value(const Shape& shape, const void* item);
    void name(std::string_view text);
    void raw(const void* bytes, std::size_t count) { appendBytes(bytes_, bytes, count); }

    /// Leaves room for the length of what follows, for close() to fill in.
    std::size_t open();
    void close(std::size_t opened);

    /// `magic` has 8 letters. The envelope must start the array.
    void openEnvelope(std::string_view magic);
    void closeEnvelope();

    bool metCallback = false;  ///< a function of the host's, which cannot be written

private:
    struct Column;
    void write(const Column& column);
    void writeRecord(const Column& column);
    void writeList(const Column& column);
    std::uint8_t* extend(std::size_t count);

    ByteArray& bytes_;
};

/// Takes from the front of some bytes. Its calls may throw Unreadable and std::bad_alloc.
class Decoder {
public:
    explicit Decoder(ByteView bytes) : bytes_(bytes) {}

    /// `item` must have its default value. Spans in it point into the arena.
    template <class T>
    void value(T& item, Arena& arena) {
        value(shapeOf<T>(), &item, arena);
    }
    void value(const Shape& shape, void* item, Arena& arena);
    std::string_view name();
    /// What lies between an Encoder's open() and close().
    ByteView section();
    /// Its contents, once its checksum and version have passed.
    ByteView envelope(std::string_view magic);

    [[nodiscard]] ByteView rest() const { return bytes_.rest(); }
    [[nodiscard]] bool done() const { return rest().empty(); }

    bool allowsNan = false;

private:
    struct Column;
    ByteView take(std::size_t count);
    void read(const Column& column, Arena& arena);
    void readRecord(const Column& column, Arena& arena);
    void readList(const Column& column, Arena& arena);

    ByteReader<std::uint8_t> bytes_;
};

/// Bit for bit, but for padding.
bool areAlike(const Shape& shape, const void* first, const void* second);

/// Whether they start with an envelope of any version that has its full length and the right checksum.
bool startsWithEnvelope(ByteView bytes, std::string_view magic);

std::uint64_t checksumOf(ByteView bytes, std::uint64_t seed = 0);

}  // namespace throng::detail
