// The characters that find their own way.
//
// A navigator is a seeker whose goal is the next corner. It keeps no place on the mesh: each plan starts from
// where it is, so one that is shoved, falls or is teleported just carries on.
#pragma once

#include <functional>

#include "core/crowd/crowd_state.hpp"
#include "core/crowd/drive_listener.hpp"
#include "core/crowd/system.hpp"
#include "core/navigation/field.hpp"
#include "core/navigation/pathfinder.hpp"
#include "core/navigation/zones.hpp"
#include "throng/arena.hpp"
#include "throng/navigation.hpp"

namespace throng::detail::nav {

struct Navigator {
    std::int32_t goal = -1;
    std::uint32_t planVersion = 0;  ///< of what its last plan followed from
    float spread = 0, arrivalRadius = 0;
    NavState state = NavState::None;
    bool lacksWay = false;  ///< and has been told so
    float lostAt = kNoWay;  ///< how near its goal it had come when it last had to search again
};

/// An order that has been put aside. It counts as a follower of its goal, whose field is so kept.
struct PausedOrder {
    std::int32_t goal = -1;
    float spread = 0, arrivalRadius = 0, stuckSeconds = 0;
};

struct RoutePoint {
    Vec3 offset;  ///< from the route's end
    float roomX = 0, roomY = 0, remaining = 0;
    std::int32_t link = kNoLink;
};

/// The start of the way of one who has no field.
struct Route {
    static constexpr std::size_t kMostPoints = 6;

    Vec3d end;
    Vec3d sighted;  ///< where its target was
    std::array<RoutePoint, kMostPoints> points = {};
    std::uint32_t next = 0, count = 0;
    std::uint32_t target = 0;
    std::uint32_t version = 0, meshVersion = 0;
    float madeAt = 0;  ///< by the navigators' clock
    bool arrives = false;
};

/// The curve on which one of a crowd rounds a corner.
struct Bend {
    static constexpr std::size_t kMostPoints = 3;

    Vec3d corner;
    std::array<Vec3, kMostPoints> points = {};  ///< from the corner
    float remaining = 0;                        ///< the cost of the way from the corner on
    float offset = 0;                           ///< of its lane; positive to the +Y of one who heads along +X
    std::uint8_t next = 0, count = 0;
};

/// A link that is being crossed.
struct Crossing {
    Vec3d from, to;
    LinkKind kind = LinkKind::Jump;
    std::int32_t link = 0;
    float elapsed = 0, duration = 0;
    bool navWalks = false;
};

/// What steps keep count of.
struct Turns {
    std::uint32_t lastVersion = 0;  ///< of a field or a route
    std::uint32_t meshVersion = 0;  ///< that the fields are for
    std::uint32_t nextField = 0, nextSearcher = 0;
    std::uint32_t workOfSearch = 0;  ///< the mean of late
    float clock = 0;                 ///< seconds, from 0 again every few minutes
    float sinceCongestion = 0;
    float hasteLeft = 0;     ///< seconds for which plans come sooner, after the mesh has changed
    bool hasBodies = false;  ///< some navigator has been solid, or has avoided
};

class Navigators : public System, public DriveListener {
public:
    explicit Navigators(CrowdState& crowd);

    /// Has a character seek where it stands, in place of any other drive.
    using StartSeeking = std::function<void(const Lane& lane, std::uint32_t id, const SeekDef& def)>;
    /// Asked once for each, after the order has been accepted: whether it replaces that one's paused order.
    using StaysPaused = std::function<bool(std::uint32_t id)>;
    /// One of `places` and `quarry` is empty.
    Status order(std::span<const Character> characters, Strided<const Vec3d> places,
                 Strided<const Character> quarry, const NavigateDef& def, const StartSeeking& startSeeking,
                 const StaysPaused& staysPaused = {});
    void stopDriving(const Lane& lane, std::uint32_t id) override;
    /// Whether order() would change nothing. Without a quarry the goal is the place. Tasks may call it.
    [[nodiscard]] bool hasOrder(std::uint32_t id, Character quarry, Vec3d place,
                                const NavigateDef& def) const;

    /// Keeps a navigator's order for resume(), in place of any other. May throw std::bad_alloc.
    void pause(std::uint32_t id);
    [[nodiscard]] bool isPaused(std::uint32_t id) const;
    /// These two do nothing for one who has no such order.
    void resume(std::uint32_t id, const StartSeeking& startSeeking);
    void dropPaused(std::uint32_t id);

