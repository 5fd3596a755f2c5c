// clang-format off: generated from core/schema by tools/schema/generate.py
#include "bindings/python/generated.hpp"

#include "throng/ability_system.hpp"
#include "throng/animator.hpp"
#include "throng/level.hpp"
#include "throng/navigation.hpp"
#include "throng/world.hpp"

namespace throng::python {
namespace {

auto callKnowsTag(const PyWorld& self, std::string_view givenName) {
    auto result = self.query([&](const World& world) { return world.abilities().knowsTag(givenName); });
    return result;
}

auto callEffectUiText(const PyWorld& self, std::string_view givenEffect) {
    auto result = self.query([&](const World& world) { return std::string(check(world.abilities().uiTextOf(check(world.abilities().findEffect(givenEffect))))); });
    return result;
}

auto callDescribe(const PyWorld& self, std::uint64_t givenCharacter) {
    auto result = self.query([&](const World& world) { return std::string(check(world.abilities().describe(std::bit_cast<Character>(givenCharacter)))); });
    return result;
}

void callAddTag(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenTag, int givenCount) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().addTag(ownCharacters.all(), check(world.abilities().findTag(givenTag)), givenCount); });
}

void callRemoveTag(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenTag, int givenCount) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().removeTag(ownCharacters.all(), check(world.abilities().findTag(givenTag)), givenCount); });
}

auto callCountTag(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenTag, bool givenExact) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<std::uint32_t>> ownCounts(ownCharacters.size());
    self.query([&](const World& world) { return world.abilities().countTag(ownCharacters.all(), check(world.abilities().findTag(givenTag)), elementsOf<std::uint32_t>(ownCounts), givenExact); });
    return toNumpy(std::move(ownCounts));
}

void callListen(const PyWorld& self, std::string_view givenTag, std::string_view givenTo) {
    self.with([&](World& world) { return world.abilities().listen(check(world.abilities().findTag(givenTag)), static_cast<TagListening>(choose("to", givenTo, {"nothing", "gained_or_lost", "every_count"}))); });
}

void callSetAttribute(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenName, const ArrayLike& givenBases) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownBases(givenBases, "bases", ownCharacters.size());
    self.with([&](World& world) { return world.abilities().setBase(ownCharacters.all(), check(world.abilities().findAttribute(givenName)), ownBases.each()); });
}

void callRemoveAttribute(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenName) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().removeAttribute(ownCharacters.all(), check(world.abilities().findAttribute(givenName))); });
}

void callReleaseSpecs(const PyWorld& self, const ArrayLike& givenSpecs) {
    const Input<EffectSpec> ownSpecs(givenSpecs, "specs");
    self.with([&](World& world) { return world.abilities().release(ownSpecs.all()); });
}

void callRemoveActiveEffects(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenSerials, int givenStacks) {
    const auto ownEffects = lastingOf<ActiveEffect>(givenCharacters, givenSerials);
    self.with([&](World& world) { return world.abilities().removeEffects(ownEffects, givenStacks); });
}

void callGrantAtLevels(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenAbility, const ArrayLike& givenLevel) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownLevels(givenLevel, "level", ownCharacters.size());
    self.with([&](World& world) { return world.abilities().grant(ownCharacters.all(), check(world.abilities().findAbility(givenAbility)), ownLevels.each()); });
}

void callRevoke(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenAbility) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().revoke(ownCharacters.all(), check(world.abilities().findAbility(givenAbility))); });
}

void callSend(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenTag, const ArrayOrNone& givenInstigators, const ArrayOrNone& givenTargets, const ArrayOrNone& givenMagnitudes, const ArrayOrNone& givenPlaces) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Character> ownInstigators(givenInstigators, "instigators", ownCharacters.size());
    const Input<Character> ownTargets(givenTargets, "targets", ownCharacters.size());
    const Input<float> ownMagnitudes(givenMagnitudes, "magnitudes", ownCharacters.size());
    const Input<Vec3d> ownPlaces(givenPlaces, "places", ownCharacters.size());
    self.with([&](World& world) { return world.abilities().send(ownCharacters.all(), {check(world.abilities().findTag(givenTag)), ownInstigators.each(), ownTargets.each(), ownMagnitudes.each(), ownPlaces.each()}); });
}

