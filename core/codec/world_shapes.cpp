// The fields of the public structs of worlds, levels, root motion and masks.
#include "core/codec/journal.hpp"
#include "throng/octree.hpp"
#include "throng/world.hpp"

namespace throng::detail {

THRONG_SHAPE(AnyHandle, index, generation);
THRONG_SHAPE(Vec3, x, y, z);
THRONG_SHAPE(Vec3d, x, y, z);
THRONG_SHAPE(Bounds, min, max);
THRONG_SHAPE(Boundsd, min, max);
THRONG_SHAPE(Rotator, pitch, yaw, roll);
THRONG_SHAPE(Quat, x, y, z, w);
THRONG_SHAPE(Transform, translation, rotation);
THRONG_SHAPE(Extent, halfSize, radius);
THRONG_SHAPE(OctreeObject, id, center, extent, groups);
THRONG_SHAPE(Fingerprints, settings, types, modes, clips, sources, rules, mask);

THRONG_SHAPE(PlacementDef, transform, surface, layers);
THRONG_SHAPE(Volume, box, water, fluidFriction, terminalSpeed, rotation, hull);
THRONG_SHAPE(CustomModeDef, update, context, collides);
THRONG_SHAPE(SpawnDef, type, feet, velocities, yaws, userBits, gravityDirections);
THRONG_SHAPE(InputDef, relativeToControl, forced);
THRONG_SHAPE(ImpulseDef, ignoresMass);
THRONG_SHAPE(LaunchDef, replacesHorizontal, replacesVertical);
THRONG_SHAPE(TeleportDef, feet, velocities, yaws);
THRONG_SHAPE(RouteDef, waypoints, lengths, loops, seek);
THRONG_SHAPE(HostPoses, feet, velocities, yaws);
THRONG_SHAPE(BoundaryEdge, from, to);
THRONG_SHAPE(ActiveRegion, shape, a, b, radius, follows);
THRONG_SHAPE(ActivationDef, regions, groups, gridBox, gridDepth);

THRONG_SHAPE(WarpPoint, position, yaw);
THRONG_SHAPE(WarpDef, start, end, target, kind, warpsTranslation, ignoresZ, warpsToFeet, maxSpeedRatio,
             subtractsRemainingMotion, point, easing, easingCurve, warpsRotation, aim, turn,
             turnTimeMultiplier, maxTurnRate, scale, modifier);
THRONG_SHAPE(ClipDef, times, positions, yaws, windows, tolerance);
THRONG_SHAPE(ModifierDef, modify, context);
THRONG_SHAPE(SourceDef, kind, duration, additive, priority, ignoresZ, liftsOffAtOnce, partialLastStep,
             timeCurve, radius, speed, distanceCurve, target, pathOffsets, distance, height, finish,
             finishVelocity, finishSpeed);
THRONG_SHAPE(PlayDef, clip, rate, loops, allowsTurning, startTimes);
THRONG_SHAPE(TargetDef, positions, yaws, characters, markers, tracking, offset, offsetFrame, yawOffset);
THRONG_SHAPE(RootMotion, character, translation, turn, kind, ignoresZ, liftsOffAtOnce, allowsTurning);

THRONG_SHAPE(ImageView, bytes, width, height, format, pitch);
THRONG_SHAPE(MaskPoint, x, y);
THRONG_SHAPE(Stamp, center, radius, strength, shape, image);
THRONG_SHAPE(Brush, size, strength, shape, image, spacing);
THRONG_SHAPE(TrailDef, brush, area, groups, completedEvent);
THRONG_SHAPE(CoverageThresholds, reveal, completion);

}  // namespace throng::detail
