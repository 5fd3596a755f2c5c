// Gameplay tags: dotted names, such as "State.Stunned", and tests of the tags that something holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "throng/handle.hpp"
#include "throng/status.hpp"

namespace throng {

/// Holding A.B satisfies a test for A, but not the reverse. Names ignore ASCII case.
using Tag = Handle<struct TagTag>;
using TagNames = std::vector<std::string>;

inline constexpr std::size_t kMaxTags = 1 << 20;

/// Asks about `tags` and `queries` together.
struct TagQuery {
    enum class Kind : std::uint8_t {
        Empty,  ///< matches nothing
        All,    ///< true of an empty list
        Any,    ///< false of an empty list
        None,
    };
    Kind kind = Kind::Empty;
    TagNames tags;
    std::vector<TagQuery> queries;
    bool exact = false;  ///< for `tags`: holding a child does not count
};

/// Parts that are empty pass.
struct TagRequirement {
    TagNames required;
    TagNames forbidden;
    TagQuery query;
};

/// Which changes of a tag's count, its children's included, are reported as events.
enum class TagListening : std::uint8_t { Nothing, GainedOrLost, EveryCount };

/// Who is told of a character's attribute or tag over a network.
enum class Visibility : std::uint8_t {
    Everyone,  ///< who is shown the character
    Owner,
    Server,  ///< no client
};

/// An old name that stands for a new one.
struct TagRedirect {
    std::string from, to;
};

/// Refuses a name that no tag may have.
Status checkTagName(std::string_view name);

}  // namespace throng
