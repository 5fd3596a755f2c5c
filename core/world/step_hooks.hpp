#pragma once

#include "throng/world.hpp"

namespace throng::detail {

/// A server's or a client's part in a step. No call may throw.
class StepHooks {
public:
    /// Keeps those whom a client controls at the full level of detail.
    virtual void pinOwned() = 0;
    /// Everyone's input for the step is final, and nobody has moved.
    virtual void beforeMotion(float seconds) = 0;
    virtual void afterMove(float seconds) = 0;
    /// Everyone is where the step leaves them.
    virtual void afterContacts(float seconds) = 0;

protected:
    ~StepHooks() = default;
};

}  // namespace throng::detail
