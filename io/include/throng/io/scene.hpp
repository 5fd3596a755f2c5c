// A scene as plain data: a level, crowds and timed events. Centimetres, seconds and degrees.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "throng/character.hpp"
#include "throng/io/clip_file.hpp"
#include "throng/io/level_file.hpp"
#include "throng/mesh.hpp"
#include "throng/rules.hpp"
#include "throng/scatterer.hpp"
#include "throng/world.hpp"

namespace throng::io {

/// Everything given here is baked into one piece.
struct SceneLevel {
    std::filesystem::path mesh;  ///< empty for none
    ImportDef meshImport;
    bool arena = false;  ///< sized to the scene's characters
    std::vector<BoxDef> boxes;
    std::size_t line = 0;  ///< in Scene::source, for messages; 0 if unknown
    std::uint32_t surface = 0;
    std::uint32_t layers = 1;
    std::vector<SphereDef> spheres;
};

/// Angles are (pitch, yaw, roll).
struct PieceMotion {
    Vec3d velocity;
    Vec3d spin;  ///< degrees a second
    Vec3d sway;  ///< it is this far times sin(2 pi t / swayPeriod) from where it would be
    double swayPeriod = 1;
};

/// A part of the level that may move, or come and go.
struct ScenePiece {
    std::string name;
    SceneLevel shape;  ///< in its own frame
    Vec3d position;
    Vec3d angles;  ///< (pitch, yaw, roll)
    PieceMotion motion;
    bool loaded = true;        ///< at the start
    bool partOfLevel = false;  ///< replaceLevel() leaves it out
};

struct SceneVolume : Volume {
    std::vector<Vec3d> points;  ///< in place of Volume::hull, which is not read
};

/// A custom mode whose characters move at a set velocity, plus their input's share of their maxCustomSpeed.
struct SceneMode {
    std::string name;
    Vec3 velocity;
    bool followsInput = true;
    bool collides = true;
};

struct SceneWarp {
    WarpDef warp;
    std::string pointBone;  ///< a node of the clip's file, in place of warp.point
};

struct SceneClip {
    std::string name;
    std::filesystem::path file;  ///< empty for `track`
    ClipImportDef fileImport;
    RootTrack track;
    std::vector<SceneWarp> warps;
    std::size_t line = 0;
};

struct SceneSource {
    std::string name;
    SourceDef source;
    std::size_t line = 0;
};

/// It is at `position`, unless it follows a crowd or a piece.
struct SceneTarget {
    std::string name;
    Vec3d position;
    std::optional<float> yaw;
    std::optional<std::size_t> crowd;  ///< an index into Scene::crowds; its members are dealt out in turn
    std::optional<std::size_t> piece;  ///< an index into Scene::pieces
    TargetDef options;                 ///< its buffers are not read
};

enum class Drive : std::uint8_t { Idle, Input, Wander, Seek, Route, Velocity, Host, Navigate };

/// What drives a crowd. Only the fields that the drive names are read.
struct Orders {
    Drive drive = Drive::Idle;
    Vec3 input;  ///< Input
    std::vector<Vec3d>
        goals;  ///< Seek: one for all, or one each. Navigate: any other number are to choose from
    std::vector<Vec3d> waypoints;  ///< Route: everyone follows all of them
    bool loops = false;
    SeekDef seek;
    /// Velocity: the one requested. Host: they glide at it, through the level and yielding to nobody.
    Vec3 velocity;
    bool relativeToControl = false;  ///< Input
    NavigateDef navigate;
    std::vector<std::size_t> chase;  ///< Navigate, in place of goals: indices into Scene::crowds
};

enum class Action : std::uint8_t {
    Order,  ///< follow SceneEvent::orders from now on
    Jump,
    StopJumping,
    Crouch,
    Stand,
    IgnoreInput,
    HeedInput,
    AddInput,  ///< the input of SceneEvent::orders
    Look,
    SetControlRotation,
    SetRotation,
    SetVelocity,
    Impulse,
    Force,
    Launch,
    Teleport,
    SetGravity,
    SetMode,
    Change,  ///< their traits
    Spawn,   ///< more of the crowd
    Remove,
    Play,
    Stop,
    SetRate,
    DisableWarps,
    SetTargets,
    RemoveTargets,  ///< those that SceneEvent::targets names
    ApplySource,
    RemoveSource,

    // These read SceneEvent::use.
    ApplyEffect,
    RemoveEffect,
    AddTag,
    RemoveTag,
    SetAttribute,
    Grant,
    Revoke,
    Activate,
    Cancel,
    End,
    Send,

