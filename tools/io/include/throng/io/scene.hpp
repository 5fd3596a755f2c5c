// A scene as plain data: a level, crowds and timed events. Centimetres, seconds and degrees.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "throng/character.hpp"
#include "throng/io/level_file.hpp"
#include "throng/mesh.hpp"
#include "throng/world.hpp"

namespace throng::io {

/// Everything given here is baked into one piece.
struct SceneLevel {
    std::filesystem::path mesh;  ///< empty for none
    ImportDef meshImport;
    bool arena = false;  ///< sized to the scene's characters
    std::vector<BoxDef> boxes;
    std::size_t line = 0;  ///< in Scene::source, for messages; 0 if unknown
};

enum class Drive : std::uint8_t { Idle, Input, Wander, Seek, Route, Velocity, Host };

/// What drives a crowd. Only the fields that the drive names are read.
struct Orders {
    Drive drive = Drive::Idle;
    Vec3 input;                    ///< Input
    std::vector<Vec3d> goals;      ///< Seek: one for all, or one each
    std::vector<Vec3d> waypoints;  ///< Route: everyone follows all of them
    bool loops = false;
    SeekDef seek;
    /// Velocity: the one requested. Host: they glide at it, through the level and yielding to nobody.
    Vec3 velocity;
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

    [[nodiscard]] std::size_t size() const { return positions.empty() ? count : positions.size(); }
};

enum class Action : std::uint8_t {
    Order,  ///< follow SceneEvent::orders from now on
    Jump,
};

/// Takes effect in the first tick that starts at or after its time. Those of one tick go by time, then
/// in the scene's order.
struct SceneEvent {
    double time = 0;
    std::optional<std::size_t> crowd;  ///< an index into Scene::crowds; nothing means everyone
    Action action = Action::Order;
    Orders orders;
    std::size_t line = 0;
};

struct SceneRegion {
    ActiveRegion region;                ///< its `follows` is not read
    std::optional<std::size_t> around;  ///< an index into Scene::crowds: one region follows each member
    std::size_t line = 0;
};

/// What the characters paint as they walk.
struct SceneMask {
    MaskDef mask;  ///< its runtime is not read
    TrailDef trail;
    std::filesystem::path range, brushImage;  ///< PNG files, read by MaskDef::rangeChannel; empty for none
    std::size_t line = 0;
};

inline constexpr double kMinTickRate = 0.01;
inline constexpr double kMaxTickRate = 1e5;
inline constexpr double kMaxEventTime = 1e9;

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

    [[nodiscard]] std::size_t characterCount() const;
};

/// 50,000 wanderers on the arena.
Scene defaultScene();

/// 10,000 wanderers on a level file.
Scene sceneOnLevel(const std::filesystem::path& level, const ImportDef& def = {});

/// Makes the counts add up to `total`, in their present proportions. Crowds with positions stay as they are.
Status scaleCrowds(Scene& scene, std::size_t total);

/// The least n for which n / tickRate is at or after `time`, taking both as the decimals they were written
/// as. They must be within the limits above.
std::uint64_t firstTickAtOrAfter(double time, double tickRate);

}  // namespace throng::io
