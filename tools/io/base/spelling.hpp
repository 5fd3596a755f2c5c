#pragma once

#include <span>
#include <string_view>

namespace throng::io {

/// The candidate that the fewest typing slips separate from `word`; the first of equals, or empty if
/// there are none. Case is ignored.
std::string_view nearestWord(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace throng::io