    // These are not for a crowd.
    Load,
    Unload,
    Move,  ///< the piece follows SceneEvent::motion from now on
    SetOrigin,
    Shift,
};

struct RuleUse {
    std::string name;  ///< of the effect, tag, attribute or ability
    /// An index into Scene::crowds, whose members are dealt out in turn as sources, targets or instigators.
    std::optional<std::size_t> others;
    float level = 1;
    float value = 0;  ///< a base, or an event's magnitude
    int count = 0;    ///< of tags, where 0 is one; or of stacks, where 0 is all
    std::vector<std::pair<std::string, float>> values;  ///< the caller's, by tag
};

/// When an event happens other than once at its time.
struct Recurrence {
    double every = 0;         ///< seconds; 0 for no repeats
    std::uint64_t times = 0;  ///< the most in all; 0 for no limit
    /// A gameplay event. Each that is sent, or a child of it, sets the scene's event off after its `time`.
    std::string on;
    std::optional<std::size_t> onCrowd;  ///< an index into Scene::crowds: only if it is sent to one of these

    explicit operator bool() const { return every > 0 || !on.empty(); }
};

/// Takes effect in the first tick that starts at or after its time. Those of one tick go by time, then
/// in the scene's order. Those that recur come after the rest.
struct SceneEvent {
    double time = 0;
    std::optional<std::size_t> crowd;  ///< an index into Scene::crowds; nothing means everyone
    Action action = Action::Order;
    Orders orders;
    std::size_t line = 0;

    // Only the fields that the action needs are read.

    /// A velocity, an impulse, a force, a direction, the origin or an offset; or a rotation, as (pitch, yaw,
    /// roll).
    Vec3d vector;
    double duration = 0;  ///< for which AddInput, Look, Force and Activate repeat in every tick
    bool forced = false;
    ImpulseDef impulse;
    LaunchDef launch;
    MovementMode mode = MovementMode::Walking;
    std::optional<std::size_t> customMode;  ///< an index into Scene::modes, in place of `mode`

    // Teleport and Move (and Spawn, for `positions`): what is left out stays as it is.
    std::vector<Vec3d> positions;  ///< one for all, or one each
    std::optional<double> pitch, yaw, roll;
    std::optional<Vec3> velocity;

    std::size_t piece = 0;  ///< an index into Scene::pieces
    PieceMotion motion;
    bool teleports = false;  ///< the piece carries nobody to its new pose

    std::size_t clip = 0;  ///< an index into Scene::clips
    PlayDef play;          ///< its clip and start times are not read
    std::optional<float> startTime;
    bool startsAtRandom = false;
    std::vector<SceneTarget> targets;
    std::size_t source = 0;  ///< an index into Scene::sources; its vector is `vector`

    RuleUse use;

    TraitChange change;                 ///< its type is not read
    std::optional<std::size_t> typeOf;  ///< an index into Scene::crowds: they take that one's type

    /// Spawn and Remove: how many. Without it a wave refills its crowd, and a removal takes all that it
    /// selects.
    std::optional<std::size_t> count;
    bool refills = false;  ///< Spawn: it takes the crowd to no more than its size at the start
    /// Spawn: in place of the crowd's. Remove: its area selects them, as does a tag in RuleUse::name.
    std::optional<ScatterDef> scatter;

    Recurrence recurrence;
    bool partOfLevel = false;  ///< replaceLevel() leaves it out
};

struct SceneCrowd {
    std::string name;
    std::vector<Vec3d> positions;  ///< of the feet
    std::size_t count = 0;         ///< scattered over the level, if there are no positions
    CharacterDef character;
    Orders orders;
    Vec3 velocity;  ///< at the spawn
    float yaw = 0;
    std::size_t line = 0;
    std::optional<Rotator> controlRotation;
    std::optional<std::size_t> customMode;  ///< an index into Scene::modes
    /// Events from ApplyEffect to Send, which happen to it as it spawns. Their times and crowds are not read.
    std::vector<SceneEvent> endowment;
    ScatterDef scatter;
    std::size_t maxCount = kMaxCharacters;  ///< neither scaling nor a wave takes it above this
    bool partOfLevel = false;               ///< replaceLevel() empties it
    Vec3 gravityDirection = kDown;

    /// At the start.
    [[nodiscard]] std::size_t size() const { return positions.empty() ? count : positions.size(); }
};

struct SceneRegion {
    ActiveRegion region;                ///< its `follows` is not read
    std::optional<std::size_t> around;  ///< an index into Scene::crowds: one region follows each member
    std::size_t line = 0;
};

struct SceneNavigation {
    NavigationDef def;
    std::vector<SurfaceCost> surfaces;
    std::vector<CostVolume> volumes;
    std::vector<NavLink> links;                         ///< their clips are not read
    std::vector<std::optional<std::size_t>> linkClips;  ///< beside them, or empty: indices into Scene::clips
    std::size_t line = 0;