void callBlockInput(const PyWorld& self, const ArrayLike& givenCharacters, int givenInput, bool givenBlocked) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().blockInput(ownCharacters.all(), givenInput, givenBlocked); });
}

void callCancel(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenAbility) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.abilities().cancel(ownCharacters.all(), check(world.abilities().findAbility(givenAbility))); });
}

void callSetCancellable(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenSerials, bool givenCancellable) {
    const auto ownActivations = lastingOf<ActiveAbility>(givenCharacters, givenSerials);
    self.with([&](World& world) { return world.abilities().setCancellable(ownActivations, givenCancellable); });
}

auto callAbilitySeconds(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.abilities().seconds(); });
    return result;
}

auto callActiveEffectCount(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.abilities().activeEffectCount(); });
    return result;
}

auto callAbilityMemoryBytes(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.abilities().memoryBytes(); });
    return result;
}

auto callAbilityStateHash(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.abilities().stateHash(); });
    return result;
}

void callPlay(const PyWorld& self, const ArrayLike& givenCharacters, Clip givenClip, float givenRate, bool givenLoops, bool givenAllowsTurning, const ArrayOrNone& givenStartTimes) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownStartTimes(givenStartTimes, "start_times", ownCharacters.size());
    self.with([&](World& world) { return world.animator().play(ownCharacters.all(), {givenClip, givenRate, givenLoops, givenAllowsTurning, ownStartTimes.each()}); });
}

void callSupplyMotion(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTranslations, const ArrayOrNone& givenTurns, std::optional<Clip> givenWarp, const ArrayOrNone& givenRemainingTranslations, const ArrayOrNone& givenRemainingTurns, const ArrayOrNone& givenRemainingSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<RootDelta> ownDeltas(ownCharacters.size());
    fillColumn(ownDeltas, &RootDelta::translation, givenTranslations, "translations");
    fillColumn(ownDeltas, &RootDelta::turn, givenTurns, "turns");
    for (auto& row : ownDeltas) row.warp = givenWarp.value_or(Clip());
    fillColumn(ownDeltas, &RootDelta::remainingTranslation, givenRemainingTranslations, "remaining_translations");
    fillColumn(ownDeltas, &RootDelta::remainingTurn, givenRemainingTurns, "remaining_turns");
    fillColumn(ownDeltas, &RootDelta::remainingSeconds, givenRemainingSeconds, "remaining_seconds");
    self.with([&](World& world) { return world.animator().supply(ownCharacters.all(), ownDeltas); });
}

void callStop(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.animator().stop(ownCharacters.all()); });
}

void callSetPlayRate(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenRates) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownRates(givenRates, "rates", ownCharacters.size());
    self.with([&](World& world) { return world.animator().setRate(ownCharacters.all(), ownRates.each()); });
}

void callSetPlayTime(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTimes) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<float> ownTimes(givenTimes, "times", ownCharacters.size());
    self.with([&](World& world) { return world.animator().setTime(ownCharacters.all(), ownTimes.each()); });
}

void callDisableWindows(const PyWorld& self, const ArrayLike& givenCharacters, std::uint32_t givenWindows) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.animator().disableWindows(ownCharacters.all(), givenWindows); });
}

auto callReadPlayback(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<Playback>> ownPlaybacks(ownCharacters.size());
    self.query([&](const World& world) { return world.animator().read(ownCharacters.all(), elementsOf<Playback>(ownPlaybacks)); });
    return recordsOf(ownPlaybacks);
}

void callSetTargets(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenName, const ArrayOrNone& givenPositions, const ArrayOrNone& givenYaws, const ArrayOrNone& givenFollow, const ArrayOrNone& givenMarkers, std::string_view givenTracking, const ArrayLike& givenOffset, std::string_view givenOffsetFrame, float givenYawOffset) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownPositions(givenPositions, "positions", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    const Input<Character> ownFollow(givenFollow, "follow", ownCharacters.size());
    const Input<Marker> ownMarkers(givenMarkers, "markers", ownCharacters.size());
    const auto ownOffset = oneOf<Vec3>(givenOffset, "offset");
    self.with([&](World& world) { return world.animator().setTargets(ownCharacters.all(), givenName, {ownPositions.each(), ownYaws.each(), ownFollow.each(), ownMarkers.each(), static_cast<Tracking>(choose("tracking", givenTracking, {"always", "until_window_opens", "never"})), ownOffset, static_cast<OffsetFrame>(choose("offset_frame", givenOffsetFrame, {"target", "toward_owner", "world"})), givenYawOffset}); });
}

