// No solid here has room to stand inside it, so a crowd scattered by area is never walled in.
#include "io/level/arena_props.hpp"

#include <vector>

#include "throng/errors.hpp"

namespace throng::io {
namespace {

/// A box whose top and bottom climb by `rise` from its -X end to its +X end.
struct Block {
    Vec3d min, max;
    double rise = 0;
};
using Blocks = std::vector<Block>;

constexpr double kFooting = -10;  // buried, so that no underside shares the ground's plane

/// Descends toward +X from a landing that ends at `x`.
void addStairs(Blocks& blocks, double x, double halfWidth, double landingHeight) {
    constexpr double kRiser = 20;
    constexpr double kTread = 35;
    for (int step = 1; step * kRiser < landingHeight; ++step) {
        blocks.push_back({{x + (step - 1) * kTread, -halfWidth, kFooting},
                          {x + step * kTread, halfWidth, landingHeight - step * kRiser}});
    }
}

Blocks terrace() {
    constexpr double kHeight = 140;
    Blocks blocks = {
        {{-300, -400, kFooting}, {400, 400, kHeight}},
        {{-800, -200, kFooting - kHeight}, {-300, 200, 0}, kHeight},
    };
    addStairs(blocks, 400, 250, kHeight);
    return blocks;
}

Blocks bridge() {
    constexpr double kHeight = 260;
    constexpr double kUnderside = 235;
    Blocks blocks = {
        {{-200, -160, kUnderside}, {480, 160, kHeight}},
        {{-900, -160, kUnderside - kHeight}, {-200, 160, 0}, kHeight},
    };
    for (const double y : {-160, 120}) blocks.push_back({{-200, y, kFooting}, {-160, y + 40, kUnderside}});
    addStairs(blocks, 480, 160, kHeight);
    return blocks;
}

Blocks yard() {
    constexpr double kHeight = 240;
    return {
        {{-600, -600, kFooting}, {500, -560, kHeight}},  // two walls meet in a corner
        {{-600, -560, kFooting}, {-560, 200, kHeight}},
        {{-250, 400, kFooting}, {100, 440, kHeight}},  // two more leave a gate
        {{300, 400, kFooting}, {650, 440, kHeight}},
    };
}

Blocks crates() {
    return {
        {{-600, -450, kFooting}, {-200, -150, 30}},  // low enough to step on
        {{150, 250, kFooting}, {550, 550, 40}},     {{250, -500, kFooting}, {370, -380, 120}},
        {{-450, 300, kFooting}, {-350, 400, 100}},  {{-30, -30, kFooting}, {30, 30, 300}},
    };
}

Status addBlock(Mesh& mesh, const Block& block) {
    const std::size_t first = mesh.vertices.size();
    const Boundsd box{block.min, block.max};
    THRONG_TRY(mesh.add(BoxDef{box.center(), box.size() * 0.5}));
    for (Vec3d& vertex : std::span(mesh.vertices).subspan(first)) {
        if (vertex.x > box.center().x) vertex.z += block.rise;
    }
    return {};
}

}  // namespace

Result<ArenaProps> makeArenaProps() {
    const Blocks designs[] = {terrace(), bridge(), yard(), crates()};
    ArenaProps props;
    for (std::size_t i = 0; i < props.size(); ++i) {
        for (const Block& block : designs[i]) THRONG_TRY(addBlock(props[i], block));
    }
    return props;
}

}  // namespace throng::io
