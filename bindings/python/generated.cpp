// clang-format off: generated from core/schema by tools/schema/generate.py
#include "bindings/python/generated.hpp"

#include "throng/ability_system.hpp"
#include "throng/animator.hpp"
#include "throng/level.hpp"
#include "throng/nav_mesh.hpp"
#include "throng/navigation.hpp"
#include "throng/world.hpp"

namespace throng::python {
namespace {

auto abilitiesKnowsTag(const PyAbilitySystem& self, std::string_view givenName) {
    auto result = self.query([&](const AbilitySystem& abilities) { return abilities.knowsTag(givenName); });
    return result;
}

auto abilitiesEffectUiText(const PyAbilitySystem& self, std::string_view givenEffect) {
    auto result = self.query([&](const AbilitySystem& abilities) { return std::string(check(abilities.uiTextOf(check(abilities.findEffect(givenEffect))))); });
    return result;
}

auto abilitiesDescribe(const PyAbilitySystem& self, std::uint64_t givenCharacter) {
    auto result = self.query([&](const AbilitySystem& abilities) { return std::string(check(abilities.describe(std::bit_cast<Character>(givenCharacter)))); });
    return result;
}

void abilitiesAddTag(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenTag, int givenCount) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.addTag(ownCharacters.all(), check(abilities.findTag(givenTag)), givenCount); });
}

void abilitiesRemoveTag(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenTag, int givenCount) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.removeTag(ownCharacters.all(), check(abilities.findTag(givenTag)), givenCount); });
}

auto abilitiesCountTag(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenTag, bool givenExact) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<std::uint32_t>> ownCounts(ownCharacters.size());
    self.query([&](const AbilitySystem& abilities) { return abilities.countTag(ownCharacters.all(), check(abilities.findTag(givenTag)), elementsOf<std::uint32_t>(ownCounts), givenExact); });
    return toNumpy(std::move(ownCounts));
}

void abilitiesListen(const PyAbilitySystem& self, std::string_view givenTag, std::string_view givenTo) {
    self.with([&](AbilitySystem& abilities) { return abilities.listen(check(abilities.findTag(givenTag)), static_cast<TagListening>(choose("to", givenTo, {"nothing", "gained_or_lost", "every_count"}))); });
}

void abilitiesSetAttribute(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenName, const ArrayLike& givenBases) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownBases(givenBases, "bases", ownCharacters.size());
    self.with([&](AbilitySystem& abilities) { return abilities.setBase(ownCharacters.all(), check(abilities.findAttribute(givenName)), ownBases.each()); });
}

void abilitiesRemoveAttribute(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenName) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.removeAttribute(ownCharacters.all(), check(abilities.findAttribute(givenName))); });
}

void abilitiesReleaseSpecs(const PyAbilitySystem& self, const ArrayLike& givenSpecs) {
    const Input<EffectSpec> ownSpecs(givenSpecs, "specs");
    self.with([&](AbilitySystem& abilities) { return abilities.release(ownSpecs.all()); });
}

void abilitiesRemoveActiveEffects(const PyAbilitySystem& self, const ArrayLike& givenCharacters, const ArrayLike& givenSerials, int givenStacks) {
    const auto ownEffects = lastingOf<ActiveEffect>(givenCharacters, givenSerials);
    self.with([&](AbilitySystem& abilities) { return abilities.removeEffects(ownEffects, givenStacks); });
}

void abilitiesGrantAtLevels(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenAbility, const ArrayLike& givenLevel) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownLevels(givenLevel, "level", ownCharacters.size());
    self.with([&](AbilitySystem& abilities) { return abilities.grant(ownCharacters.all(), check(abilities.findAbility(givenAbility)), ownLevels.each()); });
}

void abilitiesRevoke(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenAbility) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.revoke(ownCharacters.all(), check(abilities.findAbility(givenAbility))); });
}

void abilitiesSend(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenTag, const ArrayOrNone& givenInstigators, const ArrayOrNone& givenTargets, const ArrayOrNone& givenMagnitudes, const ArrayOrNone& givenPlaces) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Character> ownInstigators(givenInstigators, "instigators", ownCharacters.size());
    const Input<Character> ownTargets(givenTargets, "targets", ownCharacters.size());
    const Input<float> ownMagnitudes(givenMagnitudes, "magnitudes", ownCharacters.size());
    const Input<Vec3d> ownPlaces(givenPlaces, "places", ownCharacters.size());
    self.with([&](AbilitySystem& abilities) { return abilities.send(ownCharacters.all(), {check(abilities.findTag(givenTag)), ownInstigators.each(), ownTargets.each(), ownMagnitudes.each(), ownPlaces.each()}); });
}

void abilitiesBlockInput(const PyAbilitySystem& self, const ArrayLike& givenCharacters, int givenInput, bool givenBlocked) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.blockInput(ownCharacters.all(), givenInput, givenBlocked); });
}

void abilitiesCancel(const PyAbilitySystem& self, const ArrayLike& givenCharacters, std::string_view givenAbility) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.cancel(ownCharacters.all(), check(abilities.findAbility(givenAbility))); });
}

void abilitiesSetCancellable(const PyAbilitySystem& self, const ArrayLike& givenCharacters, const ArrayLike& givenSerials, bool givenCancellable) {
    const auto ownActivations = lastingOf<ActiveAbility>(givenCharacters, givenSerials);
    self.with([&](AbilitySystem& abilities) { return abilities.setCancellable(ownActivations, givenCancellable); });
}

