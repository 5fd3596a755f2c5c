#pragma once

#include "core/abilities/spec.hpp"

namespace throng::detail::gameplay {

struct AbilityRecord;

/// What a server or a client has to say in its world's gameplay. None of it may throw.
class NetworkRole {
public:
    /// Whether the calls below may do anything for this character. If not, tasks may make them.
    [[nodiscard]] virtual bool concerns(Id id) const = 0;
    /// Whether a server has the say over this character. Its effects are then only shown, and do nothing.
    [[nodiscard]] virtual bool isReplica(Id id) const = 0;
    /// Whether effects on this replica are predicted just now.
    [[nodiscard]] virtual bool isPredicting(Id id) const = 0;
    /// In place of applying an effect that has passed its checks.
    virtual Application predict(Id target, const Spec& spec) = 0;

    /// Whether the ability may start on this side.
    [[nodiscard]] virtual bool admits(Id id, Id ability) const = 0;
    virtual void noteStart(Id id, const AbilityRecord& active) = 0;
    virtual void noteEnd(Id id, const AbilityRecord& active, Ending ending) = 0;
    /// Consumes a replicated event of this tag that came before its listener, into the activation's payload.
    virtual bool takeEarlyEvent(Id id, AbilityRecord& active, Id tag) = 0;

protected:
    ~NetworkRole() = default;
};

}  // namespace throng::detail::gameplay
