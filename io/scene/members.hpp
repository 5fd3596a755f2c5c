// Giving something to each member of a crowd.
#pragma once

#include <span>
#include <vector>

#include "throng/character.hpp"
#include "throng/strided.hpp"

namespace throng::io {

/// The value must outlive the view.
template <class T>
Strided<const T> forEach(std::span<const Character> members, const T& value) {
    return Strided<const T>::repeat(value, members.size());
}

/// One of the others for each member, in turn; null if there are none.
template <class T>
std::vector<T> roundRobin(std::span<const Character> members, std::span<const T> others) {
    std::vector<T> assigned(members.size());
    for (std::size_t i = 0; i < assigned.size() && !others.empty(); ++i)
        assigned[i] = others[i % others.size()];
    return assigned;
}

}  // namespace throng::io