void callRemoveTargets(const PyWorld& self, const ArrayLike& givenCharacters, std::string_view givenName) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.animator().removeTargets(ownCharacters.all(), givenName); });
}

auto callAddMarker(const PyWorld& self, const ArrayLike& givenPosition, float givenYaw) {
    const auto ownPosition = oneOf<Vec3d>(givenPosition, "position");
    auto result = self.with([&](World& world) { return world.animator().addMarker(ownPosition, givenYaw); });
    return std::bit_cast<std::uint64_t>(result);
}

void callMoveMarkers(const PyWorld& self, const ArrayLike& givenMarkers, const ArrayLike& givenPositions, const ArrayOrNone& givenYaws) {
    const Input<Marker> ownMarkers(givenMarkers, "markers");
    const Input<Vec3d> ownPositions(givenPositions, "positions", ownMarkers.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownMarkers.size());
    self.with([&](World& world) { return world.animator().moveMarkers(ownMarkers.all(), ownPositions.each(), ownYaws.each()); });
}

void callRemoveMarker(const PyWorld& self, std::uint64_t givenMarker) {
    self.with([&](World& world) { return world.animator().removeMarker(std::bit_cast<Marker>(givenMarker)); });
}

void callApplySource(const PyWorld& self, const ArrayLike& givenCharacters, Source givenSource, const ArrayOrNone& givenVectors) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownVectors(givenVectors, "vectors", ownCharacters.size());
    self.with([&](World& world) { return world.animator().applySource(ownCharacters.all(), givenSource, ownVectors.each()); });
}

void callRemoveSource(const PyWorld& self, const ArrayLike& givenCharacters, Source givenSource) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.animator().removeSource(ownCharacters.all(), givenSource); });
}

auto callAddType(const PyWorld& self, CharacterDef givenCharacter) {
    auto result = self.with([&](World& world) { return world.addType(givenCharacter); });
    return result;
}

auto callSpawn(const PyWorld& self, CharacterType givenType, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws, const ArrayOrNone& givenUserBits) {
    const Input<Vec3d> ownFeet(givenFeet, "feet");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownFeet.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownFeet.size());
    const Input<std::uint64_t> ownUserBits(givenUserBits, "user_bits", ownFeet.size());
    std::vector<Stored<Character>> ownCharacters(ownFeet.size());
    self.with([&](World& world) { return world.spawn({givenType, ownFeet.all(), ownVelocities.each(), ownYaws.each(), ownUserBits.each()}, elementsOf<Character>(ownCharacters)); });
    return toNumpy(std::move(ownCharacters));
}

void callRemove(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.remove(ownCharacters.all()); });
}

void callAddInput(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenInputs, bool givenRelativeToControl, bool givenForced) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownInputs(givenInputs, "inputs", ownCharacters.size());
    self.with([&](World& world) { return world.addInput(ownCharacters.all(), ownInputs.each(), {givenRelativeToControl, givenForced}); });
}

void callIgnoreInput(const PyWorld& self, const ArrayLike& givenCharacters, bool givenIgnored) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.ignoreInput(ownCharacters.all(), givenIgnored); });
}

void callAddLook(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTurns) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownTurns(givenTurns, "turns", ownCharacters.size());
    self.with([&](World& world) { return world.addLook(ownCharacters.all(), ownTurns.each()); });
}

void callSetControlRotation(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenRotations) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownRotations(givenRotations, "rotations", ownCharacters.size());
    self.with([&](World& world) { return world.setControlRotation(ownCharacters.all(), ownRotations.each()); });
}

void callSetRotation(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenRotations) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Rotator> ownRotations(givenRotations, "rotations", ownCharacters.size());
    self.with([&](World& world) { return world.setRotation(ownCharacters.all(), ownRotations.each()); });
}

void callHoldInput(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenInputs, bool givenRelativeToControl) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownInputs(givenInputs, "inputs", ownCharacters.size());
    self.with([&](World& world) { return world.holdInput(ownCharacters.all(), ownInputs.each(), {givenRelativeToControl}); });
}

void callWander(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.wander(ownCharacters.all()); });
}

