#pragma once

#include "core/codec/archive.hpp"
#include "core/crowd/system.hpp"

namespace throng::detail {

struct SystemEntry {
    System* system;
    std::string_view group;  ///< of its fields in a file
    void (*visitState)(const Archive<System>& archive, const Archive<CrowdState>& crowd);

    System* operator->() const { return system; }
};

/// A system that adds itself to its world's list, so that it is named in one place.
template <class Own>
class Listed final : public Own {
public:
    template <class... Arguments>
    Listed(Array<SystemEntry>& list, std::string_view group, Arguments&&... arguments)
        : Own(std::forward<Arguments>(arguments)...) {
        list.push_back({this, group, [](const Archive<System>& archive, const Archive<CrowdState>& crowd) {
                            Own::visitState(archive.as<Own>(), crowd);
                        }});
    }
    Listed(const Listed&) = delete;
    Listed& operator=(const Listed&) = delete;
};

}  // namespace throng::detail