auto abilitiesAbilitySeconds(const PyAbilitySystem& self) {
    auto result = self.query([&](const AbilitySystem& abilities) { return abilities.seconds(); });
    return result;
}

auto abilitiesActiveEffectCount(const PyAbilitySystem& self) {
    auto result = self.query([&](const AbilitySystem& abilities) { return abilities.activeEffectCount(); });
    return result;
}

auto abilitiesAbilityMemoryBytes(const PyAbilitySystem& self) {
    auto result = self.query([&](const AbilitySystem& abilities) { return abilities.memoryBytes(); });
    return result;
}

auto abilitiesAbilityStateHash(const PyAbilitySystem& self) {
    auto result = self.query([&](const AbilitySystem& abilities) { return abilities.stateHash(); });
    return result;
}

void abilitiesRemoveAbilityOwners(const PyAbilitySystem& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](AbilitySystem& abilities) { return abilities.remove(ownCharacters.all()); });
}

void abilitiesStep(const PyAbilitySystem& self, float givenSeconds) {
    self.with([&](AbilitySystem& abilities) { return abilities.step(givenSeconds); });
}

void animatorPlay(const PyAnimator& self, const ArrayLike& givenCharacters, Clip givenClip, float givenRate, bool givenLoops, bool givenAllowsTurning, const ArrayOrNone& givenStartTimes) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownStartTimes(givenStartTimes, "start_times", ownCharacters.size());
    self.with([&](Animator& animator) { return animator.play(ownCharacters.all(), {givenClip, givenRate, givenLoops, givenAllowsTurning, ownStartTimes.each()}); });
}

void animatorSupplyMotion(const PyAnimator& self, const ArrayLike& givenCharacters, const ArrayLike& givenTranslations, const ArrayOrNone& givenTurns, std::optional<Clip> givenWarp, const ArrayOrNone& givenRemainingTranslations, const ArrayOrNone& givenRemainingTurns, const ArrayOrNone& givenRemainingSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<RootDelta> ownDeltas(ownCharacters.size());
    fillColumn(ownDeltas, &RootDelta::translation, givenTranslations, "translations");
    fillColumn(ownDeltas, &RootDelta::turn, givenTurns, "turns");
    for (auto& row : ownDeltas) row.warp = givenWarp.value_or(Clip());
    fillColumn(ownDeltas, &RootDelta::remainingTranslation, givenRemainingTranslations, "remaining_translations");
    fillColumn(ownDeltas, &RootDelta::remainingTurn, givenRemainingTurns, "remaining_turns");
    fillColumn(ownDeltas, &RootDelta::remainingSeconds, givenRemainingSeconds, "remaining_seconds");
    self.with([&](Animator& animator) { return animator.supply(ownCharacters.all(), ownDeltas); });
}

void animatorStop(const PyAnimator& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](Animator& animator) { return animator.stop(ownCharacters.all()); });
}

void animatorSetPlayRate(const PyAnimator& self, const ArrayLike& givenCharacters, const ArrayLike& givenRates) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownRates(givenRates, "rates", ownCharacters.size());
    self.with([&](Animator& animator) { return animator.setRate(ownCharacters.all(), ownRates.each()); });
}

void animatorSetPlayTime(const PyAnimator& self, const ArrayLike& givenCharacters, const ArrayLike& givenTimes) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownTimes(givenTimes, "times", ownCharacters.size());
    self.with([&](Animator& animator) { return animator.setTime(ownCharacters.all(), ownTimes.each()); });
}

void animatorDisableWindows(const PyAnimator& self, const ArrayLike& givenCharacters, std::uint32_t givenWindows) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](Animator& animator) { return animator.disableWindows(ownCharacters.all(), givenWindows); });
}

auto animatorReadPlayback(const PyAnimator& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<Playback>> ownPlaybacks(ownCharacters.size());
    self.query([&](const Animator& animator) { return animator.read(ownCharacters.all(), elementsOf<Playback>(ownPlaybacks)); });
    return recordsOf(ownPlaybacks);
}

void animatorSetTargets(const PyAnimator& self, const ArrayLike& givenCharacters, std::string_view givenName, const ArrayOrNone& givenPositions, const ArrayOrNone& givenYaws, const ArrayOrNone& givenFollow, const ArrayOrNone& givenMarkers, std::string_view givenTracking, const ArrayLike& givenOffset, std::string_view givenOffsetFrame, float givenYawOffset) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownPositions(givenPositions, "positions", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    const Input<Character> ownFollow(givenFollow, "follow", ownCharacters.size());
    const Input<Marker> ownMarkers(givenMarkers, "markers", ownCharacters.size());
    const auto ownOffset = oneOf<Vec3>(givenOffset, "offset");
    self.with([&](Animator& animator) { return animator.setTargets(ownCharacters.all(), givenName, {ownPositions.each(), ownYaws.each(), ownFollow.each(), ownMarkers.each(), static_cast<Tracking>(choose("tracking", givenTracking, {"always", "until_window_opens", "never"})), ownOffset, static_cast<OffsetFrame>(choose("offset_frame", givenOffsetFrame, {"target", "toward_owner", "world"})), givenYawOffset}); });
}

void animatorRemoveTargets(const PyAnimator& self, const ArrayLike& givenCharacters, std::string_view givenName) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](Animator& animator) { return animator.removeTargets(ownCharacters.all(), givenName); });
}

