// A crowd on a level, and the call that steps it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "throng/animator.hpp"
#include "throng/character.hpp"
#include "throng/contacts.hpp"
#include "throng/control.hpp"
#include "throng/custom_mode.hpp"
#include "throng/drawing.hpp"
#include "throng/events.hpp"
#include "throng/gravity.hpp"
#include "throng/level.hpp"
#include "throng/lod.hpp"
#include "throng/mask.hpp"
#include "throng/navigation.hpp"
#include "throng/owned.hpp"
#include "throng/regions.hpp"
#include "throng/runtime.hpp"
#include "throng/strided.hpp"
#include "throng/trail.hpp"
#include "throng/traits.hpp"
#include "throng/volume.hpp"

namespace throng {

class AbilitySystem;
class Octree;
class StateVisitor;
namespace detail {
struct WorldAccess;
struct WorldState;
}  // namespace detail

inline constexpr float kMaxPush = 1e12F;  ///< of an impulse or a force
inline constexpr float kMinSubstep = 1e-4F;
inline constexpr int kMaxSubsteps = 1000;

struct WorldDef {
    // clang-format off: generated from core/schema/world.toml
    Runtime runtime;  ///< Its threads, memory and instruction set
    std::uint64_t seed = 1;  ///< Seeds all random choices, such as the headings of wanderers
    /// The octree and avoidance are most precise near this point, and movement does not depend on it. Unset,
    /// it is the level's centre (cm)
    std::optional<Vec3d> origin;
    float gravity = -980;  ///< Along the up axis, so zero or negative (cm/s^2)
    float terminalSpeed = kDefaultTerminalSpeed;  ///< The fastest fall outside any volume (cm/s)
    /// Characters this far below the level return to where they spawned. Infinity turns this off (cm)
    float fallOutDepth = 200;
    bool contactCaches = true;  ///< Off gives the same results, slowly. For tests
    /// How many of its nearest neighbours each character avoids
    int avoidanceNeighbors = kDefaultAvoidanceNeighbors;
    float fluidFriction = kDefaultFluidFriction;  ///< The drag on flyers outside any volume
    float maxSubstep = 0.05F;  ///< The longest substep of walking and falling (s)
    int maxSubsteps = 8;  ///< The most substeps in a step. The last takes all the time that is left
    /// A character that would fall where no piece's bounds lie above or below it sleeps until a piece is
    /// added there
    bool sleepsOverUnloadedGround = false;
    /// Whether landings, hits, changes of mode, falls out of the level and contacts between solid characters
    /// are reported as events
    bool movementEvents = true;
    /// The least number of times a second that each character chooses how to avoid the others. It chooses at
    /// most once a step (1/s)
    float avoidanceRate = kDefaultAvoidanceRate;
    // clang-format on
};

/// A batch of new characters. Every buffer but `feet` may be left empty for zeros.
struct SpawnDef {
    CharacterType type;
    Strided<const Vec3d> feet;  ///< each capsule's end in the direction of its gravity
    Strided<const Vec3> velocities;
    Strided<const float> yaws;
    Strided<const std::uint64_t> userBits;
    Strided<const Vec3> gravityDirections;  ///< as in World::setGravityDirection(); empty for down
};

/// Distances are horizontal, and count only within a character's own height of the goal.
struct SeekDef {
    // clang-format off: generated from core/schema/seek.toml
    float arrivalRadius = 10;  ///< It has arrived within this distance of the goal (cm)
    float waypointRadius = 50;  ///< It heads for the next waypoint within this distance of one (cm)
    float stuckSeconds = 3;  ///< It is stuck after this long without getting nearer (s)
    // clang-format on
};

struct RouteDef {
    Strided<const Vec3d> waypoints;  ///< the world keeps a copy
    /// Empty: everyone follows all the waypoints. Otherwise how many are each character's, one after another.
    Strided<const std::uint32_t> lengths;
    bool loops = false;
    SeekDef seek;
};

/// Where the host has put its characters. Empty velocities are zero; empty yaws stay as they are.
struct HostPoses {
    Strided<const Vec3d> feet;
    Strided<const Vec3> velocities;  ///< for others to anticipate; they move nobody
    Strided<const float> yaws;
};

/// What a character stands on; all zero if it is off the ground.
struct Floor {
    Vec3 normal;
    Placement placement;  ///< null if that has since been removed or teleported
    std::uint32_t surface = 0;

