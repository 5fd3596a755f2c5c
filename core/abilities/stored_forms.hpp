// Abilities as files hold them: named fields in id order, with no caches and nothing of storage order.
#pragma once

#include "core/abilities/state.hpp"

namespace throng::detail::gameplay {

struct StoredSpec {
    std::uint32_t effect = 0;
    float level = 1;
    Character source;
    Rows<CallerValue> callers;
    Rows<std::uint32_t> sourceTags, targetTags;
    Rows<float> captured, magnitudes;
};

/// Times here and below are in 1 / 7,056,000 s.
struct StoredEffect {
    std::uint32_t serial = 0;
    StoredSpec spec;
    std::uint16_t stacks = 1;
    bool isInhibited = false;
    std::int64_t expiry = 0, nextExecution = 0;
};

struct StoredAttribute {
    bool isPresent = true;
    float base = 0, current = 0;
};

struct StoredActivation {
    std::uint32_t ability = 0, serial = 0;
    std::uint8_t phase = 0, step = 0;
    bool isCancellable = true;
    std::uint32_t round = 0;
    float level = 1;
    Clip clip;
    std::int64_t clock = 0;
    std::uint64_t lastingCues = 0;
    Character instigator, target;
    float magnitude = 0;
    std::optional<Vec3d> place;
};

struct StoredHolder {
    std::uint32_t lastSerial = 0, draws = 0, blockedInputs = 0;
    bool isRemobilized = false;
    Rows<StoredAttribute> attributes;
    Rows<HeldTag> tags;
    Rows<StoredEffect> effects;
    Rows<ActiveEffect> followers;
    Rows<OwnGrant> grants;
    Rows<StoredActivation> activations;
    bool isLeaving = false;
};

struct StoredSearcher {
    Character owner;
    std::uint32_t slot = 0, serial = 0;
    bool searchesAll = false;
};

/// Fills a new state that has its rules, clock and handles. It throws Unreadable for anything that would not
/// be safe to step.
void loadAbilities(Rows<StoredHolder> holders, Rows<StoredSpec> specs, State& made);

}  // namespace throng::detail::gameplay