void callSeek(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGoals, float givenArrivalRadius, float givenStuckSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownCharacters.size());
    self.with([&](World& world) { return world.seek(ownCharacters.all(), ownGoals.each(), SeekDef{.arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds}); });
}

void callFollowRoute(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenWaypoints, const ArrayOrNone& givenLengths, bool givenLoops, float givenArrivalRadius, float givenWaypointRadius, float givenStuckSeconds) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownWaypoints(givenWaypoints, "waypoints");
    const Input<std::uint32_t> ownLengths(givenLengths, "lengths", ownCharacters.size());
    self.with([&](World& world) { return world.followRoute(ownCharacters.all(), {ownWaypoints.all(), ownLengths.each(), givenLoops, SeekDef{.arrivalRadius = givenArrivalRadius, .waypointRadius = givenWaypointRadius, .stuckSeconds = givenStuckSeconds}}); });
}

void callRequestVelocity(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.requestVelocity(ownCharacters.all(), ownVelocities.each()); });
}

void callJump(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.jump(ownCharacters.all()); });
}

void callStopJumping(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.stopJumping(ownCharacters.all()); });
}

void callCrouch(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.crouch(ownCharacters.all()); });
}

void callStand(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.stand(ownCharacters.all()); });
}

void callAddImpulse(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenImpulses, bool givenIgnoresMass) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownImpulses(givenImpulses, "impulses", ownCharacters.size());
    self.with([&](World& world) { return world.addImpulse(ownCharacters.all(), ownImpulses.each(), {givenIgnoresMass}); });
}

void callAddForce(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenForces) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownForces(givenForces, "forces", ownCharacters.size());
    self.with([&](World& world) { return world.addForce(ownCharacters.all(), ownForces.each()); });
}

void callLaunch(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities, bool givenReplacesHorizontal, bool givenReplacesVertical) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.launch(ownCharacters.all(), ownVelocities.each(), {givenReplacesHorizontal, givenReplacesVertical}); });
}

void callSetVelocity(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenVelocities) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    self.with([&](World& world) { return world.setVelocity(ownCharacters.all(), ownVelocities.each()); });
}

void callTeleport(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownFeet(givenFeet, "feet", ownCharacters.size());
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    self.with([&](World& world) { return world.teleport(ownCharacters.all(), {ownFeet.each(), ownVelocities.each(), ownYaws.each()}); });
}

void callSetHostPoses(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenFeet, const ArrayOrNone& givenVelocities, const ArrayOrNone& givenYaws) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownFeet(givenFeet, "feet", ownCharacters.size());
    const Input<Vec3> ownVelocities(givenVelocities, "velocities", ownCharacters.size());
    const Input<float> ownYaws(givenYaws, "yaws", ownCharacters.size());
    self.with([&](World& world) { return world.setHostPoses(ownCharacters.all(), {ownFeet.each(), ownVelocities.each(), ownYaws.each()}); });
}

void callRelease(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.release(ownCharacters.all()); });
}

void callSetMode(const PyWorld& self, const ArrayLike& givenCharacters, MovementMode givenMode) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setMode(ownCharacters.all(), givenMode); });
}

void callSetCustomMode(const PyWorld& self, const ArrayLike& givenCharacters, CustomMode givenMode) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setMode(ownCharacters.all(), givenMode); });
}

auto callSlideMoves(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenMoves) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3> ownMoves(givenMoves, "moves", ownCharacters.size());
    std::vector<Stored<SlidMove>> ownResults(ownCharacters.size());
    self.query([&](const World& world) { return world.slideMoves(ownCharacters.all(), ownMoves.each(), elementsOf<SlidMove>(ownResults)); });
    return recordsOf(ownResults);
}

auto callDeepestOverlap(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.deepestOverlap(); });
    return result;
}

void callSetType(const PyWorld& self, const ArrayLike& givenCharacters, CharacterType givenType) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setType(ownCharacters.all(), givenType); });
}

void callSetGroups(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGroups) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<std::uint32_t> ownGroups(givenGroups, "groups", ownCharacters.size());
    self.with([&](World& world) { return world.setGroups(ownCharacters.all(), ownGroups.each()); });
}

void callSetSolid(const PyWorld& self, const ArrayLike& givenCharacters, bool givenSolid) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setSolid(ownCharacters.all(), givenSolid); });
}

