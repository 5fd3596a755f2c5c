// The names that files give the fields of images.hpp.
#include "core/snapshot/images.hpp"

namespace throng::detail {

THRONG_SHAPE(HandlesImage, generations, free);
THRONG_SHAPE(WordsImage, name, words);
THRONG_SHAPE(PlacementImage, piece, def, bounds, firstKey);
THRONG_SHAPE(MoveImage, index, translation, rowX, rowY, rowZ, bounds, movesBefore);
THRONG_SHAPE(LevelImage, handles, serials, placements, nextKey, moveCount, moves, changedPlaces,
             isAllChanged);
THRONG_SHAPE(CharacterImage, type, spawnFeet, spawnYaw, userBits, ignoresInput, isImmobile, isAsleep,
             isStranded, isNewerThanOctree);
THRONG_SHAPE(PoseImage, feet, yaw);
THRONG_SHAPE(ItineraryImage, waypoints, loops, seek);
THRONG_SHAPE(RouteImage, id, itinerary, first, length, current);
THRONG_SHAPE(CrowdImage, handles, characters, fields, hasControl, hostPoses, itineraries, routes, routeShift);
THRONG_SHAPE(SightingImage, id, center, extent, groups);
THRONG_SHAPE(EdgeImage, from, along);
THRONG_SHAPE(SpaceImage, origin, lowestGround, volumes, boundary, edges, octree, octreeLacksSomeone,
             octreeHasSomeoneGone, hasActivation, groupsChanged, activation, grid, sleepers);
THRONG_SHAPE(TargetImage, coarse, fine, yaw, flags, offset, yawOffset, character, marker, tracking,
             isUnsighted);
THRONG_SHAPE(TargetNameImage, name, targets);
THRONG_SHAPE(SourceUseImage, id, source, sequence, vector, start, elapsed, state, acts, velocity);
THRONG_SHAPE(ClipEventImage, kind, character, clip, window);
THRONG_SHAPE(AnimationImage, players, playerFields, targetNames, markerHandles, markers, sourceUses,
             sourcesApplied, motions, events);
THRONG_SHAPE(CallerValueImage, tag, value);
THRONG_SHAPE(SpecImage, effect, level, source, callers, sourceTags, targetTags, captured, magnitudes);
THRONG_SHAPE(EffectImage, serial, spec, stacks, isInhibited, expiry, nextExecution);
THRONG_SHAPE(AttributeImage, isPresent, base, current);
THRONG_SHAPE(HeldTagImage, tag, loose, granted);
THRONG_SHAPE(GrantImage, ability, level);
THRONG_SHAPE(ActivationImage, ability, serial, phase, step, isCancellable, round, level, clip, clock,
             lastingCues, instigator, target, magnitude, place);
THRONG_SHAPE(HolderImage, lastSerial, draws, blockedInputs, isRemobilized, attributes, tags, effects,
             followers, grants, activations);
THRONG_SHAPE(SearcherImage, owner, slot, serial, searchesAll);
THRONG_SHAPE(AbilitiesImage, now, carried, listening, holders, specHandles, specs, searchers, events);
THRONG_SHAPE(TrailsImage, pixels, corner, lowest, highest, wasComplete);
THRONG_SHAPE(WorldImage, fingerprints, level, crowd, space, animation, abilities, trails);

}  // namespace throng::detail