auto animatorAddMarker(const PyAnimator& self, const ArrayLike& givenPosition, float givenYaw) {
    const auto ownPosition = oneOf<Vec3d>(givenPosition, "position");
    auto result = self.with([&](Animator& animator) { return animator.addMarker(ownPosition, givenYaw); });
    return std::bit_cast<std::uint64_t>(result);
}

void animatorMoveMarkers(const PyAnimator& self, const ArrayLike& givenMarkers, const ArrayLike& givenPositions, const ArrayOrNone& givenYaws) {
    const Input<Marker> ownMarkers(givenMarkers, "markers");
    const Input<Vec3d> ownPositions(givenPositions, "positions", ownMarkers.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownMarkers.size());
    self.with([&](Animator& animator) { return animator.moveMarkers(ownMarkers.all(), ownPositions.each(), ownYaws.each()); });
}

void animatorRemoveMarker(const PyAnimator& self, std::uint64_t givenMarker) {
    self.with([&](Animator& animator) { return animator.removeMarker(std::bit_cast<Marker>(givenMarker)); });
}

void animatorApplySource(const PyAnimator& self, const ArrayLike& givenCharacters, Source givenSource, const ArrayOrNone& givenVectors) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownVectors(givenVectors, "vectors", ownCharacters.size());
    self.with([&](Animator& animator) { return animator.applySource(ownCharacters.all(), givenSource, ownVectors.each()); });
}

void animatorRemoveSource(const PyAnimator& self, const ArrayLike& givenCharacters, Source givenSource) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](Animator& animator) { return animator.removeSource(ownCharacters.all(), givenSource); });
}

void animatorStep(const PyAnimator& self, float givenSeconds, const ArrayLike& givenFeet, const ArrayLike& givenYaws, const ArrayOrNone& givenHalfHeights) {
    const Input<Vec3d> ownFeet(givenFeet, "feet");
    const Input<float> ownYaws(givenYaws, "yaws", ownFeet.size());
    const Input<float> ownHalfHeights(givenHalfHeights, "half_heights", ownFeet.size());
    self.with([&](Animator& animator) { return animator.step(givenSeconds, {ownFeet.all(), ownYaws.each(), ownHalfHeights.each()}); });
}

void animatorForget(const PyAnimator& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](Animator& animator) { return animator.forget(ownCharacters.all()); });
}

auto worldAddType(const PyWorld& self, CharacterDef givenCharacter) {
    auto result = self.with([&](World& world) { return world.addType(givenCharacter); });
    return result;
}

auto worldSpawn(const PyWorld& self, CharacterType givenType, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws, const ArrayOrNone& givenUserBits, const ArrayOrNone& givenGravityDirections) {
    const Input<Vec3d> ownFeet(givenFeet, "feet");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownFeet.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownFeet.size());
    const Input<std::uint64_t> ownUserBits(givenUserBits, "user_bits", ownFeet.size());
    const Input<Vec3> ownGravityDirections(givenGravityDirections, "gravity_directions", ownFeet.size());
    std::vector<Stored<Character>> ownCharacters(ownFeet.size());
    self.with([&](World& world) { return world.spawn({givenType, ownFeet.all(), ownVelocities.each(), ownYaws.each(), ownUserBits.each(), ownGravityDirections.each()}, elementsOf<Character>(ownCharacters)); });
    return toNumpy(std::move(ownCharacters));
}

void worldRemove(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.remove(ownCharacters.all()); });
}

void worldAddInput(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenInputs, bool givenRelativeToControl, bool givenForced) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownInputs(givenInputs, "inputs", ownCharacters.size());
    self.with([&](World& world) { return world.addInput(ownCharacters.all(), ownInputs.each(), {givenRelativeToControl, givenForced}); });
}

void worldIgnoreInput(const PyWorld& self, const ArrayLike& givenCharacters, bool givenIgnored) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.ignoreInput(ownCharacters.all(), givenIgnored); });
}

void worldAddLook(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTurns) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownTurns(givenTurns, "turns", ownCharacters.size());
    self.with([&](World& world) { return world.addLook(ownCharacters.all(), ownTurns.each()); });
}

void worldSetControlRotation(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenRotations) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownRotations(givenRotations, "rotations", ownCharacters.size());
    self.with([&](World& world) { return world.setControlRotation(ownCharacters.all(), ownRotations.each()); });
}

void worldSetRotation(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenRotations) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownRotations(givenRotations, "rotations", ownCharacters.size());
    self.with([&](World& world) { return world.setRotation(ownCharacters.all(), ownRotations.each()); });
}

void worldHoldInput(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenInputs, bool givenRelativeToControl) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownInputs(givenInputs, "inputs", ownCharacters.size());
    self.with([&](World& world) { return world.holdInput(ownCharacters.all(), ownInputs.each(), {givenRelativeToControl}); });
}

void worldWander(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.wander(ownCharacters.all()); });
}

void worldSeek(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGoals, float givenArrivalRadius, float givenStuckSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownCharacters.size());
    self.with([&](World& world) { return world.seek(ownCharacters.all(), ownGoals.each(), SeekDef{.arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds}); });
}

