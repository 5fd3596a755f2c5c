#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail {

/// A radix sort that skips the digits in which no ids differ. `spare` has room for `count` ids.
void sortIds(std::uint32_t* ids, std::size_t count, std::uint32_t* spare);

}  // namespace throng::detail
