// The public calls that a recording can hold.
#pragma once

#include "core/codec/codec.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Throws Unreadable and std::bad_alloc.
using RecordedCall = Status (*)(World& world, Decoder& arguments, Arena& arena);

/// By the name that its Recorded or Defined gives it. Null if there is none.
RecordedCall findCall(std::string_view name);

}  // namespace throng::detail
