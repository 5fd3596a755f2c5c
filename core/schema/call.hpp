// A row of the list of calls that tools/schema/generate.py writes to calls.hpp.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "throng/status.hpp"

namespace throng::detail {

/// How a recording's entry for a call is played.
enum class Replay : std::uint8_t {
    FromArguments,
    ByHand,  ///< in replayer.cpp
    None,    ///< it has no entry
};

template <auto kMethod, Replay kReplay>
struct ChangingCall {
    std::string_view name;  ///< as its Recorded or Defined gives it
};

template <class Class, class... Parameters>
constexpr auto overload(std::type_identity_t<Status (Class::*)(Parameters...)> method) {
    return method;
}

}  // namespace throng::detail
