// Recording all that a host does to a world, and playing it again without the host.
#pragma once

#include "throng/snapshot.hpp"

namespace throng {

namespace detail {
struct ReplayerState;
}

/// Notes the world's level, definitions and state, and from now on every call that changes it, its level,
/// Animator, abilities or mask. A world that has been given a function of the host's (a custom mode, a
/// modifier or a calculation) cannot be recorded, and is refused here or by the next flush.
Status startRecording(World& world);
/// Hands over what has been noted since the last flush. The bytes of all flushes so far, one after another,
/// are a whole recording. If the sink fails, they are kept for the next.
Status flushRecording(World& world, ByteSink& sink);
/// Drops whatever has not been flushed.
void stopRecording(World& world);

/// Whether the bytes start with a whole flush of a recording, from any release.
bool isRecording(std::span<const std::uint8_t> bytes);

struct RecordingInfo {
    std::uint64_t ticks = 0;
    double seconds = 0;          ///< the sum of their lengths
    std::size_t indexLimit = 0;  ///< above the index of every character that it ever has
    /// The kSimulationRevision that made it. Under another, its calls are made but its hashes do not apply.
    std::uint32_t revision = 1;
    std::size_t cutBytes = 0;  ///< of a last flush that is torn, as after a crash, and so is left out
};

/// Makes a recording's calls again.
class Replayer {
public:
    /// Checks every checksum. Only the last of several flushes may be damaged. The bytes must outlive it.
    static Result<Replayer> open(std::span<const std::uint8_t> bytes, const Runtime& runtime = {},
                                 MaskBackend backend = MaskBackend::Cpu);

    [[nodiscard]] const RecordingInfo& info() const;

    /// A world as the host had it just before its first step. Calling it again starts afresh.
    Result<World> start();
    /// Makes the calls up to the next step, and that step; after the last, the rest too. It fails where the
    /// world's hash is not what it was at one of the host's flushes, unless the revisions differ.
    Status tick(World& world);
    /// Those in the world now, by index. Valid until the next start or tick.
    [[nodiscard]] std::span<const Character> characters() const;
    /// The length of the last tick's step.
    [[nodiscard]] float stepSeconds() const;

private:
    explicit Replayer(detail::Owned<detail::ReplayerState> state) : state_(std::move(state)) {}

    detail::Owned<detail::ReplayerState> state_;
};

}  // namespace throng
