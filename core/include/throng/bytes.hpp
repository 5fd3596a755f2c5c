// Plain values to and from bytes, little-endian. Every binary format of Throng is built on these.
#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace throng {

static_assert(std::endian::native == std::endian::little);

/// `bytes` is a std::string, or a vector of any kind of byte.
template <class Bytes>
void appendBytes(Bytes& bytes, const void* first, std::size_t count) {
    bytes.resize(bytes.size() + count);
    if (count > 0) std::memcpy(&bytes[bytes.size() - count], first, count);
}

template <class Bytes, class T>
void appendValue(Bytes& bytes, const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    appendBytes(bytes, &value, sizeof value);
}

/// Takes from the front of some bytes. From the first fault on, it gives zeros and empty spans.
template <class Byte>
class ByteReader {
public:
    explicit ByteReader(std::span<const Byte> bytes) : rest_(bytes) {}

    std::span<const Byte> take(std::size_t count) {
        require(count <= rest_.size());
        return ok_ ? std::exchange(rest_, rest_.subspan(count)).first(count) : std::span<const Byte>();
    }
    template <class T>
    T read() {
        static_assert(std::is_trivially_copyable_v<T>);
        T value = {};
        if (const auto bytes = take(sizeof value); ok_)
            std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
        return value;
    }
    /// For the caller's own checks.
    void require(bool condition) { ok_ &= condition; }

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] std::span<const Byte> rest() const { return rest_; }

private:
    std::span<const Byte> rest_;
    bool ok_ = true;
};

}  // namespace throng