void worldFollowRoute(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenWaypoints, const ArrayOrNone& givenLengths, bool givenLoops, float givenArrivalRadius, float givenWaypointRadius, float givenStuckSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownWaypoints(givenWaypoints, "waypoints");
    const Input<std::uint32_t> ownLengths(givenLengths, "lengths", ownCharacters.size());
    self.with([&](World& world) { return world.followRoute(ownCharacters.all(), {ownWaypoints.all(), ownLengths.each(), givenLoops, SeekDef{.arrivalRadius = givenArrivalRadius, .waypointRadius = givenWaypointRadius, .stuckSeconds = givenStuckSeconds}}); });
}

void worldRequestVelocity(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.requestVelocity(ownCharacters.all(), ownVelocities.each()); });
}

void worldJump(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.jump(ownCharacters.all()); });
}

void worldStopJumping(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.stopJumping(ownCharacters.all()); });
}

void worldCrouch(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.crouch(ownCharacters.all()); });
}

void worldStand(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.stand(ownCharacters.all()); });
}

void worldAddImpulse(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenImpulses, bool givenIgnoresMass) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownImpulses(givenImpulses, "impulses", ownCharacters.size());
    self.with([&](World& world) { return world.addImpulse(ownCharacters.all(), ownImpulses.each(), {givenIgnoresMass}); });
}

void worldAddForce(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenForces) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownForces(givenForces, "forces", ownCharacters.size());
    self.with([&](World& world) { return world.addForce(ownCharacters.all(), ownForces.each()); });
}

void worldLaunch(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities, bool givenReplacesHorizontal, bool givenReplacesVertical) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.launch(ownCharacters.all(), ownVelocities.each(), {givenReplacesHorizontal, givenReplacesVertical}); });
}

void worldSetVelocity(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.setVelocity(ownCharacters.all(), ownVelocities.each()); });
}

void worldSetGravityDirection(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenDirections) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownDirections(givenDirections, "directions", ownCharacters.size());
    self.with([&](World& world) { return world.setGravityDirection(ownCharacters.all(), ownDirections.each()); });
}

void worldTeleport(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownFeet(givenFeet, "feet", ownCharacters.size());
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    self.with([&](World& world) { return world.teleport(ownCharacters.all(), {ownFeet.each(), ownVelocities.each(), ownYaws.each()}); });
}

void worldSetHostPoses(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownFeet(givenFeet, "feet", ownCharacters.size());
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    self.with([&](World& world) { return world.setHostPoses(ownCharacters.all(), {ownFeet.each(), ownVelocities.each(), ownYaws.each()}); });
}

void worldRelease(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.release(ownCharacters.all()); });
}

void worldSetMode(const PyWorld& self, const ArrayLike& givenCharacters, MovementMode givenMode) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setMode(ownCharacters.all(), givenMode); });
}

void worldSetCustomMode(const PyWorld& self, const ArrayLike& givenCharacters, CustomMode givenMode) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setMode(ownCharacters.all(), givenMode); });
}

auto worldSlideMoves(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenMoves) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownMoves(givenMoves, "moves", ownCharacters.size());
    std::vector<Stored<SlidMove>> ownResults(ownCharacters.size());
    self.query([&](const World& world) { return world.slideMoves(ownCharacters.all(), ownMoves.each(), elementsOf<SlidMove>(ownResults)); });
    return recordsOf(ownResults);
}

auto worldDeepestOverlap(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.deepestOverlap(); });
    return result;
}

void worldSetType(const PyWorld& self, const ArrayLike& givenCharacters, CharacterType givenType) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setType(ownCharacters.all(), givenType); });
}

void worldSetGroups(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGroups) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<std::uint32_t> ownGroups(givenGroups, "groups", ownCharacters.size());
    self.with([&](World& world) { return world.setGroups(ownCharacters.all(), ownGroups.each()); });
}

void worldSetSolid(const PyWorld& self, const ArrayLike& givenCharacters, bool givenSolid) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setSolid(ownCharacters.all(), givenSolid); });
}

void worldSetAvoids(const PyWorld& self, const ArrayLike& givenCharacters, bool givenAvoids) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setAvoids(ownCharacters.all(), givenAvoids); });
}

auto worldReadTraits(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<CharacterTraits>> ownTraits(ownCharacters.size());
    self.query([&](const World& world) { return world.readTraits(ownCharacters.all(), elementsOf<CharacterTraits>(ownTraits)); });
    return recordsOf(ownTraits);
}

auto worldReadGaits(const PyWorld& self, const ArrayLike& givenCharacters, float givenRewind) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<Gait>> ownGaits(ownCharacters.size());
    self.query([&](const World& world) { return world.readGaits(ownCharacters.all(), givenRewind, elementsOf<Gait>(ownGaits)); });
    return recordsOf(ownGaits);
}

void worldRemovePiece(const PyWorld& self, Placement givenPlacement) {
    self.with([&](World& world) { return world.level().remove(givenPlacement); });
}

auto worldContainsPiece(const PyWorld& self, Placement givenPlacement) {
    auto result = self.query([&](const World& world) { return world.level().contains(givenPlacement); });
    return result;
}

auto worldLevelTriangleCount(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.level().triangleCount(); });
    return result;
}