    friend bool operator==(const Floor&, const Floor&) = default;
};

/// Where World::read() writes. Empty buffers are skipped; the others hold one element a character.
struct ReadBuffers {
    Strided<Vec3d> feet;
    Strided<Vec3> velocities;
    Strided<float> yaws;  ///< about its own up, in (-180, 180]
    Strided<MovementMode> modes;
    Strided<Vec3> lastInputs;  ///< what the last step consumed
    Strided<std::uint64_t> userBits;
    /// Blends feet, yaws, rotations and gravity from the start of the last step (0) to its end (1).
    float interpolation = 1;
    Strided<bool> asleep;
    Strided<Rotator> rotations;         ///< the way it faces; each angle in (-180, 180]
    Strided<Rotator> controlRotations;  ///< each angle in [0, 360); the way it faces until it has one
    Strided<Vec3> pendingInputs;        ///< added since the last step, in world space
    Strided<Floor> floors;
    Strided<bool> crouched;
    Strided<CustomMode> customModes;  ///< null for those in none
    Strided<Vec3> gravityDirections;  ///< unit vectors from head to feet, as far as each has turned
};

/// The parts of a step.
enum class Phase : std::uint8_t {
    Drive,       ///< held input, wandering, seeking, control rotation, impulses and events
    Movement,    ///< velocity, all collision, moving ground, turning and respawns
    Spatial,     ///< Morton keys, the octree and reordering storage
    Avoidance,   ///< its neighbour search, blocking by host-driven characters and their contacts
    Activation,  ///< waking, falling asleep and choosing levels of detail
    Mask,        ///< painting trails
    Animation,   ///< root motion, warping, sources and gaits
    Effects,     ///< timers, abilities and their searches
    Navigation,  ///< rebaking, searches, and choosing the next corner
    Contacts,    ///< between solid characters, with the collision that their pushes need
};
/// In the order of a step.
inline constexpr Phase kAllPhases[] = {
    Phase::Drive,    Phase::Effects,  Phase::Navigation, Phase::Animation, Phase::Avoidance,
    Phase::Movement, Phase::Contacts, Phase::Mask,       Phase::Spatial,   Phase::Activation};

/// In lower case, such as "movement".
std::string_view name(Phase phase);

/// What the last step did.
struct StepStats {
    std::uint32_t grounded = 0;     ///< characters on the ground at its end
    std::uint32_t fellOut = 0;      ///< characters that respawned
    double distance = 0;            ///< horizontal displacement summed over the rest, cm
    std::uint32_t moves = 0;        ///< substeps taken, over all characters
    std::uint32_t solvedMoves = 0;  ///< those that left the fast path and met the level's triangles
    std::uint32_t trapped = 0;      ///< overlaps that push-out could not clear
    std::uint32_t asleep = 0;
    std::uint64_t stamps = 0;  ///< laid on the mask
    /// Times that memory ran out, so that events were dropped or waking and sleeping had to wait.
    std::uint32_t memoryShortages = 0;

    /// Wall time, indexed by Phase. The phases cover the whole step.
    std::array<double, std::size(kAllPhases)> phaseSeconds = {};
};

/// Calls that take a list of characters check all of it first, so a refusal changes nothing. Between
/// steps, const calls may run on several threads at once. Separate worlds share nothing. A change that
/// is made before another has returned, as from a callback in a step, is refused with ErrorCode::Busy.
class World {
public:
    static Result<World> create(Level level, const WorldDef& def = {});

    /// Pieces may be added, moved and removed between steps.
    [[nodiscard]] Level& level();
    [[nodiscard]] const Level& level() const;

    /// Its root motion becomes the characters' velocities, and its events the world's. It may not be moved or
    /// assigned.
    [[nodiscard]] Animator& animator();
    [[nodiscard]] const Animator& animator() const;

    /// Include throng/ability_system.hpp to use it. It knows the world's characters, and sleepers' timers run
    /// on. It may not be moved or assigned.
    [[nodiscard]] AbilitySystem& abilities();
    [[nodiscard]] const AbilitySystem& abilities() const;

    /// Its settings, costs, links and queries.
    [[nodiscard]] Navigation& navigation();
    [[nodiscard]] const Navigation& navigation() const;

    // These two replace the earlier ones.
    Status setVolumes(Strided<const Volume> volumes);
    Status setGravityVolumes(Strided<const GravityVolume> volumes);
    /// As Level::scatter(), with one place for each direction of gravity, which the gravity volumes override.
    /// An area with no size is everywhere. Those who are solid or avoid overlap nobody while there is room.
    Status scatterUnderGravity(const CharacterDef& character, std::uint64_t seed,
                               Strided<const Vec3> directions, const Boundsd& area,
                               Strided<Vec3d> feet) const;

    Result<CharacterType> addType(const CharacterDef& def);
    Result<CustomMode> addMode(const CustomModeDef& def);

    /// Writes one handle for each position. A character with a floor within its step height starts out
    /// walking, others falling; one that overlaps the level is pushed out by its first step.
    Status spawn(const SpawnDef& def, std::span<Character> handles);
    Status remove(std::span<const Character> characters);