    Status configure(const NavigationDef& def);
    /// Replaces one list of the options with that of a definition, which is in the world's frame.
    template <class Element>
    Status setList(const NavMeshDef& given, Array<Element> MeshOptions::* list) {
        Result<MeshOptions> checked = inOwnFrame(given);
        THRONG_TRY(checked.status());
        MeshOptions options = meshes.options();
        options.*list = std::move(*checked.*list);
        return meshes.setOptions(crowd_.levelState(), std::move(options), walkersOfTypes());
    }
    [[nodiscard]] NavProgress progressOf(std::uint32_t id) const;

    [[nodiscard]] bool isInUse() const { return meshes.size() > 0; }
    /// Before the drives. Returns a limit that the rebake met. Memory that runs out is counted in the stats.
    Status step(float seconds);

    /// One who has just come to a link that is animated.
    struct ClipRequest {
        std::uint32_t id;
        Clip clip;
        Vec3d target;
    };
    [[nodiscard]] std::span<const ClipRequest> clipRequests() const { return clipRequests_; }
    void setCrossingTime(std::uint32_t id, float seconds) { crossings_[id].duration = seconds; }

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    void removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) override { dropPaused(id); }
    void shift(Vec3d offset) override { meshes.shift(offset); }
    static void visitState(const Archive<Navigators>& archive, const Archive<CrowdState>& crowd);

    Meshes meshes;

private:
    friend class Guide;

    /// What a task leaves for the stepping thread, beside the slot.
    enum Report : std::uint8_t { kLostWay = 1, kTookLink = 2 };
    struct Searcher {
        Pathfinder finder;
        Array<Vec3d> goals;
    };

    [[nodiscard]] Terrain terrainOf(std::uint32_t mesh) const;
    [[nodiscard]] Result<MeshOptions> inOwnFrame(const NavMeshDef& given) const;
    /// Each size once, and the default character's if there is no type.
    [[nodiscard]] Array<Walker> walkersOfTypes() const;
    /// `stagger` is the longest that its first plan waits, in seconds.
    void assign(std::uint32_t id, std::int32_t goal, const NavigateDef& def, float stagger,
                const StartSeeking& startSeeking);
    void follow(std::int32_t goal);
    void unfollow(std::int32_t goal);
    void release(std::uint32_t id);
    void coverCharacters(std::size_t indexLimit, std::size_t count);
    [[nodiscard]] std::uint32_t newVersion() {
        return turns_.lastVersion += turns_.lastVersion == ~0U ? 2 : 1;
    }
    [[nodiscard]] std::uint32_t budgetOf() const;

    /// Demands what a step takes for granted, and counts what is derived.
    void checkLoaded(const CrowdState& crowd, Arena& arena);

    // fields.cpp
    void restart(FieldRecord& record);
    void grantFields();
    void sightTargets(FieldRecord& record, bool isNew);
    /// Returns the work that it did.
    std::uint32_t growFields(float seconds, std::uint32_t budget);
    void hearFollowers();
    void measureCongestion(float seconds);

    // navigators.cpp
    /// Returns how many planned.
    std::uint64_t guide(float seconds);
    void search(float seconds, std::uint32_t budget);
    void report(std::uint32_t id, std::uint8_t news);

    CrowdState& crowd_;
    const Context& context_;
    NavigationDef def_;
    Turns turns_;
    Goals goals_;
    Array<FieldRecord> fieldRecords_;
    Array<std::uint8_t> congestionLevels_;  ///< empty if all are 0
    // By id, or empty until anyone needs one.
    Array<Navigator> navigators_;
    Array<std::uint8_t> wantsSearch_;
    Array<Route> routes_;
    Array<Bend> bends_;
    Array<Crossing> crossings_;
    Array<PausedOrder> paused_;

    // Derived.
    std::size_t count_ = 0, withFields_ = 0;
    Array<CostField> fields_;  ///< beside their records
    std::optional<Congestion> congestion_;

    // Scratch. Each task's part of a list starts at its first slot's place.
    Array<std::int32_t> due_, tracking_;
    Array<std::uint8_t> reports_;
    Array<int> reportCounts_;
    Array<std::uint32_t> jobs_, congestionSums_;
    Array<Searcher> searchers_;
    Array<ClipRequest> clipRequests_;
    Array<Target> ordered_;
    Array<Walker> walkers_;
};

/// The standing form's.
inline Walker walkerOf(const CrowdState& crowd, const ConstLane& lane) {
    return Walker::of(crowd.typeDefs[lane.motion.type[lane.index] - (lane.has(simd::kCrouched) ? 1 : 0)]);
}

inline Vec3d aimOf(const ConstLane& lane) {
    return widened(lane.get(lane.pursuit.goalAnchor)) + widened(lane.get(lane.pursuit.goal));
}

}  // namespace throng::detail::nav
