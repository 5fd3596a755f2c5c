// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "core/schema/call.hpp"
#include "throng/ability_system.hpp"
#include "throng/activation.hpp"
#include "throng/animator.hpp"
#include "throng/avoidance.hpp"
#include "throng/client.hpp"
#include "throng/level.hpp"
#include "throng/mask.hpp"
#include "throng/navigation.hpp"
#include "throng/octree.hpp"
#include "throng/server.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Calls visit(ChangingCall) for each public call that changes its object.
template <class Visit>
constexpr void forEachChangingCall(Visit&& visit) {
    visit(ChangingCall<&AbilitySystem::define, Replay::FromArguments>{"AbilitySystem::define"});
    visit(ChangingCall<&AbilitySystem::addTag, Replay::FromArguments>{"AbilitySystem::addTag"});
    visit(ChangingCall<&AbilitySystem::removeTag, Replay::FromArguments>{"AbilitySystem::removeTag"});
    visit(ChangingCall<&AbilitySystem::listen, Replay::FromArguments>{"AbilitySystem::listen"});
    visit(ChangingCall<&AbilitySystem::setBase, Replay::FromArguments>{"AbilitySystem::setBase"});
    visit(ChangingCall<&AbilitySystem::removeAttribute, Replay::FromArguments>{"AbilitySystem::removeAttribute"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const Character>, const ApplyDef&, Strided<Application>>(&AbilitySystem::apply), Replay::FromArguments>{"AbilitySystem::apply"});
    visit(ChangingCall<&AbilitySystem::prepare, Replay::FromArguments>{"AbilitySystem::prepare"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const Character>, Strided<const EffectSpec>, Strided<Application>>(&AbilitySystem::apply), Replay::FromArguments>{"AbilitySystem::applySpecs"});
    visit(ChangingCall<&AbilitySystem::release, Replay::FromArguments>{"AbilitySystem::release"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const ActiveEffect>, int>(&AbilitySystem::removeEffects), Replay::FromArguments>{"AbilitySystem::removeEffects"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const Character>, const EffectQuery&, int>(&AbilitySystem::removeEffects), Replay::FromArguments>{"AbilitySystem::removeEffectsMatching"});
    visit(ChangingCall<&AbilitySystem::grant, Replay::FromArguments>{"AbilitySystem::grant"});
    visit(ChangingCall<&AbilitySystem::revoke, Replay::FromArguments>{"AbilitySystem::revoke"});
    visit(ChangingCall<&AbilitySystem::activate, Replay::FromArguments>{"AbilitySystem::activate"});
    visit(ChangingCall<&AbilitySystem::send, Replay::FromArguments>{"AbilitySystem::send"});
    visit(ChangingCall<&AbilitySystem::blockInput, Replay::FromArguments>{"AbilitySystem::blockInput"});
    visit(ChangingCall<&AbilitySystem::commit, Replay::FromArguments>{"AbilitySystem::commit"});
    visit(ChangingCall<&AbilitySystem::end, Replay::FromArguments>{"AbilitySystem::end"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const ActiveAbility>>(&AbilitySystem::cancel), Replay::FromArguments>{"AbilitySystem::cancel"});
    visit(ChangingCall<overload<AbilitySystem, std::span<const Character>, Ability>(&AbilitySystem::cancel), Replay::FromArguments>{"AbilitySystem::cancelAbility"});
    visit(ChangingCall<&AbilitySystem::setCancellable, Replay::FromArguments>{"AbilitySystem::setCancellable"});
    visit(ChangingCall<&AbilitySystem::spawn, Replay::None>{"AbilitySystem::spawn"});
    visit(ChangingCall<&AbilitySystem::remove, Replay::None>{"AbilitySystem::remove"});
    visit(ChangingCall<&AbilitySystem::step, Replay::None>{"AbilitySystem::step"});
    visit(ChangingCall<&Animator::addClip, Replay::FromArguments>{"Animator::addClip"});
    visit(ChangingCall<&Animator::addWarp, Replay::FromArguments>{"Animator::addWarp"});
    visit(ChangingCall<&Animator::addModifier, Replay::None>{"Animator::addModifier"});
    visit(ChangingCall<&Animator::addSource, Replay::FromArguments>{"Animator::addSource"});
    visit(ChangingCall<&Animator::play, Replay::FromArguments>{"Animator::play"});
    visit(ChangingCall<&Animator::supply, Replay::FromArguments>{"Animator::supply"});
    visit(ChangingCall<&Animator::stop, Replay::FromArguments>{"Animator::stop"});
    visit(ChangingCall<&Animator::setRate, Replay::FromArguments>{"Animator::setRate"});
    visit(ChangingCall<&Animator::setTime, Replay::FromArguments>{"Animator::setTime"});
    visit(ChangingCall<&Animator::disableWindows, Replay::FromArguments>{"Animator::disableWindows"});
    visit(ChangingCall<&Animator::setTargets, Replay::FromArguments>{"Animator::setTargets"});
    visit(ChangingCall<&Animator::removeTargets, Replay::FromArguments>{"Animator::removeTargets"});
    visit(ChangingCall<&Animator::addMarker, Replay::FromArguments>{"Animator::addMarker"});
    visit(ChangingCall<&Animator::moveMarkers, Replay::FromArguments>{"Animator::moveMarkers"});
    visit(ChangingCall<&Animator::removeMarker, Replay::FromArguments>{"Animator::removeMarker"});
    visit(ChangingCall<&Animator::applySource, Replay::FromArguments>{"Animator::applySource"});
    visit(ChangingCall<&Animator::removeSource, Replay::FromArguments>{"Animator::removeSource"});
    visit(ChangingCall<&Animator::step, Replay::None>{"Animator::step"});
    visit(ChangingCall<&Animator::forget, Replay::None>{"Animator::forget"});
    visit(ChangingCall<&World::addType, Replay::FromArguments>{"World::addType"});
    visit(ChangingCall<&World::spawn, Replay::FromArguments>{"World::spawn"});
    visit(ChangingCall<&World::remove, Replay::FromArguments>{"World::remove"});
    visit(ChangingCall<&World::addInput, Replay::FromArguments>{"World::addInput"});
    visit(ChangingCall<&World::ignoreInput, Replay::FromArguments>{"World::ignoreInput"});
    visit(ChangingCall<&World::addLook, Replay::FromArguments>{"World::addLook"});
    visit(ChangingCall<&World::setControlRotation, Replay::FromArguments>{"World::setControlRotation"});
    visit(ChangingCall<&World::setRotation, Replay::FromArguments>{"World::setRotation"});
    visit(ChangingCall<&World::holdInput, Replay::FromArguments>{"World::holdInput"});
    visit(ChangingCall<&World::wander, Replay::FromArguments>{"World::wander"});
    visit(ChangingCall<&World::seek, Replay::FromArguments>{"World::seek"});
    visit(ChangingCall<&World::followRoute, Replay::FromArguments>{"World::followRoute"});
    visit(ChangingCall<&World::requestVelocity, Replay::FromArguments>{"World::requestVelocity"});
    visit(ChangingCall<&World::jump, Replay::FromArguments>{"World::jump"});
    visit(ChangingCall<&World::stopJumping, Replay::FromArguments>{"World::stopJumping"});
    visit(ChangingCall<&World::crouch, Replay::FromArguments>{"World::crouch"});
    visit(ChangingCall<&World::stand, Replay::FromArguments>{"World::stand"});
    visit(ChangingCall<&World::addImpulse, Replay::FromArguments>{"World::addImpulse"});
    visit(ChangingCall<&World::addForce, Replay::FromArguments>{"World::addForce"});
    visit(ChangingCall<&World::launch, Replay::FromArguments>{"World::launch"});
    visit(ChangingCall<&World::setVelocity, Replay::FromArguments>{"World::setVelocity"});
    visit(ChangingCall<&World::setGravityDirection, Replay::FromArguments>{"World::setGravityDirection"});
    visit(ChangingCall<&World::teleport, Replay::FromArguments>{"World::teleport"});
    visit(ChangingCall<&World::setHostPoses, Replay::FromArguments>{"World::setHostPoses"});
    visit(ChangingCall<&World::release, Replay::FromArguments>{"World::release"});
    visit(ChangingCall<overload<World, std::span<const Character>, MovementMode>(&World::setMode), Replay::FromArguments>{"World::setMode"});
    visit(ChangingCall<&World::addMode, Replay::None>{"World::addMode"});
    visit(ChangingCall<overload<World, std::span<const Character>, CustomMode>(&World::setMode), Replay::None>{"World::setCustomMode"});
    visit(ChangingCall<&World::setType, Replay::FromArguments>{"World::setType"});
    visit(ChangingCall<&World::setGroups, Replay::FromArguments>{"World::setGroups"});
    visit(ChangingCall<&World::setSolid, Replay::FromArguments>{"World::setSolid"});
    visit(ChangingCall<&World::setAvoids, Replay::FromArguments>{"World::setAvoids"});
    visit(ChangingCall<&World::setVolumes, Replay::FromArguments>{"World::setVolumes"});
    visit(ChangingCall<&World::setGravityVolumes, Replay::FromArguments>{"World::setGravityVolumes"});
    visit(ChangingCall<&World::setBoundary, Replay::FromArguments>{"World::setBoundary"});
    visit(ChangingCall<&Level::add, Replay::ByHand>{"Level::add"});
    visit(ChangingCall<&Level::remove, Replay::FromArguments>{"Level::remove"});
    visit(ChangingCall<&Level::move, Replay::FromArguments>{"Level::move"});
    visit(ChangingCall<&Level::teleport, Replay::FromArguments>{"Level::teleport"});
    visit(ChangingCall<&World::setViewpoints, Replay::FromArguments>{"World::setViewpoints"});
    visit(ChangingCall<&World::setMask, Replay::None>{"World::setMask"});
    visit(ChangingCall<&World::takeMask, Replay::FromArguments>{"World::takeMask"});
    visit(ChangingCall<&Mask::addBrushImage, Replay::FromArguments>{"Mask::addBrushImage"});
    visit(ChangingCall<&Mask::stamp, Replay::FromArguments>{"Mask::stamp"});
    visit(ChangingCall<&Mask::stroke, Replay::None>{"Mask::stroke"});
    visit(ChangingCall<&Mask::reset, Replay::FromArguments>{"Mask::reset"});
    visit(ChangingCall<&Mask::load, Replay::FromArguments>{"Mask::load"});
    visit(ChangingCall<&Mask::takeEvents, Replay::None>{"Mask::takeEvents"});
    visit(ChangingCall<&Mask::takeDirtyRects, Replay::None>{"Mask::takeDirtyRects"});
    visit(ChangingCall<&World::navigate, Replay::FromArguments>{"World::navigate"});
    visit(ChangingCall<&World::chase, Replay::FromArguments>{"World::chase"});
    visit(ChangingCall<&Navigation::configure, Replay::FromArguments>{"Navigation::configure"});
    visit(ChangingCall<&Navigation::setSurfaceCosts, Replay::FromArguments>{"Navigation::setSurfaceCosts"});
    visit(ChangingCall<&Navigation::setCostVolumes, Replay::FromArguments>{"Navigation::setCostVolumes"});
    visit(ChangingCall<&Navigation::setLinks, Replay::FromArguments>{"Navigation::setLinks"});
    visit(ChangingCall<&Navigation::bake, Replay::FromArguments>{"Navigation::bake"});
    visit(ChangingCall<&Server::connect, Replay::None>{"Server::connect"});
    visit(ChangingCall<&Server::disconnect, Replay::None>{"Server::disconnect"});
    visit(ChangingCall<&Server::setOwner, Replay::None>{"Server::setOwner"});
    visit(ChangingCall<&Server::replicate, Replay::None>{"Server::replicate"});
    visit(ChangingCall<&Server::setView, Replay::None>{"Server::setView"});
    visit(ChangingCall<&Server::receive, Replay::None>{"Server::receive"});
    visit(ChangingCall<&Server::step, Replay::None>{"Server::step"});
    visit(ChangingCall<&Server::takeMessages, Replay::None>{"Server::takeMessages"});
    visit(ChangingCall<&Server::takeEvents, Replay::None>{"Server::takeEvents"});
    visit(ChangingCall<&Server::call, Replay::None>{"Server::call"});
    visit(ChangingCall<&Server::multicast, Replay::None>{"Server::multicast"});
    visit(ChangingCall<&Server::trigger, Replay::None>{"Server::trigger"});
    visit(ChangingCall<&Server::consume, Replay::None>{"Server::consume"});
    visit(ChangingCall<&Client::receive, Replay::None>{"Client::receive"});
    visit(ChangingCall<&Client::step, Replay::None>{"Client::step"});
    visit(ChangingCall<&Client::takeMessages, Replay::None>{"Client::takeMessages"});
    visit(ChangingCall<&Client::takeEvents, Replay::None>{"Client::takeEvents"});
    visit(ChangingCall<&Client::activate, Replay::None>{"Client::activate"});
    visit(ChangingCall<&Client::send, Replay::None>{"Client::send"});
    visit(ChangingCall<&Client::trigger, Replay::None>{"Client::trigger"});
    visit(ChangingCall<&Client::consume, Replay::None>{"Client::consume"});
    visit(ChangingCall<&Client::end, Replay::None>{"Client::end"});
    visit(ChangingCall<&Client::cancel, Replay::None>{"Client::cancel"});
    visit(ChangingCall<&Client::sendInput, Replay::None>{"Client::sendInput"});
    visit(ChangingCall<&Client::call, Replay::None>{"Client::call"});
    visit(ChangingCall<&World::rebuildOctree, Replay::FromArguments>{"World::rebuildOctree"});
    visit(ChangingCall<&Octree::reserve, Replay::None>{"Octree::reserve"});
    visit(ChangingCall<&Octree::rebuild, Replay::None>{"Octree::rebuild"});
    visit(ChangingCall<&Activation::update, Replay::None>{"Activation::update"});
    visit(ChangingCall<&Avoidance::setBoundary, Replay::None>{"Avoidance::setBoundary"});
    visit(ChangingCall<&Avoidance::steer, Replay::None>{"Avoidance::steer"});
    visit(ChangingCall<&World::step, Replay::ByHand>{"World::step"});
    visit(ChangingCall<&World::setActivation, Replay::FromArguments>{"World::setActivation"});
    visit(ChangingCall<&World::clearActivation, Replay::FromArguments>{"World::clearActivation"});
    visit(ChangingCall<&World::setOrigin, Replay::FromArguments>{"World::setOrigin"});
    visit(ChangingCall<&World::shift, Replay::FromArguments>{"World::shift"});
}

inline AbilitySystem& partOf(World& world, std::type_identity<AbilitySystem> /*part*/) { return world.abilities(); }
inline Animator& partOf(World& world, std::type_identity<Animator> /*part*/) { return world.animator(); }
inline Level& partOf(World& world, std::type_identity<Level> /*part*/) { return world.level(); }
inline Navigation& partOf(World& world, std::type_identity<Navigation> /*part*/) { return world.navigation(); }

}  // namespace throng::detail
