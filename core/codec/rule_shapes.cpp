// The fields of the public structs of tags, attributes, effects and abilities.
#include "throng/ability_system.hpp"
#include "throng/shape.hpp"

namespace throng::detail {

THRONG_SHAPE(TagQuery, kind, tags, queries, exact);
THRONG_SHAPE(TagRequirement, required, forbidden, query);
THRONG_SHAPE(TagRedirect, from, to);

THRONG_SHAPE(CurveDef, name, keys, values, interpolation);
THRONG_SHAPE(Scalable, value, curve);
THRONG_SHAPE(Scaling, coefficient, preAdd, postAdd);
THRONG_SHAPE(FromAttribute, attribute, side, snapshot, part, lastChannel, sourceFilter, targetFilter, curve,
             scaling);
THRONG_SHAPE(Calculation, formulas, function, context);
THRONG_SHAPE(Calculated, calculation, scaling, curve);
THRONG_SHAPE(SetByCaller, tag);

THRONG_SHAPE(ExecutionDef::Output, attribute, op);
THRONG_SHAPE(ExecutionDef::Conditional, effect, sourceTags);
THRONG_SHAPE(ExecutionDef, calculation, outputs, conditionalEffects);
THRONG_SHAPE(AttributeDef, name, base, min, max, everyoneHasIt, lastOverrideWins, keepsOnlyWorstPenalty,
             allowsModifier, afterModifier, isMeta, emptiedEvent, role, reportsChanges, visibility);

THRONG_SHAPE(EffectModifier, attribute, op, magnitude, channel, sourceTags, targetTags);
THRONG_SHAPE(StackingDef, type, limit, duration, restartsPeriod, expiry, scalesModifiers, overflowEffects,
             deniesOverflow, clearsOnOverflow);
THRONG_SHAPE(EffectQuery, effect, assetTags, grantedTags, sourceTags, attribute);
THRONG_SHAPE(AbilityGrant, ability, end);
THRONG_SHAPE(CueDef, tag, attribute, minLevel, maxLevel);
THRONG_SHAPE(EffectDef, name, duration, period, executesOnApplication, afterInhibition, modifiers, executions,
             stacking, assetTags, grantedTags, applicationTags, ongoingTags, removalTags, chance, check,
             immunities, removes, onApplication, onAnyEnd, onExpiry, onEarlyEnd, grantedAbilities,
             blockedAbilities, cancelsWith, cancelsWithout, cues, cuesNeedSuccess, cuesOnlyForFirstStack,
             reportsEvents, uiText);

THRONG_SHAPE(AreaDef, radius, halfAngle, isAroundTarget, allegiance, groups, includesOwner, tags, needsSight,
             layers);
THRONG_SHAPE(CallerMagnitude, tag, magnitude);
THRONG_SHAPE(steps::Commit, part);
THRONG_SHAPE(steps::Wait, seconds, spread);
THRONG_SHAPE(steps::WaitForEvent, tag);
THRONG_SHAPE(steps::Require, ownerTags, targetTags, check);
THRONG_SHAPE(steps::Pick, area);
THRONG_SHAPE(steps::Sweep, length, radius, aimsAtTarget, allegiance, groups, layers);
THRONG_SHAPE(steps::Play, clip, rate, until, warpTarget, tracking, offset, offsetFrame);
THRONG_SHAPE(steps::Apply, effect, to, area, values);
THRONG_SHAPE(steps::RemoveEffect, effect, from, area);
THRONG_SHAPE(steps::Send, event, to, area, magnitude);
THRONG_SHAPE(steps::Activate, ability);
THRONG_SHAPE(steps::Cue, tag, lasts);
THRONG_SHAPE(steps::Seek, arrivalRadius);
THRONG_SHAPE(steps::Navigate, arrivalRadius);
THRONG_SHAPE(steps::Engage, area, slots, reach, keepsTarget);
THRONG_SHAPE(steps::Spawn, kind, count, radius, isAroundTarget, joinsOwner);
THRONG_SHAPE(steps::Remove, whom, area);
THRONG_SHAPE(AbilityStep, action, onFailure);
THRONG_SHAPE(AbilityTrigger, tag, kind);
THRONG_SHAPE(AbilityDef, name, tags, cancels, blocks, ownedTags, requiredTags, blockedTags,
             sourceRequiredTags, sourceBlockedTags, targetRequiredTags, targetBlockedTags, cost, cooldown,
             check, input, triggers, activatesOnGrant, instancing, retriggers, isCancellable, steps, rounds,
             reportsEvents, execution, security, respectsClientEnding, range, minClientMagnitude,
             maxClientMagnitude, proximity);

THRONG_SHAPE(NamedClip, name, clip);
THRONG_SHAPE(TraitChange, type, groups, solid, avoids);
THRONG_SHAPE(TagTraits, tag, change);
THRONG_SHAPE(AttributeBase, attribute, base);
THRONG_SHAPE(CharacterKind, name, type, userBits, drive, attributes, tags, effects, abilities, effectLevel,
             abilityLevel);
THRONG_SHAPE(Rules, tags, tagRedirects, tagsMustBeListed, curves, attributes, effects, abilities, clips,
             cueHandlers, immobilizingTags, ownerOnlyTags, serverOnlyTags, tagTraits, kinds);

THRONG_SHAPE(ActiveEffect, owner, serial);
THRONG_SHAPE(ActiveAbility, owner, serial);
THRONG_SHAPE(CallerValues, tag, values);
THRONG_SHAPE(ApplyDef, effect, sources, levels, values);
THRONG_SHAPE(GameplayEventDef, tag, instigators, targets, magnitudes, places);
THRONG_SHAPE(AbilityEvent, kind, refusal, ending, serial, character, userBits, other, tag, handler, attribute,
             effect, ability, value, previous, normalizedLevel, place);

}  // namespace throng::detail
