#include "core/codec/codec.hpp"

#include <cmath>
#include <cstring>

#include "throng/hash.hpp"
#include "throng/notes.hpp"
#include "throng/recording.hpp"

namespace throng::detail {
namespace {

using Kind = Shape::Kind;
using Length = std::uint64_t;
using Count = std::uint32_t;

constexpr std::size_t kMagicBytes = 8;
constexpr std::size_t kEnvelopeHead = kMagicBytes + sizeof(std::uint32_t) + sizeof(Length);
constexpr int kDeepestList = 200;

template <class T>
T loadFrom(const void* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

std::string_view nextName(std::string_view& names) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    return name;
}

bool hasFunction(const std::byte* value) { return loadFrom<void (*)()>(value) != nullptr; }

}  // namespace

bool areAlike(const Shape& shape, const void* first, const void* second) {
    const auto *a = static_cast<const std::byte*>(first), *b = static_cast<const std::byte*>(second);
    switch (shape.kind) {
        case Kind::Blank:
        case Kind::Skipped:
            return true;
        case Kind::Record:
            return std::ranges::all_of(shape.fields, [&](const Shape::Field& field) {
                return areAlike(field.shape(), a + field.offset, b + field.offset);
            });
        case Kind::List: {
            const StridedRange left = shape.view(a), right = shape.view(b);
            bool alike = left.count == right.count;
            for (std::size_t i = 0; alike && i < left.count; ++i)
                alike =
                    areAlike(shape.element(), left.first + i * left.stride, right.first + i * right.stride);
            return alike;
        }
        default:
            return std::memcmp(a, b, shape.size) == 0;
    }
}

/// The same part of many values, in their order.
struct Values {
    const Shape& shape;
    std::span<const StridedRange> ranges;
    std::size_t count;
    std::size_t offset = 0;

    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const StridedRange& range : ranges) {
            for (std::size_t i = 0; i < range.count; ++i) visit(range.first + i * range.stride + offset);
        }
    }
    [[nodiscard]] Values part(const Shape::Field& field) const {
        return {field.shape(), ranges, count, offset + field.offset};
    }
};

struct Encoder::Column : Values {
    const std::byte* defaults;
};

struct Decoder::Column : Values {
    int depth;
};

std::uint64_t checksumOf(ByteView bytes, std::uint64_t seed) {
    return hashBytes(bytes.data(), bytes.size(), seed);
}

bool startsWithEnvelope(ByteView bytes, std::string_view magic) {
    try {
        Decoder(bytes).envelope(magic);
        return true;
    } catch (const Unreadable& fault) {
        return fault.status.code() == ErrorCode::Unsupported &&
               bytes[0] == static_cast<std::uint8_t>(magic[0]);  // only its version is new
    }
}

std::uint8_t* Encoder::extend(std::size_t count) {
    reserveFor(bytes_, bytes_.size() + count);
    bytes_.resize(bytes_.size() + count);
    return bytes_.data() + bytes_.size() - count;
}

void Encoder::name(std::string_view text) {
    *extend(1) = static_cast<std::uint8_t>(text.size());
    raw(text.data(), text.size());
}

std::size_t Encoder::open() {
    extend(sizeof(Length));
    return bytes_.size();
}

void Encoder::close(std::size_t opened) {
    const Length length = bytes_.size() - opened;
    std::memcpy(&bytes_[opened - sizeof length], &length, sizeof length);
}

void Encoder::openEnvelope(std::string_view magic) {
    raw(magic.data(), kMagicBytes);
    appendValue(bytes_, kSnapshotVersion);
    open();
}

void Encoder::closeEnvelope() {
    close(kEnvelopeHead);
    appendValue(bytes_, checksumOf(bytes_));
}

void Encoder::value(const Shape& shape, const void* item) {
    const StridedRange one = stridedRangeOf(static_cast<const std::byte*>(item), 1);
    const std::size_t opened = open();
    write({{shape, {&one, 1}, 1}, static_cast<const std::byte*>(shape.defaults)});
    close(opened);
}