void callSetAvoids(const PyWorld& self, const ArrayLike& givenCharacters, bool givenAvoids) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    self.with([&](World& world) { return world.setAvoids(ownCharacters.all(), givenAvoids); });
}

auto callReadTraits(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<CharacterTraits>> ownTraits(ownCharacters.size());
    self.query([&](const World& world) { return world.readTraits(ownCharacters.all(), elementsOf<CharacterTraits>(ownTraits)); });
    return recordsOf(ownTraits);
}

void callRemovePiece(const PyWorld& self, Placement givenPlacement) {
    self.with([&](World& world) { return world.level().remove(givenPlacement); });
}

auto callContainsPiece(const PyWorld& self, Placement givenPlacement) {
    auto result = self.query([&](const World& world) { return world.level().contains(givenPlacement); });
    return result;
}

auto callLevelTriangleCount(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.level().triangleCount(); });
    return result;
}

void callNavigate(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenGoals, bool givenNearest, float givenArrivalRadius, float givenStuckSeconds, float givenSpread) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Vec3d> ownGoals(givenGoals, "goals");
    self.with([&](World& world) { return world.navigate(ownCharacters.all(), ownGoals.all(), NavigateDef{.nearest = givenNearest, .arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds, .spread = givenSpread}); });
}

void callChase(const PyWorld& self, const ArrayLike& givenCharacters, const ArrayLike& givenTargets, bool givenNearest, float givenArrivalRadius, float givenStuckSeconds, float givenSpread) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    const Input<Character> ownTargets(givenTargets, "targets");
    self.with([&](World& world) { return world.chase(ownCharacters.all(), ownTargets.all(), NavigateDef{.nearest = givenNearest, .arrivalRadius = givenArrivalRadius, .stuckSeconds = givenStuckSeconds, .spread = givenSpread}); });
}

void callConfigureNavigation(const PyWorld& self, float givenCellSize, int givenMaxTiles, bool givenUsesHostMesh, float givenCongestionWeight, int givenRebakeBudget, int givenSearchBudget, int givenFieldMegabytes) {
    self.with([&](World& world) { return world.navigation().configure(NavigationDef{.cellSize = givenCellSize, .maxTiles = givenMaxTiles, .usesHostMesh = givenUsesHostMesh, .congestionWeight = givenCongestionWeight, .rebakeBudget = givenRebakeBudget, .searchBudget = givenSearchBudget, .fieldMegabytes = givenFieldMegabytes}); });
}

void callSetSurfaceCosts(const PyWorld& self, const ArrayLike& givenSurface, const ArrayOrNone& givenCost) {
    std::vector<SurfaceCost> ownSurfaces(Input<std::uint32_t>(givenSurface, "surface").size());
    fillColumn(ownSurfaces, &SurfaceCost::surface, givenSurface, "surface");
    fillColumn(ownSurfaces, &SurfaceCost::cost, givenCost, "cost");
    self.with([&](World& world) { return world.navigation().setSurfaceCosts(ownSurfaces); });
}

void callBakeNavigation(const PyWorld& self, CharacterType givenType) {
    self.with([&](World& world) { return world.navigation().bake(givenType); });
}

auto callIsRebaking(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.navigation().isRebaking(); });
    return result;
}

auto callReadNavigation(const PyWorld& self, const ArrayLike& givenCharacters) {
    const Input<Character> ownCharacters(givenCharacters, "characters");
    std::vector<Stored<NavProgress>> ownProgress(ownCharacters.size());
    self.query([&](const World& world) { return world.navigation().read(ownCharacters.all(), elementsOf<NavProgress>(ownProgress)); });
    return recordsOf(ownProgress);
}

auto callPathLengths(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<float>> ownLengths(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().distances(givenType, ownStarts.all(), ownGoals.each(), elementsOf<float>(ownLengths)); });
    return toNumpy(std::move(ownLengths));
}

auto callReachable(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<bool>> ownAnswers(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().reachable(givenType, ownStarts.all(), ownGoals.each(), elementsOf<bool>(ownAnswers)); });
    return toNumpy(std::move(ownAnswers));
}

auto callNearestNavPoints(const PyWorld& self, CharacterType givenType, const ArrayLike& givenPoints, float givenRange) {
    const Input<Vec3d> ownPoints(givenPoints, "points");
    std::vector<Stored<NavPoint>> ownNearest(ownPoints.size());
    self.query([&](const World& world) { return world.navigation().nearestPoints(givenType, ownPoints.all(), givenRange, elementsOf<NavPoint>(ownNearest)); });
    return recordsOf(ownNearest);
}

