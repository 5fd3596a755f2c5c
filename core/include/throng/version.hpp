#pragma once

#include <string_view>

namespace throng {

/// The linked library's version, as "major.minor.patch".
std::string_view version();

}  // namespace throng
