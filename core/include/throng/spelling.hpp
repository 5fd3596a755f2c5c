// Text for messages about names that a user typed.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace throng {

/// ASCII only, whatever the locale.
std::string lowerCase(std::string_view text);

/// A user's own text in quotes for a message: shortened, with control characters escaped.
std::string quote(std::string_view text);

/// The candidate that the fewest typing slips separate from `word`; the first of equals, or empty if
/// there are none. Case is ignored.
std::string_view nearestWord(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace throng
