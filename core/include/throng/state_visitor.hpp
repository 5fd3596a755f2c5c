// What World::stateHash() covers, field by field, for finding where two worlds part.
#pragma once

#include <cstdint>
#include <string_view>

#include "throng/character.hpp"

namespace throng {

enum class Phase : std::uint8_t;

/// The set of fields may change between releases. The texts are valid until the world next changes.
struct StateField {
    enum class Type : std::uint8_t {
        Float,
        Integer,
        Digest,  ///< a hash of something longer
    };

    Phase phase;            ///< the one that usually decides it
    std::string_view name;  ///< such as "velocity", or an attribute's
    std::string_view part;  ///< such as "x" or "base"; may be empty
    Type type;
};

class StateVisitor {
public:
    virtual ~StateVisitor() = default;

    /// A field that a character does not use may be left out, and counts as zero. One may come several times,
    /// and its bits then add up.
    virtual void visit(std::uint32_t characterIndex, const StateField& field, std::uint32_t bits) = 0;
};

}  // namespace throng
