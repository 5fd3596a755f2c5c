// The public calls that a recording can hold.
#pragma once

#include "core/codec/codec.hpp"
#include "throng/world.hpp"

namespace throng::detail {

struct RecordedCall {
    std::string_view name;  ///< as its Recorded or Defined gives it
    /// Throws Unreadable and std::bad_alloc.
    Status (*make)(World& world, Decoder& arguments, Arena& arena);
};

/// Null if there is none.
const RecordedCall* findCall(std::string_view name);

}  // namespace throng::detail