    [[nodiscard]] bool contains(Character character) const;
    [[nodiscard]] std::size_t size() const;

    /// They keep their place, motion and all else that is not the type's. A capsule grows from its feet, and
    /// one that has no room is pushed out of the level, or else squeezed as by a press.
    Status setType(std::span<const Character> characters, CharacterType type);
    // These three replace what the type says, and last through changes of type. A tag's change comes on top.
    Status setGroups(std::span<const Character> characters, Strided<const std::uint32_t> groups);
    Status setSolid(std::span<const Character> characters, bool solid);
    Status setAvoids(std::span<const Character> characters, bool avoids);
    Status readTraits(std::span<const Character> characters, Strided<CharacterTraits> traits) const;

    /// Adds world-space movement input, which sums until the next step consumes it. Length 1 is full.
    Status addInput(std::span<const Character> characters, Strided<const Vec3> inputs,
                    const InputDef& def = {});
    /// While it is ignored, input that is not forced is dropped, and drives wait.
    Status ignoreInput(std::span<const Character> characters, bool ignored = true);

    /// Sums until the next step adds it to the control rotation, times CharacterDef::lookScale.
    Status addLook(std::span<const Character> characters, Strided<const Rotator> turns);
    /// The next step holds it to the view limits.
    Status setControlRotation(std::span<const Character> characters, Strided<const Rotator> rotations);
    /// Sets the way they face. The capsule keeps to its gravity.
    Status setRotation(std::span<const Character> characters, Strided<const Rotator> rotations);

    // Each of these drives characters from now on, in place of the others.

    /// Adds this input before every step. Zero stops it, and it cannot be forced.
    Status holdInput(std::span<const Character> characters, Strided<const Vec3> inputs,
                     const InputDef& def = {});
    /// Holds full input on a new random heading every 1 to 3 s, turning back 300 cm from the level's bounds.
    Status wander(std::span<const Character> characters);
    /// Heads straight for a goal and stops on it. One who is displaced goes back.
    Status seek(std::span<const Character> characters, Strided<const Vec3d> goals, const SeekDef& def = {});
    /// Seeks each waypoint in turn, slowing only for the last.
    Status followRoute(std::span<const Character> characters, const RouteDef& def);
    /// Finds its way to a goal, and stops on it. Give one goal, one each, or several with
    /// NavigateDef::nearest. The first order for a size of character bakes its mesh.
    Status navigate(std::span<const Character> characters, Strided<const Vec3d> goals,
                    const NavigateDef& def = {});
    /// The same, to characters wherever they go.
    Status chase(std::span<const Character> characters, Strided<const Character> targets,
                 const NavigateDef& def = {});
    /// For a host with its own pathfinding. They take up the velocity (walkers its horizontal part), up to
    /// their top speed, as fast as they can accelerate, and drop to a slower one at once.
    Status requestVelocity(std::span<const Character> characters, Strided<const Vec3> velocities);

    /// Those who walk or fall with a jump left, and are not crouched, jump at the start of the next step.
    /// With a jumpHoldTime the jump is held until stopJumping(), and pressing again meanwhile does nothing.
    Status jump(std::span<const Character> characters);
    Status stopJumping(std::span<const Character> characters);
    /// Lasts until stand(). Refuses a character whose type cannot crouch.
    Status crouch(std::span<const Character> characters);
    /// They stand in the first step that finds room.
    Status stand(std::span<const Character> characters);

    // These three act in the next step.

    /// In kg cm/s; they sum. A walker lifts off only if the upward part outweighs a step of gravity.
    Status addImpulse(std::span<const Character> characters, Strided<const Vec3> impulses,
                      const ImpulseDef& def = {});
    /// In kg cm/s^2; they sum, and last for the one step.
    Status addForce(std::span<const Character> characters, Strided<const Vec3> forces);
    /// Makes them fall with this velocity, in place of any impulse, force or earlier launch.
    Status launch(std::span<const Character> characters, Strided<const Vec3> velocities,
                  const LaunchDef& def = {});

    /// Walkers keep only the horizontal part.
    Status setVelocity(std::span<const Character> characters, Strided<const Vec3> velocities);

    /// The way that they fall outside all gravity volumes; its length does not matter. Their capsules turn to
    /// it at CharacterDef::gravityTurnRate, and "up", "horizontal" and single yaws then follow them.
    Status setGravityDirection(std::span<const Character> characters, Strided<const Vec3> directions);

    /// Puts them there at once, to walk, fall or swim as a new character would. Other modes are kept.
    Status teleport(std::span<const Character> characters, const TeleportDef& def);

    /// Walking, NavWalking and Swimming give way to whichever suits the place. Not HostDriven or Custom.
    Status setMode(std::span<const Character> characters, MovementMode mode);
    Status setMode(std::span<const Character> characters, CustomMode mode);