    /// It views this.
    [[nodiscard]] NavMeshDef meshDef() const {
        return {def.cellSize, static_cast<std::uint32_t>(def.maxTiles), def.usesHostMesh, surfaces, volumes,
                links};
    }
};

/// What the characters paint as they walk.
struct SceneMask {
    MaskDef mask;  ///< its runtime is not read
    TrailDef trail;
    std::filesystem::path range, brushImage;  ///< PNG or DDS, read by MaskDef::rangeChannel; empty for none
    std::size_t line = 0;
    std::string completedEvent;  ///< a tag, in place of the trail's
    /// Without it, Channel::Red stands for each image's own shapeChannelOf().
    bool namesChannel = false;
};

/// Where a rule is in Scene::source, for messages.
struct RuleLine {
    std::string rule;  ///< such as "effect 'poison'"; empty for the tags
    std::size_t line = 0;
};

/// A tag that gives its holders the type of a crowd.
struct SceneTagType {
    std::size_t rule = 0;  ///< an index into Rules::tagTraits
    std::string crowd;
    std::size_t line = 0;
};

struct SceneLod {
    LodDef def;
    std::vector<Vec3d> viewpoints;
    std::optional<std::size_t> around;  ///< a crowd, each of whose members is a viewpoint too
    std::size_t line = 0;
};

struct SceneRecording {
    std::vector<std::uint8_t> bytes;  ///< for a Replayer
    std::uint64_t ticks = 0;
    std::uint32_t revision = 1;  ///< as in RecordingInfo
    std::size_t cutBytes = 0;    ///< likewise
};

inline constexpr double kMinTickRate = 0.01;
inline constexpr double kMaxTickRate = 1e5;
inline constexpr double kMaxEventTime = 1e9;
inline constexpr double kMinSwayPeriod = 1e-3;

struct Scene {
    std::filesystem::path source;  ///< what messages call the scene; may be empty
    double tickRate = 60;
    WorldDef world;  ///< its seed also shapes the arena and scatters the crowds
    SceneLevel level;
    std::vector<SceneCrowd> crowds;
    std::vector<SceneEvent> events;
    std::vector<SceneRegion> regions;  ///< with none, nobody sleeps
    std::vector<BoundaryEdge> boundary;
    std::optional<SceneMask> mask;
    std::vector<ScenePiece> pieces;
    std::vector<SceneVolume> volumes;
    std::vector<SceneMode> modes;
    std::vector<SceneClip> clips;
    std::vector<SceneSource> sources;
    Rules rules;  ///< its clips are not read: abilities may play the scene's
    TagNames listenedTags;
    std::vector<RuleLine> ruleLines;
    /// Played in place of all the above but the runtime and the mask's back end.
    std::shared_ptr<const SceneRecording> recording;
    std::vector<std::filesystem::path>
        ruleFiles;  ///< the curve tables and tag lists that were read into `rules`
    SceneNavigation navigation;
    std::vector<SceneTagType> tagTypes;
    std::optional<SceneLod> lod;

    /// The middle of the action. replaceLevel() moves the scene to put it in the middle of the new level.
    std::optional<Vec3d> center;
    /// Crowds with a default ScatterDef start where the level's buildings are, and no thinner than the
    /// arena's.
    bool gathers = false;
    std::vector<GravityVolume> gravityVolumes;

    /// At the start.
    [[nodiscard]] std::size_t characterCount() const;
    /// What scaleCrowds() sets: the sum of the crowds' counts, or of the waves' if that is 0.
    [[nodiscard]] std::size_t scalableCount() const;
    /// Whether an ability spawns characters.
    [[nodiscard]] bool summons() const {
        for (const AbilityDef& ability : rules.abilities) {
            for (const AbilityStep& step : ability.steps) {
                if (std::holds_alternative<steps::Spawn>(step.action)) return true;
            }
        }
        return false;
    }
    /// Whether a wave or an ability spawns characters.
    [[nodiscard]] bool spawns() const;
};

/// A battle of 20,000 on the arena: examples/scenes/battle.toml. Empty if memory runs out.
Scene defaultScene();

/// 10,000 wanderers on a level file.
Scene sceneOnLevel(const std::filesystem::path& level, const ImportDef& def = {});

/// Makes the counts add up to `total`, in their present proportions but for SceneCrowd::maxCount. The counts
/// of waves and removals keep in step. Crowds with positions stay as they are.
Status scaleCrowds(Scene& scene, std::size_t total);

/// Puts the scene on a level file, without what was part of its own level. A scene that has a center moves to
/// the middle of the new level's main ground, and its crowds may shrink to take at most half of that.
Status replaceLevel(Scene& scene, const std::filesystem::path& level, const ImportDef& def = {},
                    bool mayShrink = true);

/// The least n for which n / tickRate is at or after `time`, taking both as the decimals they were written
/// as. They must be within the limits above.
std::uint64_t firstTickAtOrAfter(double time, double tickRate);

}  // namespace throng::io
