#pragma once

#include "core/crowd/character_store.hpp"

namespace throng::detail {

/// A system that sets some seekers' goals, and must know when another drive takes one over.
class DriveListener {
public:
    virtual ~DriveListener() = default;

    /// For one whose PursuitBlock::guidance is not kUnguided.
    virtual void stopDriving(const Lane& lane, std::uint32_t id) = 0;
};

}  // namespace throng::detail
