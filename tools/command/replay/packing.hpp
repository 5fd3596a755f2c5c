// Long lists of numbers, as text for a page. page/common.js undoes it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace throng::command {

/// Takes from each number the one `stride` before it, unless that is 0; lays out the low bytes and then any
/// high ones; deflates them; and gives that as Base64.
std::string pack(std::span<const std::uint8_t> numbers, std::size_t stride);
std::string pack(std::span<const std::uint16_t> numbers, std::size_t stride);

}  // namespace throng::command