auto callRandomNavPoints(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, float givenRadius, std::uint64_t givenSeed) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    std::vector<Stored<NavPoint>> ownPoints(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().randomPoints(givenType, ownStarts.all(), givenRadius, givenSeed, elementsOf<NavPoint>(ownPoints)); });
    return recordsOf(ownPoints);
}

auto callWalkStraight(const PyWorld& self, CharacterType givenType, const ArrayLike& givenStarts, const ArrayLike& givenGoals) {
    const Input<Vec3d> ownStarts(givenStarts, "starts");
    const Input<Vec3d> ownGoals(givenGoals, "goals", ownStarts.size());
    std::vector<Stored<NavPoint>> ownEnds(ownStarts.size());
    self.query([&](const World& world) { return world.navigation().walkStraight(givenType, ownStarts.all(), ownGoals.each(), elementsOf<NavPoint>(ownEnds)); });
    return recordsOf(ownEnds);
}

void callRebuildOctree(const PyWorld& self) {
    self.with([&](World& world) { return world.rebuildOctree(); });
}

void callStep(const PyWorld& self, float givenSeconds) {
    self.with([&](World& world) { return world.step(givenSeconds); });
}

auto callStateHash(const PyWorld& self) {
    auto result = self.query([&](const World& world) { return world.stateHash(); });
    return result;
}

void callClearActivation(const PyWorld& self) {
    self.with([&](World& world) { return world.clearActivation(); });
}

void callShift(const PyWorld& self, const ArrayLike& givenOffset) {
    const auto ownOffset = oneOf<Vec3d>(givenOffset, "offset");
    self.with([&](World& world) { return world.shift(ownOffset); });
}

}  // namespace