void Encoder::write(const Column& column) {
    const std::size_t size = column.shape.size;
    switch (column.shape.kind) {
        case Kind::Record:
            return writeRecord(column);
        case Kind::List:
            return writeList(column);
        case Kind::Skipped:
            return;
        case Kind::Blank:
            std::fill_n(extend(column.count), column.count, std::uint8_t{0});
            return;
        case Kind::Callback:
            return column.forEach([&](const std::byte* value) {
                *extend(1) = hasFunction(value) ? 1 : 0;
                metCallback |= hasFunction(value);
            });
        default:
            std::uint8_t* out = extend(column.count * size);
            column.forEach(
                [&](const std::byte* value) { std::memcpy(std::exchange(out, out + size), value, size); });
    }
}

void Encoder::writeRecord(const Column& column) {
    std::string_view names = column.shape.names;
    // Several records always have their first field, so a reader can bound a count by the bytes that follow.
    bool isNeeded = column.count > 1;
    for (const Shape::Field& field : column.shape.fields) {
        const std::string_view own = nextName(names);
        const Column part = {column.part(field), column.defaults + field.offset};
        part.forEach([&](const std::byte* value) {
            isNeeded = isNeeded || !areAlike(part.shape, value, part.defaults);
        });
        if (!std::exchange(isNeeded, false)) continue;
        name(own);
        const std::size_t opened = open();
        write(part);
        close(opened);
    }
}

void Encoder::writeList(const Column& column) {
    Array<StridedRange> ranges(bytes_.get_allocator().host());
    std::size_t total = 0;
    column.forEach([&](const std::byte* list) {
        const StridedRange range = column.shape.view(list);
        if (range.count > column.shape.most) throw std::bad_alloc();
        const auto count = static_cast<Count>(range.count);
        appendValue(bytes_, count);
        total += count;
        if (count > 0) ranges.push_back(range);
    });
    const Shape& element = column.shape.element();
    if (total > 0) write({{element, ranges, total}, static_cast<const std::byte*>(element.defaults)});
}

ByteView Decoder::take(std::size_t count) {
    const ByteView taken = bytes_.take(count);
    demand(bytes_.ok(), "a field runs past its end");
    return taken;
}

std::string_view Decoder::name() {
    const ByteView text = take(take(1)[0]);
    demand(std::ranges::all_of(text, [](std::uint8_t letter) { return letter > ' ' && letter <= '~'; }),
           "a name is not text");
    return {reinterpret_cast<const char*>(text.data()), text.size()};
}

ByteView Decoder::section() { return take(loadFrom<Length>(take(sizeof(Length)).data())); }

ByteView Decoder::envelope(std::string_view magic) {
    const auto refuse = [](ErrorCode code, const auto&... parts) { throw Unreadable{fail(code, parts...)}; };
    const std::string_view start(reinterpret_cast<const char*>(rest().data()),
                                 std::min(rest().size(), kMagicBytes));
    if (start.starts_with("\x28\xb5\x2f\xfd"))
        refuse(ErrorCode::Unsupported, "is compressed; read it with throng::io, or unpack it with zstd -d");
    if (!magic.starts_with(start)) refuse(ErrorCode::BadFile, "is not one: it must start with ", magic);
    const std::size_t frame = kEnvelopeHead + sizeof(std::uint64_t);
    const Length length =
        rest().size() < frame ? 0 : loadFrom<Length>(&rest()[kEnvelopeHead - sizeof(Length)]);
    demand(rest().size() >= frame && length <= rest().size() - frame, "it is cut short");
    const ByteView checked = take(kEnvelopeHead + length);
    demand(loadFrom<std::uint64_t>(take(sizeof(std::uint64_t)).data()) == checksumOf(checked),
           "its checksum does not match");
    const auto version = loadFrom<std::uint32_t>(&checked[kMagicBytes]);
    demand(version > 0, "its version is 0");
    if (version > kSnapshotVersion)
        refuse(ErrorCode::Unsupported, "is from a newer release: its format is version ", version,
               ", and this one reads up to ", kSnapshotVersion);
    return checked.subspan(kEnvelopeHead);
}

