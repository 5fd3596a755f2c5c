#include "tools/command/verify/plant.hpp"

#include <cmath>
#include <limits>

#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "tools/command/mask_commands.hpp"

namespace throng::command {
namespace {

/// Toward zero, so that it stays within the usual limits.
float nudged(float value) {
    return value == 0 ? std::numeric_limits<float>::min() : std::nextafter(value, 0.0F);
}

Status plantPixel(Mask& mask) {
    Result<io::Image> pixels = pixelsOf(mask);
    THRONG_TRY(pixels.status());
    pixels->writable().bytes[static_cast<std::size_t>(mask.height() / 2) * mask.width() + mask.width() / 2] ^=
        1;
    return mask.load(pixels->view());
}

}  // namespace

Status checkCanPlant(Plant kind, const io::Scene& scene) {
    if (kind == Plant::Pixel && !scene.mask) return invalid("--plant pixel needs a scene with a mask");
    if (kind == Plant::Attribute && scene.rules.attributes.empty())
        return invalid("--plant attribute needs a scene with one");
    return {};
}

Status plant(Plant kind, io::Simulation& simulation) {
    World& world = simulation.world();
    if (kind == Plant::Pixel ? world.mask() == nullptr : simulation.characters().empty())
        return invalid("there is nothing to plant an error in at tick ", simulation.ticksDone());
    if (kind == Plant::Pixel) return plantPixel(*world.mask());
    const std::span<const Character> victim =
        simulation.characters().subspan(simulation.characters().size() / 2, 1);
    if (kind == Plant::Velocity) {
        Vec3 velocity;
        THRONG_TRY(world.read(victim, {.velocities = {&velocity, 1}}));
        velocity.x = nudged(velocity.x);
        return world.setVelocity(victim, {&velocity, 1});
    }
    float base = 0;
    THRONG_TRY(world.abilities().read(victim, {0, 1}, {.base = {&base, 1}}));
    base = nudged(base);
    return world.abilities().setBase(victim, {0, 1}, {&base, 1});
}

}  // namespace throng::command