void worldSetViewpoints(const PyWorld& self, const ArrayLike& givenViewpoints, float givenReducedDistance, float givenFarDistance, float givenReducedRate, float givenFarRate, bool givenFarAvoidance, std::uint32_t givenGroups) {
    const Input<Vec3d> ownViewpoints(givenViewpoints, "viewpoints");
    self.with([&](World& world) { return world.setViewpoints(ownViewpoints.all(), LodDef{.reducedDistance = givenReducedDistance, .farDistance = givenFarDistance, .reducedRate = givenReducedRate, .farRate = givenFarRate, .farAvoidance = givenFarAvoidance, .groups = givenGroups}); });
}

auto worldReadLods(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<CharacterLod>> ownLods(ownCharacters.size());
    self.query([&](const World& world) { return world.readLods(ownCharacters.all(), elementsOf<CharacterLod>(ownLods)); });
    return recordsOf(ownLods);
}

void worldNavigate(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGoals, bool givenNearest, float givenArrivalRadius, float givenStuckSeconds, float givenSpread) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownGoals(givenGoals, "goals");
    self.with([&](World& world) { return world.navigate(ownCharacters.all(), ownGoals.all(), NavigateDef{.nearest = givenNearest, .arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds, .spread = givenSpread}); });
}

void worldChase(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTargets, bool givenNearest, float givenArrivalRadius, float givenStuckSeconds, float givenSpread) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Character> ownTargets(givenTargets, "targets");
    self.with([&](World& world) { return world.chase(ownCharacters.all(), ownTargets.all(), NavigateDef{.nearest = givenNearest, .arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds, .spread = givenSpread}); });
}

void worldConfigureNavigation(const PyWorld& self, float givenCellSize, int givenMaxTiles, bool givenUsesHostMesh, float givenCongestionWeight, int givenRebakeBudget, int givenSearchBudget, int givenFieldMegabytes) {
    self.with([&](World& world) { return world.navigation().configure(NavigationDef{.cellSize = givenCellSize, .maxTiles = givenMaxTiles, .usesHostMesh = givenUsesHostMesh, .congestionWeight = givenCongestionWeight, .rebakeBudget = givenRebakeBudget, .searchBudget = givenSearchBudget, .fieldMegabytes = givenFieldMegabytes}); });
}

void worldSetSurfaceCosts(const PyWorld& self, const ArrayLike& givenSurface, const ArrayOrNone& givenCost) {
    std::vector<SurfaceCost> ownSurfaces(Input<std::uint32_t>(givenSurface, "surface").size());
    fillColumn(ownSurfaces, &SurfaceCost::surface, givenSurface, "surface");
    fillColumn(ownSurfaces, &SurfaceCost::cost, givenCost, "cost");
    self.with([&](World& world) { return world.navigation().setSurfaceCosts(ownSurfaces); });
}

void worldBakeNavigation(const PyWorld& self, CharacterType givenType) {
    self.with([&](World& world) { return world.navigation().bake(givenType); });
}

auto worldIsRebaking(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.navigation().isRebaking(); });
    return result;
}

auto worldReadNavigation(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<NavProgress>> ownProgress(ownCharacters.size());
    self.query([&](const World& world) { return world.navigation().read(ownCharacters.all(), elementsOf<NavProgress>(ownProgress)); });
    return recordsOf(ownProgress);
}

auto worldPathLengths(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<float>> ownLengths(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().distances(givenType, ownStarts.all(), ownGoals.each(), elementsOf<float>(ownLengths)); });
    return toNumpy(std::move(ownLengths));
}

auto worldReachable(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<bool>> ownAnswers(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().reachable(givenType, ownStarts.all(), ownGoals.each(), elementsOf<bool>(ownAnswers)); });
    return toNumpy(std::move(ownAnswers));
}

auto worldNearestNavPoints(const PyWorld& self, CharacterType givenType, const ArrayLike& givenPoints, float givenRange) {
    const Input<Vec3d> ownPoints(givenPoints, "points");
    std::vector<Stored<NavPoint>> ownNearest(ownPoints.size());
    self.query([&](const World& world) { return world.navigation().nearestPoints(givenType, ownPoints.all(), givenRange, elementsOf<NavPoint>(ownNearest)); });
    return recordsOf(ownNearest);
}

auto worldRandomNavPoints(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, float givenRadius, std::uint64_t givenSeed) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    std::vector<Stored<NavPoint>> ownPoints(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().randomPoints(givenType, ownStarts.all(), givenRadius, givenSeed, elementsOf<NavPoint>(ownPoints)); });
    return recordsOf(ownPoints);
}

auto worldWalkStraight(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<NavPoint>> ownEnds(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().walkStraight(givenType, ownStarts.all(), ownGoals.each(), elementsOf<NavPoint>(ownEnds)); });
    return recordsOf(ownEnds);
}

auto meshDistances(const PyNavMesh& self, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<float>> ownLengths(ownStarts.size());
    self.query([&](const NavMesh& mesh) { return mesh.distances(ownStarts.all(), ownGoals.each(), elementsOf<float>(ownLengths)); });
    return toNumpy(std::move(ownLengths));
}

auto meshReachable(const PyNavMesh& self, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<bool>> ownAnswers(ownStarts.size());
    self.query([&](const NavMesh& mesh) { return mesh.reachable(ownStarts.all(), ownGoals.each(), elementsOf<bool>(ownAnswers)); });
    return toNumpy(std::move(ownAnswers));
}

