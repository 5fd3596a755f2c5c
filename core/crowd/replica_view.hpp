#pragma once

#include <cstdint>
#include <optional>

namespace throng::simd {
struct LagBlock;
}

namespace throng::detail {

/// What a client tells its world's systems about the server's characters. Tasks may ask.
class ReplicaView {
public:
    /// None for a character of the client's own making.
    [[nodiscard]] virtual std::optional<std::uint32_t> serverIndexOf(std::uint32_t id) const = 0;
    /// Fills the lanes, by slot, of those whom it smooths, as they were `rewind` of a step ago.
    virtual void writeLags(float rewind, simd::LagBlock* awake, simd::LagBlock* asleep) const = 0;

protected:
    ~ReplicaView() = default;
};

}  // namespace throng::detail
