#pragma once

#include <span>

#include "core/base/memory.hpp"
#include "throng/character.hpp"

namespace throng::detail {

struct CrowdState;

/// What a world tells each of its systems. A system also lists its state, in
/// `static void visitState(const Archive<Own>& archive, const Archive<CrowdState>& crowd)`.
class System {
public:
    virtual ~System() = default;

    /// After this, neither adding `more` characters nor stepping them allocates. May throw std::bad_alloc.
    virtual void reserveCharacters(const CrowdState& /*crowd*/, std::size_t /*more*/) {}
    /// Once they are in place.
    virtual void addCharacters(CrowdState& /*crowd*/, std::span<const Character> /*characters*/) {}
    /// While it still has its lane.
    virtual void removeCharacter(CrowdState& /*crowd*/, std::uint32_t /*id*/) {}
    /// The whole world moves, and its origin with it.
    virtual void shift(Vec3d /*offset*/) {}
};

}  // namespace throng::detail
