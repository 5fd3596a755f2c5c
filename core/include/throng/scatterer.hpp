#pragma once

#include "throng/level.hpp"

namespace throng {

namespace detail {
class ScattererState;
}

/// Level::scatter() for one crowd after another, with the same results. It surveys the level once, so the
/// level must outlive it and must not change meanwhile.
class Scatterer {
public:
    static Result<Scatterer> create(const Level& level);

    Status scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet);

private:
    explicit Scatterer(detail::Owned<detail::ScattererState> state) : state_(std::move(state)) {}

    detail::Owned<detail::ScattererState> state_;
};

}  // namespace throng
