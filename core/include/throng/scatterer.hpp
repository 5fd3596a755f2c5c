#pragma once

#include <optional>

#include "throng/level.hpp"

namespace throng {

namespace detail {
class ScattererState;
}

/// Level::scatter() for one crowd after another. It surveys the level once, so the level must outlive it and
/// must not change meanwhile.
class Scatterer {
public:
    static Result<Scatterer> create(const Level& level);

    /// Those who are solid or avoid overlap no others who are or do, of any crowd so far, while there is
    /// room. With an area, their feet are inside it.
    Status scatter(const CharacterDef& character, std::uint64_t seed, Strided<Vec3d> feet,
                   const std::optional<Boundsd>& area = {});
    /// Tells it of a crowd that is placed by hand.
    Status occupy(const CharacterDef& character, Strided<const Vec3d> feet);

private:
    explicit Scatterer(detail::Owned<detail::ScattererState> state) : state_(std::move(state)) {}

    detail::Owned<detail::ScattererState> state_;
};

}  // namespace throng