void bindGeneratedCalls(WorldClass& world) {
    world.def("knows_tag", callKnowsTag, "name"_a);
    world.def("effect_ui_text", callEffectUiText, "effect"_a);
    world.def("describe", callDescribe, "character"_a, "Its tags, attributes, effects and abilities, for people to read.");
    world.def("add_tag", callAddTag, "characters"_a, "tag"_a, "count"_a = 1);
    world.def("remove_tag", callRemoveTag, "characters"_a, "tag"_a, "count"_a = 1);
    world.def("count_tag", callCountTag, "characters"_a, "tag"_a, "exact"_a = false, "Counts the tag's children too, unless `exact`.");
    world.def("listen", callListen, "tag"_a, "to"_a = "gained_or_lost", "Has the tag's changes and gameplay events reported.");
    world.def("set_attribute", callSetAttribute, "characters"_a, "name"_a, "bases"_a);
    world.def("remove_attribute", callRemoveAttribute, "characters"_a, "name"_a);
    world.def("release_specs", callReleaseSpecs, "specs"_a);
    world.def("remove_active_effects", callRemoveActiveEffects, "characters"_a, "serials"_a, "stacks"_a = 0, "Takes off this many stacks, or all for 0.");
    world.def("grant", callGrantAtLevels, "characters"_a, "ability"_a, "level"_a = 1.0F, "Granting it again changes its level.");
    world.def("revoke", callRevoke, "characters"_a, "ability"_a);
    world.def("send", callSend, "characters"_a, "tag"_a, "instigators"_a = nb::none(), "targets"_a = nb::none(), "magnitudes"_a = nb::none(), "places"_a = nb::none());
    world.def("block_input", callBlockInput, "characters"_a, "input"_a, "blocked"_a = true);
    world.def("cancel", callCancel, "characters"_a, "ability"_a);
    world.def("set_cancellable", callSetCancellable, "characters"_a, "serials"_a, "cancellable"_a);
    world.def("ability_seconds", callAbilitySeconds, "The sum of all steps.");
    world.def("active_effect_count", callActiveEffectCount);
    world.def("ability_memory_bytes", callAbilityMemoryBytes);
    world.def("ability_state_hash", callAbilityStateHash, "Of the tags, attributes, effects and abilities alone.");
    world.def("play", callPlay, "characters"_a, "clip"_a, "rate"_a = 1.0F, "loops"_a = false, "allows_turning"_a = false, "start_times"_a = nb::none());
    world.def("supply_motion", callSupplyMotion, "characters"_a, "translations"_a, "turns"_a = nb::none(), "warp"_a = nb::none(), "remaining_translations"_a = nb::none(), "remaining_turns"_a = nb::none(), "remaining_seconds"_a = nb::none(), "The next step's root motion from your own animation system, along each one's axes.");
    world.def("stop", callStop, "characters"_a);
    world.def("set_play_rate", callSetPlayRate, "characters"_a, "rates"_a);
    world.def("set_play_time", callSetPlayTime, "characters"_a, "times"_a);
    world.def("disable_windows", callDisableWindows, "characters"_a, "windows"_a = 0xFFFFFFFFU, "These windows, a bit each, do nothing until they next end.");
    world.def("playback", callReadPlayback, "characters"_a, "All zero for one who plays nothing.");
    world.def("set_targets", callSetTargets, "characters"_a, "name"_a, "positions"_a = nb::none(), "yaws"_a = nb::none(), "follow"_a = nb::none(), "markers"_a = nb::none(), "tracking"_a = "always", "offset"_a = nb::make_tuple(0, 0, 0), "offset_frame"_a = "target", "yaw_offset"_a = 0.0F, "Give positions, characters to follow, or markers.");
    world.def("remove_targets", callRemoveTargets, "characters"_a, "name"_a);
    world.def("add_marker", callAddMarker, "position"_a, "yaw"_a = 0.0F, "A pose that you move and targets follow.");
    world.def("move_markers", callMoveMarkers, "markers"_a, "positions"_a, "yaws"_a = nb::none());
    world.def("remove_marker", callRemoveMarker, "marker"_a);
    world.def("apply_source", callApplySource, "characters"_a, "source"_a, "vectors"_a = nb::none(), "Each vector is a velocity, a point or a direction, by the source's kind.");
    world.def("remove_source", callRemoveSource, "characters"_a, "source"_a);
    world.def("add_type", callAddType, "character"_a);
    world.def("spawn", callSpawn, "type"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "user_bits"_a = nb::none(), "Returns a handle for each position.");
    world.def("remove", callRemove, "characters"_a);
    world.def("add_input", callAddInput, "characters"_a, "inputs"_a, "relative_to_control"_a = false, "forced"_a = false);
    world.def("ignore_input", callIgnoreInput, "characters"_a, "ignored"_a = true);
    world.def("add_look", callAddLook, "characters"_a, "turns"_a);
    world.def("set_control_rotation", callSetControlRotation, "characters"_a, "rotations"_a);
    world.def("set_rotation", callSetRotation, "characters"_a, "rotations"_a);
    world.def("hold_input", callHoldInput, "characters"_a, "inputs"_a, "relative_to_control"_a = false);
    world.def("wander", callWander, "characters"_a, "Replaces their drive: full input on a new random heading every 1 to 3 s.");
    world.def("seek", callSeek, "characters"_a, "goals"_a, "arrival_radius"_a = SeekDef().arrivalRadius, "stuck_seconds"_a = SeekDef().stuckSeconds, "Replaces their drive: each heads straight for its goal and stops on it.");
    world.def("follow_route", callFollowRoute, "characters"_a, "waypoints"_a, "lengths"_a = nb::none(), "loops"_a = false, "arrival_radius"_a = SeekDef().arrivalRadius, "waypoint_radius"_a = SeekDef().waypointRadius, "stuck_seconds"_a = SeekDef().stuckSeconds, "`lengths` says how many waypoints are each one's; by default all follow all.");
    world.def("request_velocity", callRequestVelocity, "characters"_a, "velocities"_a, "Replaces their drive: each takes up this velocity as fast as it can.");
    world.def("jump", callJump, "characters"_a);
    world.def("stop_jumping", callStopJumping, "characters"_a);
    world.def("crouch", callCrouch, "characters"_a);
    world.def("stand", callStand, "characters"_a);
    world.def("add_impulse", callAddImpulse, "characters"_a, "impulses"_a, "ignores_mass"_a = false);
    world.def("add_force", callAddForce, "characters"_a, "forces"_a);
    world.def("launch", callLaunch, "characters"_a, "velocities"_a, "replaces_horizontal"_a = false, "replaces_vertical"_a = false);
    world.def("set_velocity", callSetVelocity, "characters"_a, "velocities"_a);
    world.def("teleport", callTeleport, "characters"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "Puts them there at once. Empty velocities and yaws stay as they are.");
    world.def("set_host_poses", callSetHostPoses, "characters"_a, "feet"_a, "velocities"_a = nb::none(), "yaws"_a = nb::none(), "For the player, or anyone else whom you move: where they are to be at the end of the next step.");
    world.def("release", callRelease, "characters"_a);
    world.def("set_mode", callSetMode, "characters"_a, "mode"_a);
    world.def("set_mode", callSetCustomMode, "characters"_a, "mode"_a);
    world.def("slide_moves", callSlideMoves, "characters"_a, "moves"_a, "Slides each one's move along the solid characters in its way. It moves nobody, and ignores the level.");
    world.def("deepest_overlap", callDeepestOverlap, "Between two who are solid to or avoid each other, as a share of the smaller radius, up to 2.");
    world.def("set_type", callSetType, "characters"_a, "type"_a);
    world.def("set_groups", callSetGroups, "characters"_a, "groups"_a);
    world.def("set_solid", callSetSolid, "characters"_a, "solid"_a);
    world.def("set_avoids", callSetAvoids, "characters"_a, "avoids"_a);
    world.def("read_traits", callReadTraits, "characters"_a, "Their types, groups, solidity and avoidance, with what their tags change.");
    world.def("remove_piece", callRemovePiece, "placement"_a);
    world.def("contains_piece", callContainsPiece, "placement"_a);
    world.def("level_triangle_count", callLevelTriangleCount, "Counts a piece once for each placement.");
    world.def("navigate", callNavigate, "characters"_a, "goals"_a, "nearest"_a = NavigateDef().nearest, "arrival_radius"_a = NavigateDef().arrivalRadius, "stuck_seconds"_a = NavigateDef().stuckSeconds, "spread"_a = NavigateDef().spread, "Replaces their drive: each finds its way to a goal. Give one goal, one each, or several with `nearest`.");
    world.def("chase", callChase, "characters"_a, "targets"_a, "nearest"_a = NavigateDef().nearest, "arrival_radius"_a = NavigateDef().arrivalRadius, "stuck_seconds"_a = NavigateDef().stuckSeconds, "spread"_a = NavigateDef().spread, "The same, to characters wherever they go.");
    world.def("configure_navigation", callConfigureNavigation, "cell_size"_a = NavigationDef().cellSize, "max_tiles"_a = NavigationDef().maxTiles, "uses_host_mesh"_a = NavigationDef().usesHostMesh, "congestion_weight"_a = NavigationDef().congestionWeight, "rebake_budget"_a = NavigationDef().rebakeBudget, "search_budget"_a = NavigationDef().searchBudget, "field_megabytes"_a = NavigationDef().fieldMegabytes);
    world.def("set_surface_costs", callSetSurfaceCosts, "surface"_a, "cost"_a = nb::none(), "Replaces the earlier ones.");
    world.def("bake_navigation", callBakeNavigation, "type"_a, "Bakes a type's mesh now, as its first order would. The queries need that.");
    world.def("is_rebaking", callIsRebaking, "Whether the meshes have yet to catch up with a change of the level.");
    world.def("read_navigation", callReadNavigation, "characters"_a);
    world.def("path_lengths", callPathLengths, "type"_a, "starts"_a, "goals"_a, "Along the ground plane; infinite where there is no way.");
    world.def("reachable", callReachable, "type"_a, "starts"_a, "goals"_a);
    world.def("nearest_nav_points", callNearestNavPoints, "type"_a, "points"_a, "range"_a, "The nearest place on the mesh within the range.");
    world.def("random_nav_points", callRandomNavPoints, "type"_a, "starts"_a, "radius"_a, "seed"_a = 1, "Places within the radius that can be reached from each start.");
    world.def("walk_straight", callWalkStraight, "type"_a, "starts"_a, "goals"_a, "How far a straight walk gets.");
    world.def("rebuild_octree", callRebuildOctree, "For queries that must see who has been spawned, removed or posed since the last step.");
    world.def("step", callStep, "seconds"_a);
    world.def("state_hash", callStateHash, "Equal on every machine, and in every language, for the same calls.");
    world.def("clear_activation", callClearActivation);
    world.def("shift", callShift, "offset"_a, "Adds this to every position, for a host that rebases its own.");
}

}  // namespace throng::python
