// One scenario that uses every system. Its twins in C, Python and C# must print the same hash.
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "../../support/must.hpp"
#include "throng/ability_system.hpp"
#include "throng/world.hpp"

int main() try {
    using namespace throng;
    using testing::must;

    World world = must(World::create(must(Level::create()), {.seed = 7}));
    must(world.level().add(must(Piece::bake(BoxDef{{0, 0, -50}, {2000, 2000, 50}}))));
    const Vec3d ramp[] = {{300, -500, 0}, {900, -500, 200}, {900, 500, 200}, {300, 500, 0}};
    const std::uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    must(world.level().add(must(Piece::bake(TrianglesDef{ramp, corners}))));
    must(world.setMask(must(Mask::create({.width = 256, .height = 256}))));
    must(world.abilities().define(
        {.attributes = {{.name = "Health", .base = 100}},
         .effects = {{.name = "poison",
                      .duration = 5.0F,
                      .period = Scalable{0.25F},
                      .modifiers = {{.attribute = "Health", .magnitude = -10.0F}}}}}));
    const float times[] = {0, 1};
    const Vec3 path[] = {{0, 0, 0}, {200, 0, 0}};
    const WarpDef window = {.start = 0, .end = 1, .target = "goal"};
    const Clip lunge = must(world.animator().addClip({times, path, {}, {&window, 1}}));

    CharacterDef def = CharacterDef::thirdPerson();
    def.avoids = true;
    std::vector<Vec3d> feet(300);
    std::vector<Character> all(feet.size());
    must(world.level().scatter(def, 3, feet));
    must(world.spawn({.type = must(world.addType(def)), .feet = feet}, all));
    const std::span<const Character> wanderers(&all[0], 100), seekers(&all[100], 100),
        steered(&all[200], 100);
    const std::vector<Vec3d> goals(100, {-500, 500, 0});
    const std::vector<Vec3> inputs(100, {1, 0.5F, 0});
    must(world.wander(wanderers));
    must(world.seek(seekers, goals));
    must(world.abilities().apply(seekers, {.effect = must(world.abilities().findEffect("poison"))}));

    for (int tick = 0; tick < 120; ++tick) {
        if (tick == 30) {
            must(world.animator().setTargets(wanderers, "goal", {.positions = goals}));
            must(world.animator().play(wanderers, {.clip = lunge}));
            must(world.jump(steered));
        }
        must(world.addInput(steered, inputs));
        must(world.step(1.0F / 60));
    }
    std::printf("%016" PRIx64 " %" PRIu64 "\n", world.stateHash(), world.mask()->coverage().hiddenSum);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