auto meshNearestPoints(const PyNavMesh& self, const ArrayLike& givenPoints, float givenRange) {
    const Input<Vec3d> ownPoints(givenPoints, "points");
    std::vector<Stored<NavPoint>> ownNearest(ownPoints.size());
    self.query([&](const NavMesh& mesh) { return mesh.nearestPoints(ownPoints.all(), givenRange, elementsOf<NavPoint>(ownNearest)); });
    return recordsOf(ownNearest);
}

auto meshRandomPoints(const PyNavMesh& self, const ArrayLike& givenStarts, float givenRadius, std::uint64_t givenSeed) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    std::vector<Stored<NavPoint>> ownPoints(ownStarts.size());
    self.query([&](const NavMesh& mesh) { return mesh.randomPoints(ownStarts.all(), givenRadius, givenSeed, elementsOf<NavPoint>(ownPoints)); });
    return recordsOf(ownPoints);
}

auto meshWalkStraight(const PyNavMesh& self, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<NavPoint>> ownEnds(ownStarts.size());
    self.query([&](const NavMesh& mesh) { return mesh.walkStraight(ownStarts.all(), ownGoals.each(), elementsOf<NavPoint>(ownEnds)); });
    return recordsOf(ownEnds);
}

void worldRebuildOctree(const PyWorld& self) {
    self.with([&](World& world) { return world.rebuildOctree(); });
}

void worldStep(const PyWorld& self, float givenSeconds) {
    self.with([&](World& world) { return world.step(givenSeconds); });
}

auto worldStateHash(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.stateHash(); });
    return result;
}

void worldClearActivation(const PyWorld& self) {
    self.with([&](World& world) { return world.clearActivation(); });
}

void worldShift(const PyWorld& self, const ArrayLike& givenOffset) {
    const auto ownOffset = oneOf<Vec3d>(givenOffset, "offset");
    self.with([&](World& world) { return world.shift(ownOffset); });
}

}  // namespace

