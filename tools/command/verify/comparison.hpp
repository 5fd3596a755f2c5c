// Runs a scene one way, and holds it against another way or a recording, tick by tick.
#pragma once

#include <functional>

#include "tools/command/verify/difference.hpp"
#include "tools/command/verify/recording.hpp"

namespace throng::command {

/// A way to run a scene.
struct Variant {
    Isa isa = Isa::Scalar;
    int threads = 1;
    bool onDevice = false;
    std::function<Status(io::Simulation&)> afterTick;  ///< may plant a difference
    Executor* executor = nullptr;                      ///< in place of the threads

    /// Such as "avx2, 2 threads".
    [[nodiscard]] std::string label() const;
};

/// What others are compared with. It keeps a hash a tick, and goes back for the frame that is needed.
struct Reference {
    std::vector<std::uint64_t> hashes;  ///< from tick 0
    std::optional<Variant> variant;
    std::optional<Recording> recording;  ///< if there is no variant
};

/// After Ctrl-C it has fewer ticks. `writer` may be null.
Result<Reference> runReference(const io::Scene& scene, const Variant& variant, std::uint64_t ticks,
                               RecordingWriter* writer);

struct Comparison {
    std::optional<Difference> difference;
    bool isComplete = false;      ///< it ran to the end or to a difference
    std::uint64_t stateHash = 0;  ///< where it stopped
};

Result<Comparison> compare(const io::Scene& scene, const Variant& variant, const Reference& reference);

}  // namespace throng::command
