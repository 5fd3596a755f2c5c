// Root motion and motion warping for a crowd, alone or as World::animator().
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "throng/clip.hpp"
#include "throng/events.hpp"
#include "throng/motion_source.hpp"
#include "throng/owned.hpp"
#include "throng/runtime.hpp"

namespace throng {

namespace detail {
struct AnimatorState;
struct WorldState;
}  // namespace detail

/// A pose that the host keeps up to date for targets to follow, such as a bone's.
using Marker = Handle<struct MarkerTag>;

inline constexpr float kMaxPlayRate = 1000;

struct PlayDef {
    Clip clip;
    float rate = 1;  ///< negative plays backward, and warps nothing
    bool loops = false;
    bool allowsTurning = false;  ///< in a world: turning at a rate goes on, on top of the clip's
    /// In the clip's seconds, one a character. Empty: its start, or for a negative rate its end.
    Strided<const float> startTimes;
};

enum class Tracking : std::uint8_t {
    Always,
    UntilWindowOpens,
    Never,  ///< it is where the thing followed is now
};

/// What an offset's X runs along. Its Y is to the right of that, and its Z up.
enum class OffsetFrame : std::uint8_t {
    Target,       ///< the target's yaw
    TowardOwner,  ///< from the target to the character that warps, so X is a stand-off distance
    World,
};

/// Give one of `positions`, `characters` and `markers`, with one element a character. If what a target
/// follows is removed, it stays where that last was.
struct TargetDef {
    Strided<const Vec3d> positions;
    Strided<const float> yaws;            ///< with positions; empty for none
    Strided<const Character> characters;  ///< their feet
    Strided<const Marker> markers;
    Tracking tracking = Tracking::Always;
    Vec3 offset;
    OffsetFrame offsetFrame = OffsetFrame::Target;
    float yawOffset = 0;
};

/// One step's root motion from the host's own animation system, along the character's axes at the step's
/// start.
struct RootDelta {
    // clang-format off: generated from core/schema/root_delta.toml
    Vec3 translation;
    float turn = 0;  ///< (deg)
    Clip warp;  ///< A window with no clip; null outside any window
    Vec3 remainingTranslation;  ///< From the step's start to the window's end, as are the next two
    float remainingTurn = 0;  ///< (deg)
    float remainingSeconds = 0;  ///< (s)
    // clang-format on
};

enum class WarpState : std::uint8_t { Waiting, Active, Disabled, Ended };

/// All zero for a character that plays nothing.
struct Playback {
    // clang-format off: generated from core/schema/playback.toml
    Clip clip;
    float time = 0;  ///< In the clip's seconds
    float phase = 0;  ///< From 0 to 1
    float rate = 0;
    std::uint32_t activeWindows = 0;  ///< A bit each, as in the next two
    std::uint32_t disabledWindows = 0;
    std::uint32_t endedWindows = 0;
    // clang-format on

    [[nodiscard]] WarpState stateOf(int window) const {
        if ((endedWindows >> window & 1) != 0) return WarpState::Ended;
        if ((disabledWindows >> window & 1) != 0) return WarpState::Disabled;
        return (activeWindows >> window & 1) != 0 ? WarpState::Active : WarpState::Waiting;
    }
};

/// Where characters are, by handle index, for an Animator that is used alone.
struct Bodies {
    Strided<const Vec3d> feet;
    Strided<const float> yaws;
    Strided<const float> halfHeights;  ///< may be empty; for windows that do not warp to the feet
};

/// How far a character should move in a step. It has at most one that is Added, and one that is not.
struct alignas(16) RootMotion {
    enum class Kind : std::uint8_t { Played, Override, Added };

    Character character;
    Vec3 translation;  ///< in world space; for one with another gravity, in its own axes
    float turn = 0;
    Kind kind = Kind::Played;
    bool ignoresZ = false;  ///< an override leaves the vertical velocity alone
    bool liftsOffAtOnce = false;
    bool allowsTurning = false;
};

/// Alone, it takes any handles that the host makes up: {index, 1}, with the index below kMaxCharacters. Calls
/// check everything first, so a refusal changes nothing. Characters that play nothing cost a step nothing.
class Animator {
public:
    static Result<Animator> create(const Runtime& runtime = {});

    Result<Clip> addClip(const ClipDef& def);
    /// A window with no clip, for supply(). Its start and end are not read, and its point is relative to the
    /// root.
    Result<Clip> addWarp(const WarpDef& def);
    Result<Modifier> addModifier(const ModifierDef& def);
    Result<Source> addSource(const SourceDef& def);

    /// Interrupts whatever they were playing.
    Status play(std::span<const Character> characters, const PlayDef& def);
    /// Plays the host's own motion for the next step, in place of any clip.
    Status supply(std::span<const Character> characters, Strided<const RootDelta> deltas);

    // These four pass over those who play nothing.

    /// Nothing snaps: each keeps its place, and in a world its last velocity.
    Status stop(std::span<const Character> characters);
    Status setRate(std::span<const Character> characters, Strided<const float> rates);
    /// Skips there without moving.
    Status setTime(std::span<const Character> characters, Strided<const float> times);
    /// These windows, a bit each, do nothing until they next end.
    Status disableWindows(std::span<const Character> characters, std::uint32_t windows = ~0U);

    /// Adds or replaces each character's target of this name, which stays until removed. An empty name does
    /// nothing.
    Status setTargets(std::span<const Character> characters, std::string_view name, const TargetDef& def);
    Status removeTargets(std::span<const Character> characters, std::string_view name);

    Result<Marker> addMarker(Vec3d position, float yaw = 0);
    /// Empty yaws stay as they are.
    Status moveMarkers(std::span<const Marker> markers, Strided<const Vec3d> positions,
                       Strided<const float> yaws = {});
    Status removeMarker(Marker marker);

    /// Each vector is the velocity of Constant, the point of Radial and MoveTo, or the direction of Jump.
    /// They may be left empty for a MoveTo that names a target, and for a Jump along the character's yaw.
    Status applySource(std::span<const Character> characters, Source source,
                       Strided<const Vec3d> vectors = {});
    /// Ends every use of it on these characters.
    Status removeSource(std::span<const Character> characters, Source source);

    Status read(std::span<const Character> characters, Strided<Playback> playbacks) const;

    // A world does the rest for its own Animator, which refuses step() and forget(), and leaves its events
    // unsorted.

    /// If a modifier gives an invalid motion, that part of it is dropped, and the step completes and then
    /// fails.
    Status step(float seconds, const Bodies& bodies);
    /// The last step's. Valid until the next call that is not const.
    [[nodiscard]] std::span<const RootMotion> motions() const;
    /// The last step's, in the order of World::events().
    [[nodiscard]] std::span<const Event> events() const;
    /// Drops all that it holds for these, without events.
    Status forget(std::span<const Character> characters);

private:
    friend struct detail::WorldState;
    explicit Animator(detail::Owned<detail::AnimatorState> state) : state_(std::move(state)) {}

    detail::Owned<detail::AnimatorState> state_;
};

}  // namespace throng