void bindGeneratedCalls(Classes& classes) {
    classes.abilities.def("knows_tag", abilitiesKnowsTag, "name"_a);
    classes.abilities.def("effect_ui_text", abilitiesEffectUiText, "effect"_a);
    classes.abilities.def("describe", abilitiesDescribe, "character"_a, "Its tags, attributes, effects and abilities, for people to read.");
    classes.abilities.def("add_tag", abilitiesAddTag, "characters"_a, "tag"_a, "count"_a = 1);
    classes.abilities.def("remove_tag", abilitiesRemoveTag, "characters"_a, "tag"_a, "count"_a = 1);
    classes.abilities.def("count_tag", abilitiesCountTag, "characters"_a, "tag"_a, "exact"_a = false, "Counts the tag's children too, unless `exact`.");
    classes.abilities.def("listen", abilitiesListen, "tag"_a, "to"_a = "gained_or_lost", "Has the tag's changes and gameplay events reported.");
    classes.abilities.def("set_attribute", abilitiesSetAttribute, "characters"_a, "name"_a, "bases"_a);
    classes.abilities.def("remove_attribute", abilitiesRemoveAttribute, "characters"_a, "name"_a);
    classes.abilities.def("release_specs", abilitiesReleaseSpecs, "specs"_a);
    classes.abilities.def("remove_active_effects", abilitiesRemoveActiveEffects, "characters"_a, "serials"_a, "stacks"_a = 0, "Takes off this many stacks, or all for 0.");
    classes.abilities.def("grant", abilitiesGrantAtLevels, "characters"_a, "ability"_a, "level"_a = 1.0F, "Granting it again changes its level.");
    classes.abilities.def("revoke", abilitiesRevoke, "characters"_a, "ability"_a);
    classes.abilities.def("send", abilitiesSend, "characters"_a, "tag"_a, "instigators"_a = nb::none(), "targets"_a = nb::none(), "magnitudes"_a = nb::none(), "places"_a = nb::none());
    classes.abilities.def("block_input", abilitiesBlockInput, "characters"_a, "input"_a, "blocked"_a = true);
    classes.abilities.def("cancel", abilitiesCancel, "characters"_a, "ability"_a);
    classes.abilities.def("set_cancellable", abilitiesSetCancellable, "characters"_a, "serials"_a, "cancellable"_a);
    classes.abilities.def("ability_seconds", abilitiesAbilitySeconds, "The sum of all steps.");
    classes.abilities.def("active_effect_count", abilitiesActiveEffectCount);
    classes.abilities.def("ability_memory_bytes", abilitiesAbilityMemoryBytes);
    classes.abilities.def("ability_state_hash", abilitiesAbilityStateHash, "Of the tags, attributes, effects and abilities alone.");
    classes.abilities.standalone.def("remove", abilitiesRemoveAbilityOwners, "characters"_a, "Removes them from a standalone ability system, with their effects and abilities, and without events.");
    classes.abilities.standalone.def("step", abilitiesStep, "seconds"_a);
    classes.animator.def("play", animatorPlay, "characters"_a, "clip"_a, "rate"_a = 1.0F, "loops"_a = false, "allows_turning"_a = false, "start_times"_a = nb::none());
    classes.animator.def("supply_motion", animatorSupplyMotion, "characters"_a, "translations"_a, "turns"_a = nb::none(), "warp"_a = nb::none(), "remaining_translations"_a = nb::none(), "remaining_turns"_a = nb::none(), "remaining_seconds"_a = nb::none(), "The next step's root motion from your own animation system, along each one's axes.");
    classes.animator.def("stop", animatorStop, "characters"_a);
    classes.animator.def("set_play_rate", animatorSetPlayRate, "characters"_a, "rates"_a);
    classes.animator.def("set_play_time", animatorSetPlayTime, "characters"_a, "times"_a);
    classes.animator.def("disable_windows", animatorDisableWindows, "characters"_a, "windows"_a = 0xFFFFFFFFU, "These windows, a bit each, do nothing until they next end.");
    classes.animator.def("playback", animatorReadPlayback, "characters"_a, "All zero for one who plays nothing.");
    classes.animator.def("set_targets", animatorSetTargets, "characters"_a, "name"_a, "positions"_a = nb::none(), "yaws"_a = nb::none(), "follow"_a = nb::none(), "markers"_a = nb::none(), "tracking"_a = "always", "offset"_a = nb::make_tuple(0, 0, 0), "offset_frame"_a = "target", "yaw_offset"_a = 0.0F, "Give positions, characters to follow, or markers.");
    classes.animator.def("remove_targets", animatorRemoveTargets, "characters"_a, "name"_a);
    classes.animator.def("add_marker", animatorAddMarker, "position"_a, "yaw"_a = 0.0F, "A pose that you move and targets follow.");
    classes.animator.def("move_markers", animatorMoveMarkers, "markers"_a, "positions"_a, "yaws"_a = nb::none());
    classes.animator.def("remove_marker", animatorRemoveMarker, "marker"_a);
    classes.animator.def("apply_source", animatorApplySource, "characters"_a, "source"_a, "vectors"_a = nb::none(), "Each vector is a velocity, a point or a direction, by the source's kind.");
    classes.animator.def("remove_source", animatorRemoveSource, "characters"_a, "source"_a);
    classes.animator.standalone.def("step", animatorStep, "seconds"_a, "feet"_a, "yaws"_a = 0.0F, "half_heights"_a = nb::none(), "Takes where the characters are now, by their index. Then read root_motions().");
    classes.animator.standalone.def("forget", animatorForget, "characters"_a, "A standalone animator drops all that it holds for these, without events.");
    classes.world.def("add_type", worldAddType, "character"_a);
    classes.world.def("spawn", worldSpawn, "type"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "user_bits"_a = nb::none(), "gravity_directions"_a = nb::none(), "Returns a handle for each position.");
    classes.world.def("remove", worldRemove, "characters"_a);
    classes.world.def("add_input", worldAddInput, "characters"_a, "inputs"_a, "relative_to_control"_a = false, "forced"_a = false);
    classes.world.def("ignore_input", worldIgnoreInput, "characters"_a, "ignored"_a = true);
    classes.world.def("add_look", worldAddLook, "characters"_a, "turns"_a);
    classes.world.def("set_control_rotation", worldSetControlRotation, "characters"_a, "rotations"_a);
    classes.world.def("set_rotation", worldSetRotation, "characters"_a, "rotations"_a);
    classes.world.def("hold_input", worldHoldInput, "characters"_a, "inputs"_a, "relative_to_control"_a = false);
    classes.world.def("wander", worldWander, "characters"_a, "Replaces their drive: full input on a new random heading every 1 to 3 s.");
    classes.world.def("seek", worldSeek, "characters"_a, "goals"_a, "arrival_radius"_a = SeekDef().arrivalRadius, "stuck_seconds"_a = SeekDef().stuckSeconds, "Replaces their drive: each heads straight for its goal and stops on it.");
    classes.world.def("follow_route", worldFollowRoute, "characters"_a, "waypoints"_a, "lengths"_a = nb::none(), "loops"_a = false, "arrival_radius"_a = SeekDef().arrivalRadius, "waypoint_radius"_a = SeekDef().waypointRadius, "stuck_seconds"_a = SeekDef().stuckSeconds, "`lengths` says how many waypoints are each one's; by default all follow all.");
    classes.world.def("request_velocity", worldRequestVelocity, "characters"_a, "velocities"_a, "Replaces their drive: each takes up this velocity as fast as it can.");
    classes.world.def("jump", worldJump, "characters"_a);
    classes.world.def("stop_jumping", worldStopJumping, "characters"_a);
    classes.world.def("crouch", worldCrouch, "characters"_a);
    classes.world.def("stand", worldStand, "characters"_a);
    classes.world.def("add_impulse", worldAddImpulse, "characters"_a, "impulses"_a, "ignores_mass"_a = false);
    classes.world.def("add_force", worldAddForce, "characters"_a, "forces"_a);
    classes.world.def("launch", worldLaunch, "characters"_a, "velocities"_a, "replaces_horizontal"_a = false, "replaces_vertical"_a = false);
    classes.world.def("set_velocity", worldSetVelocity, "characters"_a, "velocities"_a);
    classes.world.def("set_gravity_direction", worldSetGravityDirection, "characters"_a, "directions"_a, "The way that they fall outside all gravity volumes. Their capsules turn to it.");
    classes.world.def("teleport", worldTeleport, "characters"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "Puts them there at once. Empty velocities and yaws stay as they are.");
    classes.world.def("set_host_poses", worldSetHostPoses, "characters"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "For the player, or anyone else whom you move: where they are to be at the end of the next step.");
    classes.world.def("release", worldRelease, "characters"_a);
    classes.world.def("set_mode", worldSetMode, "characters"_a, "mode"_a);
    classes.world.def("set_mode", worldSetCustomMode, "characters"_a, "mode"_a);
    classes.world.def("slide_moves", worldSlideMoves, "characters"_a, "moves"_a, "Slides each one's move along the solid characters in its way. It moves nobody, and ignores the level.");
    classes.world.def("deepest_overlap", worldDeepestOverlap, "Between two who are solid to or avoid each other, as a share of the smaller radius, up to 2.");
    classes.world.def("set_type", worldSetType, "characters"_a, "type"_a);
    classes.world.def("set_groups", worldSetGroups, "characters"_a, "groups"_a);
    classes.world.def("set_solid", worldSetSolid, "characters"_a, "solid"_a);
    classes.world.def("set_avoids", worldSetAvoids, "characters"_a, "avoids"_a);
    classes.world.def("read_traits", worldReadTraits, "characters"_a, "Their types, groups, solidity and avoidance, with what their tags change.");
    classes.world.def("gaits", worldReadGaits, "characters"_a, "rewind"_a = 0.0F, "How their legs and clips are posed, `rewind` of the last step before its end.");
    classes.world.def("remove_piece", worldRemovePiece, "placement"_a);
    classes.world.def("contains_piece", worldContainsPiece, "placement"_a);
    classes.world.def("level_triangle_count", worldLevelTriangleCount, "Counts a piece once for each placement.");
    classes.world.def("set_viewpoints", worldSetViewpoints, "viewpoints"_a, "reduced_distance"_a = LodDef().reducedDistance, "far_distance"_a = LodDef().farDistance, "reduced_rate"_a = LodDef().reducedRate, "far_rate"_a = LodDef().farRate, "far_avoidance"_a = LodDef().farAvoidance, "groups"_a = LodDef().groups, "Characters far from all of these are simulated in less detail. With none, everyone returns to the full level.");
    classes.world.def("read_lods", worldReadLods, "characters"_a);
    classes.world.def("navigate", worldNavigate, "characters"_a, "goals"_a, "nearest"_a = NavigateDef().nearest, "arrival_radius"_a = NavigateDef().arrivalRadius, "stuck_seconds"_a = NavigateDef().stuckSeconds, "spread"_a = NavigateDef().spread, "Replaces their drive: each finds its way to a goal. Give one goal, one each, or several with `nearest`.");
    classes.world.def("chase", worldChase, "characters"_a, "targets"_a, "nearest"_a = NavigateDef().nearest, "arrival_radius"_a = NavigateDef().arrivalRadius, "stuck_seconds"_a = NavigateDef().stuckSeconds, "spread"_a = NavigateDef().spread, "The same, to characters wherever they go.");
    classes.world.def("configure_navigation", worldConfigureNavigation, "cell_size"_a = NavigationDef().cellSize, "max_tiles"_a = NavigationDef().maxTiles, "uses_host_mesh"_a = NavigationDef().usesHostMesh, "congestion_weight"_a = NavigationDef().congestionWeight, "rebake_budget"_a = NavigationDef().rebakeBudget, "search_budget"_a = NavigationDef().searchBudget, "field_megabytes"_a = NavigationDef().fieldMegabytes);
    classes.world.def("set_surface_costs", worldSetSurfaceCosts, "surface"_a, "cost"_a = nb::none(), "Replaces the earlier ones.");
    classes.world.def("bake_navigation", worldBakeNavigation, "type"_a, "Bakes a type's mesh now, as its first order would. The queries need that.");
    classes.world.def("is_rebaking", worldIsRebaking, "Whether the meshes have yet to catch up with a change of the level.");
    classes.world.def("read_navigation", worldReadNavigation, "characters"_a);
    classes.world.def("path_lengths", worldPathLengths, "type"_a, "starts"_a, "goals"_a, "Along the ground plane; infinite where there is no way.");
    classes.world.def("reachable", worldReachable, "type"_a, "starts"_a, "goals"_a);
    classes.world.def("nearest_nav_points", worldNearestNavPoints, "type"_a, "points"_a, "range"_a, "The nearest place on the mesh within the range.");
    classes.world.def("random_nav_points", worldRandomNavPoints, "type"_a, "starts"_a, "radius"_a, "seed"_a = 1, "Places within the radius that can be reached from each start.");
    classes.world.def("walk_straight", worldWalkStraight, "type"_a, "starts"_a, "goals"_a, "How far a straight walk gets.");
    classes.mesh.def("distances", meshDistances, "starts"_a, "goals"_a, "Along the ground plane; infinite where there is no way.");
    classes.mesh.def("reachable", meshReachable, "starts"_a, "goals"_a);
    classes.mesh.def("nearest_points", meshNearestPoints, "points"_a, "range"_a, "The nearest place on the mesh within the range.");
    classes.mesh.def("random_points", meshRandomPoints, "starts"_a, "radius"_a, "seed"_a = 1, "Places within the radius that can be reached from each start.");
    classes.mesh.def("walk_straight", meshWalkStraight, "starts"_a, "goals"_a, "How far a straight walk gets.");
    classes.world.def("rebuild_octree", worldRebuildOctree, "For queries that must see who has been spawned, removed or posed since the last step.");
    classes.world.def("step", worldStep, "seconds"_a);
    classes.world.def("state_hash", worldStateHash, "Equal on every machine, and in every language, for the same calls.");
    classes.world.def("clear_activation", worldClearActivation);
    classes.world.def("shift", worldShift, "offset"_a, "Adds this to every position, for a host that rebases its own.");
}

}  // namespace throng::python
