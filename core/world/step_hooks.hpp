#pragma once

#include "simd/drawing/gait_data.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// A server's or a client's part in a step. No call may throw.
class StepHooks {
public:
    /// Keeps those who are moved from the other side at the full level of detail.
    virtual void pinNetworked() = 0;
    /// Everyone's input for the step is final, and nobody has moved.
    virtual void beforeMotion(float seconds) = 0;
    virtual void afterMove(float seconds) = 0;
    /// Everyone is where the step leaves them.
    virtual void afterContacts(float seconds) = 0;
    /// For gaits: a lane for each of those awake, or null if there are no replicas.
    virtual const simd::ReplicaBlock* describeReplicas() { return nullptr; }

protected:
    ~StepHooks() = default;
};

}  // namespace throng::detail
