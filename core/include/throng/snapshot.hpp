// Saving a world and going back to it: in memory for rollback, or as bytes for a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/world.hpp"

namespace throng {

namespace detail {
struct SnapshotState;
}

/// Of the bytes of snapshots and recordings. Every earlier one stays readable.
inline constexpr std::uint32_t kSnapshotVersion = 1;

/// Where encoded bytes go. They are valid only during the call.
class ByteSink {
public:
    virtual ~ByteSink() = default;
    virtual Status write(std::span<const std::uint8_t> bytes) = 0;
};

/// All of a world's state, as raw copies in storage that the next save uses again. Definitions are not state:
/// the world that is restored must have the same settings, types, modes, clips, sources, rules and mask.
class Snapshot {
public:
    /// Only the runtime's allocator is used; copying runs on the world's executor.
    static Result<Snapshot> create(const Runtime& runtime = {});

    /// Between steps. `notes` are the host's own bytes. A refusal keeps what was saved before.
    Status save(const World& world, std::span<const std::uint8_t> notes = {});
    /// Handles mean again what they meant then. The world that was saved gets back its pieces, whatever has
    /// been added or removed since; any other is checked as by decodeSnapshot().
    Status restore(World& world, std::span<const Piece> streamed = {}) const;

    /// Valid until the next save.
    [[nodiscard]] std::span<const std::uint8_t> notes() const;
    /// How many the last save copied; 0 before the first.
    [[nodiscard]] std::size_t bytes() const;

private:
    explicit Snapshot(detail::Owned<detail::SnapshotState> state) : state_(std::move(state)) {}

    detail::Owned<detail::SnapshotState> state_;
};

/// Writes the same state once to the sink, in a checksummed form that any machine and later release can read.
Status encodeSnapshot(const World& world, ByteSink& sink, std::span<const std::uint8_t> notes = {});

/// Restores the world from such bytes. They name pieces without holding them, so every piece must be in both
/// the snapshot's level and the world's, wherever it is placed, or else among `streamed`.
///
/// A refusal changes nothing. Its code is BadFile for damage, Unsupported for a newer format, OtherLevel or
/// OtherDefinitions.
Status decodeSnapshot(World& world, std::span<const std::uint8_t> bytes,
                      std::span<const Piece> streamed = {});

/// The host's own part of such bytes.
Result<std::span<const std::uint8_t>> notesOfSnapshot(std::span<const std::uint8_t> bytes);

}  // namespace throng
