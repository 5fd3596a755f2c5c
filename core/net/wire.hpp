// Numbers as bytes. Writer and Reader have the same calls, so one code(io, thing) serves both ways.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "core/abilities/rules/pool.hpp"
#include "throng/bytes.hpp"
#include "throng/character.hpp"
#include "throng/level.hpp"

namespace throng::detail::net {

using gameplay::Id;
using gameplay::kNoId;
using Bytes = std::span<const std::byte>;

/// Counters stay below this, so that adding to one cannot overflow.
inline constexpr std::uint64_t kMaxCounter = std::uint64_t{1} << 62;

/// How many of each the receiver has defined.
struct Catalog {
    Id types = 0, tags = 0, attributes = 0, effects = 0, abilities = 0;
};

// A Writer puts its bytes in one of three things. An array may throw std::bad_alloc.

/// Finds how much room they would take.
struct ByteCount {
    std::size_t bytes = 0;
};
/// Memory that has room for them, and for two more.
struct ByteCursor {
    std::byte* next;
};

inline void put(Array<std::byte>& out, Bytes bytes) { appendBytes(out, bytes.data(), bytes.size()); }
inline void put(ByteCount& out, Bytes bytes) { out.bytes += bytes.size(); }
inline void put(ByteCursor& out, Bytes bytes) { out.next = std::ranges::copy(bytes, out.next).out; }

inline void put(Array<std::byte>& out, std::byte byte) { out.push_back(byte); }
inline void put(ByteCount& out, std::byte /*byte*/) { ++out.bytes; }
inline void put(ByteCursor& out, std::byte byte) { *out.next++ = byte; }

/// It changes none of its arguments.
template <class Out>
class Writer {
public:
    explicit Writer(Out& out) : out_(out) {}

    /// Seven bits a byte, lowest first.
    template <class T>
    void number(const T& value, std::uint64_t /*most*/ = 0) {
        putNumber(true, static_cast<std::uint64_t>(value));
    }
    /// With the sign in the lowest bit.
    template <class T>
    void signedNumber(const T& value, std::int64_t /*limit*/ = 0) {
        putNumber(true, folded(value));
    }
    template <class T>
    void signedNumberIf(bool isPresent, const T& value, std::int64_t /*limit*/ = 0) {
        putNumber(isPresent, folded(value));
    }
    /// All of its bytes, lowest first.
    template <class T>
    void whole(const T& value) {
        static_assert(std::is_trivially_copyable_v<T>);
        put(out_, std::as_bytes(std::span(&value, 1)));
    }
    void bytes(const Bytes& all, std::size_t /*most*/) {
        number(all.size());
        put(out_, all);
    }
    void require(bool /*condition*/) {}

    Catalog catalog;

private:
    static std::uint64_t folded(std::int64_t value) {
        return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
    }

    void putNumber(bool isPresent, std::uint64_t rest) {
        if constexpr (std::is_same_v<Out, ByteCursor>) {
            // A pose's numbers take no byte, one or two, and no branch could predict which.
            if (rest < 0x4000) {
                const std::uint64_t more = rest >= 0x80 ? 1 : 0;
                const auto both = static_cast<std::uint16_t>((rest & 0x7F) | more << 7 | (rest >> 7) << 8);
                std::memcpy(out_.next, &both, sizeof both);
                out_.next += (1 + more) & (0 - std::uint64_t{isPresent});
                return;
            }
        }
        if (!isPresent) return;
        for (; rest >= 0x80; rest >>= 7) put(out_, static_cast<std::byte>(rest | 0x80));
        put(out_, static_cast<std::byte>(rest));
    }

    Out& out_;
};

/// After the first fault every number reads as zero.
class Reader : public ByteReader<std::byte> {
public:
    Reader(Bytes bytes, const Catalog& known) : ByteReader(bytes), catalog(known) {}

    template <class T>
    void number(T& value,
                std::uint64_t most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), kMaxCounter)) {
        std::uint64_t sum = 0;
        for (int shift = 0;; shift += 7) {
            require(shift < 63);
            const std::uint64_t byte = read<std::uint8_t>();
            sum |= (byte & 0x7F) << shift;
            if (byte < 0x80) break;
        }
        require(sum <= most);
        value = static_cast<T>(ok() ? sum : 0);
    }
    template <class T>
    void signedNumber(T& value, std::int64_t limit) {
        std::uint64_t folded = 0;
        number(folded, 2 * static_cast<std::uint64_t>(limit));
        value =
            static_cast<T>(static_cast<std::int64_t>(folded >> 1) ^ -static_cast<std::int64_t>(folded & 1));
    }
    template <class T>
    void signedNumberIf(bool isPresent, T& value, std::int64_t limit) {
        if (isPresent) signedNumber(value, limit);
    }
    template <class T>
    void whole(T& value) {
        value = read<T>();
    }
    void bytes(Bytes& all, std::size_t most) {
        std::size_t count = 0;
        number(count, most);
        all = take(count);
    }

    [[nodiscard]] bool hasMore() const { return ok() && !rest().empty(); }

    Catalog catalog;
};

template <class Io, class Enum>
void codeChoice(Io& io, Enum& value, Enum last) {
    io.number(value, static_cast<std::uint64_t>(last));
}

/// Refuses NaN too.
template <class Io, class Real>
void codeReal(Io& io, Real& value, std::type_identity_t<Real> limit) {
    io.whole(value);
    io.require(std::abs(value) <= limit);
}

template <class Io, class Real>
void codeVector(Io& io, Vector3<Real>& vector, std::type_identity_t<Real> limit) {
    for (int axis = 0; axis < 3; ++axis) codeReal(io, vector[axis], limit);
}

template <class Io>
void codeId(Io& io, Id& id, Id count) {
    io.number(id);
    io.require(id < count);
}

/// May be kNoId.
template <class Io>
void codeOptionalId(Io& io, Id& id, Id count) {
    Id above = id + 1;
    io.number(above, count);
    id = above - 1;
}

/// As the server knows it.
template <class Io>
void code(Io& io, Character& character) {
    io.number(character.generation);
    if (character) codeId(io, character.index, kMaxCharacters);
}

/// Returns whether the character has another gravity, which the caller then codes.
template <class Io>
bool codeStance(Io& io, bool& isCrouched, bool isTurned) {
    auto both = static_cast<std::uint8_t>((isCrouched ? 1 : 0) | (isTurned ? 2 : 0));
    io.number(both, 3);
    isCrouched = (both & 1) != 0;
    return (both & 2) != 0;
}

/// Whether there is one, which the caller then codes.
template <class Io, class T>
bool codePresence(Io& io, std::optional<T>& value) {
    bool isPresent = value.has_value();
    io.number(isPresent);
    if (isPresent && !value) value.emplace();
    return isPresent;
}

template <class Io>
void code(Io& io, std::optional<Vec3d>& place) {
    if (codePresence(io, place)) codeVector(io, *place, kMaxCoordinate);
}

}  // namespace throng::detail::net
