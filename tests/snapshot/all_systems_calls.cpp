// What the AllSystemsFixture's host does. Dice are rolled in braces or a statement each, so every compiler
// plays alike.
#include "tests/snapshot/all_systems.hpp"

namespace throng::testing {
namespace {

/// The same value for each. It must outlive the view.
template <class T>
Strided<const T> alike(std::span<const Character> some, const T& value) {
    return Strided<const T>::repeat(value, some.size());
}

template <class Items>
auto anyOf(const Items& items, Dice& dice) {
    return items[dice.below(static_cast<int>(std::size(items)))];
}

}  // namespace

Vec3d AllSystemsFixture::spot(Dice& dice) const {
    return Vec3d{dice.between(-1400, 1400), dice.between(-900, 900), dice.between(130, 160)} + book.shift;
}

void AllSystemsFixture::spawn(std::size_t count, Dice& dice) {
    std::vector<Vec3d> feet(count);
    for (Vec3d& one : feet) one = spot(dice);
    book.characters.resize(book.characters.size() + count);
    const std::span added = std::span(book.characters).last(count);
    const std::uint64_t userBits = 1000 + book.tick;
    must(world.spawn({.type = types_[book.characters.size() / count % 2],
                      .feet = feet,
                      .userBits = alike(added, userBits)},
                     added));
    must(world.wander(added));
    for (const char* ability : {"lunge", "hunt", "rise", "guard"})
        must(world.abilities().grant(added, must(world.abilities().findAbility(ability))));
}

void AllSystemsFixture::movePieces(Dice& dice) {
    Level& level = world.level();
    const double along = book.tick % 80 * 8.0;
    const Transform deck = {book.shift + Vec3d{along, 0, 0}, {0, 0, along / 2000, 1}};
    for (const std::size_t piece : {1, 2}) {
        Placement& placement = book.placements[piece];
        const int luck = dice.below(40);
        if (!level.contains(placement)) {
            if (luck < 4)
                placement = must(level.add(pieces[piece], {piece == 2 ? deck : Transform{book.shift}, 3}));
        } else if (luck == 0) {
            must(level.remove(placement));
        } else if (piece == 2) {
            must(luck == 1 ? level.teleport(placement, deck) : level.move(placement, deck));
        }
    }
}

void AllSystemsFixture::steer(int choice, Some some, Vec3 vector, Dice& dice) {
    using enum MovementMode;
    constexpr MovementMode kModes[] = {Walking, Walking, Falling, Flying, Floating, NavWalking, None};
    const Rotator angles = {vector.x, vector.y, vector.z};
    const std::vector<Vec3d> spots = {spot(dice), spot(dice), spot(dice)};
    switch (choice) {
        case 0:
            return must(world.addInput(some, alike(some, vector), {vector.x > 0}));
        case 1:
            return must(world.holdInput(some, alike(some, vector), {vector.x > 0}));
        case 2:
            return must(world.ignoreInput(some, vector.x > 300));
        case 3:
            return must(world.addLook(some, alike(some, angles)));
        case 4:
            return must(world.setControlRotation(some, alike(some, angles)));
        case 5:
            return must(world.setRotation(some, alike(some, angles)));
        case 6:
            return must(
                world.seek(some, alike(some, spots[0]), {.arrivalRadius = 600, .stuckSeconds = 0.3F}));
        case 7:
            return must(world.followRoute(some, {spots, {}, true, {.waypointRadius = 700}}));
        case 8:
            return must(world.requestVelocity(some, alike(some, vector)));
        case 9:
            return must(world.jump(some));
        case 10:
            return must(world.stopJumping(some));
        case 11:
            return must(world.crouch(some));
        case 12:
            return must(world.stand(some));
        case 13:
            return must(world.addImpulse(some, alike(some, vector * 50)));
        case 14:
            return must(world.addForce(some, alike(some, vector * 500)));
        case 15:
            return must(world.launch(some, alike(some, vector)));
        case 16:
            return must(world.setVelocity(some, alike(some, vector)));
        case 17:
            return must(world.teleport(some, {alike(some, spots[0])}));
        case 18:
            return must(world.setMode(some, anyOf(kModes, dice)));
        default:
            return must(mode_ ? world.setMode(some, mode_) : world.wander(some));
    }
}

void AllSystemsFixture::arrange(int choice, Some some, Dice& dice) {
    const Vec3d a = spot(dice);
    const Vec3d b = spot(dice);
    const std::vector<MaskPoint> path = {{5, 5}, {static_cast<float>(dice.between(0, 70)), 15}};
    const Bytes grey(std::size_t{70} * 20, static_cast<std::uint8_t>(dice.below(40)));
    switch (choice) {
        case 0:
            return must(world.setHostPoses(some.first(1), {{&a, 1}}));
        case 1:
            return must(world.release(std::span(book.characters).first(book.characters.size() / 2)));
        case 2:
        case 3:
            return must(
                world.setActivation({.regions = std::vector{ActiveRegion::around(some[0], 900),
                                                            ActiveRegion::node(a, a + Vec3d{200, 200, 1})},
                                     .groups = choice == 2 ? ~0U : 2U,
                                     .gridDepth = 4}));
        case 4:
            must(world.setViewpoints(std::vector(dice.below(2), a),
                                     {.reducedDistance = 600, .farDistance = 1200}));
            return dice.below(2) == 0 ? world.clearActivation() : must(world.rebuildOctree());
        case 5:
            return must(
                world.setBoundary(std::vector<BoundaryEdge>{{a - Vec3d{0, 0, 120}, b - Vec3d{0, 0, 120}}}));
        case 6:
            must(world.setGravityDirection(some.first(1), std::array{Vec3{0.2F, 0.1F, -1}}));
            must(world.setGravityVolumes(
                std::array{GravityVolume{GravityKind::TowardPoint, b - Vec3d{0, 0, 900}, {}, 950}}));
            return must(
                world.setVolumes(std::vector<Volume>{{{a - Vec3d{400, 400, 300}, a + Vec3d{400, 400, 0}}}}));
        case 7:
            return must(world.setOrigin(a));
        case 8:
            book.shift = book.shift + Vec3d{30.1, -20.7, 0.3};
            return must(world.shift({30.1, -20.7, 0.3}));
        case 9:
        case 10: {
            const std::vector<Character> leaving(some.begin(), some.end());
            must(world.remove(leaving));
            std::erase_if(book.characters, [&](Character character) { return !world.contains(character); });
            return spawn(leaving.size() + (choice == 9 ? -1 : 1), dice);
        }
        case 11:
            return must(world.mask()->stroke(std::vector<Stroke>{{{.size = 4}, path}}));
        case 12:
            return must(world.mask()->stamp(std::vector<Stamp>{{path[1], {3, 3}}}));
        case 13:
            return must(dice.below(2) == 0 ? world.mask()->reset() : world.mask()->load({grey, 70, 20}));
        default:
            must(world.mask()->addBrushImage({grey, 2, 2}));
            world.takeMask();
            return giveMask();
    }
}

void AllSystemsFixture::changeTraits(int choice, Dice& dice) {
    const Some most = Some(book.characters).subspan(dice.below(static_cast<int>(book.characters.size()) / 2));
    const std::uint32_t groups = 1 + dice.below(3);
    switch (choice) {
        case 0:
            return must(world.setType(most.first(3), anyOf(types_, dice)));
        case 1:
            return must(world.setGroups(most.first(3), alike(most.first(3), groups)));
        case 2:
            return must(world.setSolid(most, groups > 1));
        default:
            return must(world.setAvoids(most.first(3), groups > 1));
    }
}

void AllSystemsFixture::animate(int choice, Some some, Vec3 vector, Dice& dice) {
    Animator& animator = world.animator();
    const Vec3d place = spot(dice);
    const Character followed = anyOf(book.characters, dice);
    const char* const names[] = {"goal", "home", "spare", "other"};
    const char* const target = anyOf(names, dice);
    const Source source = anyOf(sources_, dice);
    switch (choice) {
        case 0:
        case 1:
            return must(animator.play(some, {clips_[choice], vector.x / 400 + 1, vector.y > 200}));
        case 2:
            return must(animator.supply(
                some, alike(some, RootDelta{vector * 0.02F, 3, warp_, vector * 0.1F, 10, 0.1F})));
        case 3:
            return must(animator.stop(some));
        case 4:
            return must(animator.setRate(some, alike(some, vector.x / 300)));
        case 5:
            return must(animator.setTime(some, alike(some, 0.35F)));
        case 6:
            return must(animator.disableWindows(some, 1));
        case 7:
            return must(
                animator.setTargets(book.characters, target,
                                    {.characters = alike(book.characters, followed), .offset = {70, 0, 0}}));
        case 8:
            return must(animator.setTargets(some, target, {.markers = alike(some, book.marker)}));
        case 9:
            return must(animator.removeTargets(some, target));
        case 10:
            return must(animator.moveMarkers({&book.marker, 1}, {&place, 1}));
        case 11:
            return must(
                animator.removeMarker(std::exchange(book.marker, must(animator.addMarker(place, 30)))));
        case 12:
            return must(animator.removeSource(book.characters, source));
        default:
            return must(animator.applySource(some, source, alike(some, Vec3d{vector.x, vector.y, 0})));
    }
}

void AllSystemsFixture::affect(int choice, Some some, Dice& dice) {
    AbilitySystem& system = world.abilities();
    const char* const names[] = {"poison", "aura", "aura", "slow", "stun", "tithe", "wound"};
    const Character source = anyOf(book.characters, dice);
    const auto number = static_cast<float>(dice.between(0.2, 1.5));
    const CallerValues seconds = {must(system.findTag("Data.Seconds")), alike(some, number)};
    const ApplyDef def = {
        must(system.findEffect(anyOf(names, dice))), alike(some, source), {}, {&seconds, 1}};
    const Tag warded = must(system.findTag("State.Warded"));
    EffectStatus first;
    must(system.readEffects(some[0], {&first, 1}));
    std::vector<EffectSpec> specs(some.size());
    switch (choice) {
        case 0:
            return must(system.addTag(some, warded));
        case 1:
            return must(system.removeTag(book.characters, warded));
        case 2:
            return must(system.listen(warded, static_cast<TagListening>(dice.below(3))));
        case 3:
            return must(system.setBase(book.characters, {dice.below(2) == 0 ? 2U : 3U, 1},
                                       alike(book.characters, number)));
        case 4:
            return must(system.removeAttribute(some, {3, 1}));
        case 5:
            return must(system.removeEffects({&first.active, 1}));
        case 6:
            return must(system.removeEffects(some, {"poison"}, 1));
        case 7:
            must(system.prepare(def, specs));
            std::swap(specs.back(), book.spec);
            if (!specs.back()) specs.pop_back();
            return must(system.release(specs));
        case 8:
            return must(book.spec ? system.apply(some, alike(some, book.spec)) : Status());
        default:
            return must(system.apply(some, def));
    }
}

void AllSystemsFixture::command(int choice, Some some, Dice& dice) {
    AbilitySystem& system = world.abilities();
    const Ability ability = {static_cast<std::uint32_t>(dice.below(4)), 1};
    const Vec3d place = spot(dice);
    ActivationStatus first;
    must(system.readActivations(some[0], {&first, 1}));
    const std::span<const ActiveAbility> active(&first.activation, 1);
    std::vector<Attempt> attempts(some.size());
    switch (choice) {
        case 0:
            return must(system.revoke(some.first(1), ability));
        case 1:
            return must(
                system.send(some, {.tag = must(system.findTag("Event.Rise")), .places = alike(some, place)}));
        case 2:
            return must(system.blockInput(some, 1, dice.below(3) == 0));
        case 3:
            return must(system.commit(active));
        case 4:
            return must(system.end(active));
        case 5:
            return must(system.cancel(active));
        case 6:
            return must(system.cancel(some, ability));
        case 7:
            return must(system.setCancellable(active, false));
        default:
            return must(system.activate(some, ability, {}, attempts));
    }
}

void AllSystemsFixture::navigate(int choice, Dice& dice) {
    constexpr Vec3d kWide = {2000, 2000, 200};
    Navigation& navigation = world.navigation();
    const Some some = Some(book.characters).last(std::min<std::size_t>(book.characters.size(), 10));
    const Vec3d here = spot(dice) - Vec3d{0, 0, 130};
    const Vec3d there = spot(dice) - Vec3d{0, 0, 130};
    const auto unlessTurned = [](const Status& status) {
        if (status.message().find("gravity") == std::string::npos) must(status);
    };
    switch (choice) {
        case 0:
            return must(navigation.configure({.cellSize = 200}));
        case 1:
            return must(navigation.setSurfaceCosts(std::array{SurfaceCost{3, 2}}));
        case 2:
            return must(navigation.bake(types_[0]));
        case 3:
            return unlessTurned(world.navigate(some, {&here, 1}));
        case 4:
            return unlessTurned(world.chase(some.first(2), some.last(2)));
        case 5:
            return must(navigation.setCostVolumes(std::array{CostVolume{{here - kWide, here + kWide}, 3}}));
        default:
            // One from under each, which beats the dear ground.
            std::vector<NavLink> links(some.size(), {.to = there, .optional = true});
            must(world.read(some, {.feet = {&links[0].from, links.size(), sizeof(NavLink)}}));
            must(navigation.setLinks(links));
            return unlessTurned(world.navigate(some, {&there, 1}));
    }
}

void AllSystemsFixture::order(std::uint64_t salt) {
    constexpr int kOrders = 4, kKinds = 83, kStride = 37;  // primes, so each kind comes in its turn
    Dice dice(salt << 32 | book.tick);
    movePieces(dice);
    for (int i = 0; i < kOrders; ++i) {
        const int choice = (book.tick * kOrders + i + static_cast<int>(salt)) * kStride % kKinds;
        const Some some =
            Some(book.characters).subspan(dice.below(static_cast<int>(book.characters.size()) - 2), 3);
        const auto any = [&] { return static_cast<float>(dice.between(-500, 500)); };
        const Vec3 vector = {any(), any(), any()};
        if (choice < 20) {
            steer(choice, some, vector, dice);
        } else if (choice < 35) {
            arrange(choice - 20, some, dice);
        } else if (choice < 51) {
            animate(choice - 35, some, vector, dice);
        } else if (choice < 67) {
            affect(choice - 51, some, dice);
        } else if (choice < 79) {
            command(choice - 67, some, dice);
        } else {
            changeTraits(choice - 79, dice);
        }
    }
    if (book.tick % 3 == 0) navigate(book.tick / 3 % 7, dice);
}

std::uint64_t AllSystemsFixture::step() {
    const int beat = book.tick++ % 17;
    must(world.step(beat == 5 ? 0 : beat == 11 ? 0.1234F : 1.0F / 30));
    return digestOf(world);
}

std::uint64_t AllSystemsFixture::play(int ticks, std::uint64_t salt) {
    std::uint64_t digest = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        order(salt);
        digest = step();
    }
    return digest;
}

}  // namespace throng::testing