void Decoder::value(const Shape& shape, void* item, Arena& arena) {
    const StridedRange one = stridedRangeOf(static_cast<const std::byte*>(item), 1);
    Decoder inner(section());
    inner.allowsNan = allowsNan;
    inner.read({{shape, {&one, 1}, 1}, 0}, arena);
}

/// A column takes all the bytes that are left.
void Decoder::read(const Column& column, Arena& arena) {
    const Kind kind = column.shape.kind;
    if (kind == Kind::Record) return readRecord(column, arena);
    if (kind == Kind::List) return readList(column, arena);
    const std::size_t size = kind == Kind::Skipped ? 0 : kind >= Kind::Flag ? 1 : column.shape.size;
    demand(rest().size() == column.count * size, "a field has the wrong length");
    if (kind == Kind::Skipped || kind == Kind::Blank) return;
    column.forEach([&](std::byte* value) {
        const std::uint8_t* const given = take(size).data();
        if (kind == Kind::Callback) return demand(*given == 0, "it needs a function of the host's");
        if (kind == Kind::Flag) demand(*given <= 1, "a flag is neither 0 nor 1");
        if (kind == Kind::Real && !allowsNan)
            demand(!std::isnan(size == sizeof(float) ? loadFrom<float>(given) : loadFrom<double>(given)),
                   "it holds a NaN");
        std::memcpy(value, given, size);
    });
}

void Decoder::readRecord(const Column& column, Arena& arena) {
    std::uint64_t found = 0;  // a bit for each of the first 64 fields
    while (!done()) {
        const std::string_view wanted = name();
        std::string_view names = column.shape.names;
        std::size_t index = 0;
        while (index < column.shape.fields.size() && nextName(names) != wanted) ++index;
        if (index == column.shape.fields.size()) unknownField(wanted);
        const std::uint64_t bit = index < 64 ? std::uint64_t{1} << index : 0;
        demand((std::exchange(found, found | bit) & bit) == 0, "a field is there twice");
        Decoder inner(section());
        inner.allowsNan = allowsNan;
        inner.read({column.part(column.shape.fields[index]), column.depth}, arena);
    }
}

void Decoder::readList(const Column& column, Arena& arena) {
    demand(column.depth < kDeepestList, "its lists are nested too deeply");
    const ByteView counts = take(column.count * sizeof(Count));
    const auto countOf = [&](std::size_t i) { return loadFrom<Count>(&counts[i * sizeof(Count)]); };
    std::size_t total = 0;
    for (std::size_t i = 0; i < column.count; ++i) {
        total += countOf(i);
        demand(countOf(i) <= column.shape.most && total <= std::max(column.count, rest().size()),
               "a list is longer than its contents");
    }
    Array<StridedRange> ranges(arena.allocator());
    std::size_t next = 0;
    column.forEach([&](std::byte* list) {
        const Count count = countOf(next++);
        const StridedRange range = column.shape.refill(list, count, arena);
        if (count > 0) ranges.push_back(range);
    });
    if (total == 0) return demand(done(), "an empty list has contents");
    read({{column.shape.element(), ranges, total}, column.depth + 1}, arena);
}

Result<ByteArray> encodeNotes(const Shape& shape, const void* value) {
    return guarded([&]() -> Result<ByteArray> {
        ByteArray notes(allocatorOrHeap(nullptr));
        Encoder(notes).value(shape, value);
        return notes;
    });
}

Status decodeNotes(ByteView notes, const Shape& shape, void* value) {
    return reading("snapshot", [&]() -> Status {
        Arena arena(allocatorOrHeap(nullptr));
        Decoder decoder(notes);
        decoder.value(shape, value, arena);
        demand(decoder.done(), "there is more after its notes");
        return {};
    });
}

}  // namespace throng::detail

bool throng::isRecording(std::span<const std::uint8_t> bytes) {
    return detail::startsWithEnvelope(bytes, detail::kRecordingMagic);
}