    /// Puts characters where they are to be at the end of the next step, and makes them host-driven. They
    /// ignore the level and never yield or sleep; others are blocked by them, and avoid them if they avoid.
    Status setHostPoses(std::span<const Character> characters, const HostPoses& poses);
    /// Hands host-driven characters back to the simulation, with their last velocity and their earlier drive.
    Status release(std::span<const Character> characters);

    /// Replaces the edges that those who avoid, or are shoved by host-driven characters, never cross.
    Status setBoundary(Strided<const BoundaryEdge> edges);

    /// From the end of each step on, characters that touch no region sleep: they keep their state, cost
    /// almost nothing, and are in neither the octree nor anyone's way. Replaces earlier regions.
    Status setActivation(const ActivationDef& def);
    /// Everyone wakes at the end of the next step.
    void clearActivation();

    /// From the next step on, characters far from all of these are simulated in less detail. Replaces earlier
    /// viewpoints; with none, everyone returns to the full level.
    Status setViewpoints(Strided<const Vec3d> viewpoints, const LodDef& def = {});
    Status readLods(std::span<const Character> characters, Strided<CharacterLod> lods) const;

    /// From now on characters paint this mask, in place of any other. A refusal leaves it with the caller. If
    /// it is on a device and that fails, step() completes and then returns the failure.
    Status setMask(Mask&& mask, const TrailDef& def = {});
    /// Null if there is none. Between steps it may be read, painted and reset, but not moved or assigned.
    [[nodiscard]] Mask* mask();
    [[nodiscard]] const Mask* mask() const;
    /// Ends the painting.
    std::optional<Mask> takeMask();

    /// Advances every character, in substeps if need be. Allocates only when the level has changed, or it has
    /// more characters, sleepers or events than ever before. If a custom mode or modifier gives an invalid
    /// motion, that character stops, and step() completes and then returns the failure. So it does for a
    /// fault among the abilities.
    Status step(float seconds);
    /// The last step's, by character index, then kind, then the other's index or the window. Valid until the
    /// next step.
    [[nodiscard]] std::span<const Event> events() const;

    Status read(std::span<const Character> characters, const ReadBuffers& buffers) const;
    /// As they were `rewind` of the last step before its end.
    Status readGaits(std::span<const Character> characters, float rewind, Strided<Gait> gaits) const;
    /// Writes an instance for each character that is visible, the nearest band first, as far as there is
    /// room. `bands` has one for each band. It runs on the calling thread, and several that call it take
    /// turns.
    Status cull(const CullDef& def, Strided<Instance> instances, Strided<DrawBand> bands) const;
    [[nodiscard]] const StepStats& stats() const;

    /// Finds the first triangle or capsule that each cast meets. Capsules are those in the octree.
    Status cast(Strided<const Cast> casts, Strided<CastHit> hits) const;

    /// For a host's own controller: slides each character's move, from where it is, along the solid
    /// characters in its way. Those are the ones in the octree, and stand still. It moves nobody, and ignores
    /// the level.
    Status slideMoves(std::span<const Character> characters, Strided<const Vec3> moves,
                      Strided<SlidMove> results) const;
    /// In the octree, between two who are solid to each other or avoid each other, unless both are
    /// host-driven. It is a share of the smaller radius, up to 2 for one that is wholly inside the other.
    [[nodiscard]] float deepestOverlap() const;

    /// The capsules and groups of those awake, relative to origin(), as of the last step or rebuildOctree().
    /// Its ids are the handles' indices.
    [[nodiscard]] const Octree& octree() const;
    /// The character that the octree knows by this id; null if there is none, or it has since been removed.
    [[nodiscard]] Character characterInOctree(std::uint32_t id) const;
    /// For queries that must see what has been spawned, removed or posed since the last step.
    Status rebuildOctree();
    [[nodiscard]] Vec3d origin() const;
    /// Moves nothing, but makes the octree and avoidance precise around this point. Rebuilds the octree.
    Status setOrigin(Vec3d origin);
    /// Adds this to every position in the world, its level's and origin() too: for a host that rebases its
    /// own.
    Status shift(Vec3d offset);

    /// Equal on every machine, instruction set and executor for the same sequence of calls.
    [[nodiscard]] std::uint64_t stateHash() const;
    /// Shows all that the hash covers of each character. Include throng/state_visitor.hpp to use it.
    void visitState(StateVisitor& visitor) const;

    /// The instruction set in use; never Auto.
    [[nodiscard]] Isa isa() const;

private:
    friend struct detail::WorldAccess;
    explicit World(detail::Owned<detail::WorldState> state) : state_(std::move(state)) {}

    detail::Owned<detail::WorldState> state_;
};

}  // namespace throng
