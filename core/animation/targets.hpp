#pragma once

#include "core/animation/pose_source.hpp"
#include "core/base/handle_table.hpp"
#include "throng/animator.hpp"
#include "throng/arena.hpp"

namespace throng::detail {

struct ArchivePass;
struct StoredTargetName;

/// Each character's named warp targets, and the markers that they may follow. Calls that add may throw
/// std::bad_alloc, before they have changed anything.
///
/// The first few names, and any that many characters use, are dense: they have a row for every character
/// index. The others are sparse, with rows only for those who have used them.
class Targets {
public:
    explicit Targets(Allocator& allocator);

    /// Gives the name an index if it has none.
    std::int32_t indexOf(std::string_view name);

    /// Any characters in the definition must have been checked.
    Status set(std::span<const Character> owners, std::string_view name, const TargetDef& def);
    void remove(std::span<const Character> owners, std::string_view name);
    void forget(std::uint32_t id);

    /// For replace(). A dense name gets rows for all the ids below the limit.
    void provideRow(std::int32_t name, Character owner, std::size_t idLimit);
    /// Sets a valid target that is a character or a position, and finds it at once; or with neither, removes
    /// it. Calls for different owners may be concurrent. Returns the change to give to addFollowers().
    [[nodiscard]] int replace(std::int32_t name, std::uint32_t id, const TargetDef& def,
                              const PoseSource& poseSource);
    void addFollowers(std::int32_t name, int change) { names_[name].followers += change; }
    /// Of a dense name.
    THRONG_FETCHER void prefetchRow(std::int32_t name, std::uint32_t id) const {
        const Named& named = names_[name];
        if (id < named.rows.size()) prefetchAll(named.rows[id], named.offsets[id], named.links[id]);
    }

    Result<Marker> addMarker(const GroundPose& groundPose);
    Status moveMarkers(std::span<const Marker> markers, Strided<const Vec3d> positions,
                       Strided<const float> yaws);
    Status removeMarker(Marker marker);

    /// Whether any target still has to be told where the character that it follows is.
    [[nodiscard]] bool hasUnresolved() const { return !unresolved_.empty(); }
    void resolveNewOnes(const PoseSource& poseSource);
    [[nodiscard]] bool hasFollowers(std::int32_t name) const { return names_[name].followers > 0; }
    [[nodiscard]] std::span<const std::int32_t> denseNames() const { return denseNames_; }
    [[nodiscard]] bool hasSparseNames() const { return !uses_.empty(); }
    /// Calls visit(name) for each in which the character has a row.
    template <class Visit>
    void forEachSparseName(std::uint32_t id, const Visit& visit) const {
        for (std::int32_t use = id < lastUses_.size() ? lastUses_[id] : kNone; use != kNone;
             use = uses_[use].earlier) {
            if (names_[uses_[use].name].isSparse()) visit(uses_[use].name);
        }
    }
    /// Of a dense name; null if it follows no character.
    [[nodiscard]] Character followedBy(std::int32_t name, std::uint32_t id) const;
    /// Brings a target up to date with what it follows. Calls for different owners may be concurrent.
    void follow(std::int32_t name, std::uint32_t id, bool windowIsOpen, const PoseSource& poseSource);
    /// With its offset; nothing if it is not set.
    [[nodiscard]] std::optional<Vec3d> positionOf(std::int32_t name, std::uint32_t id, Vec3d owner,
                                                  const Frame& frame) const;

    [[nodiscard]] std::int32_t nameCount() const { return static_cast<std::int32_t>(names_.size()); }
    [[nodiscard]] const simd::TargetTable* tables() const { return tables_.data(); }
    void shift(Vec3d offset);

    [[nodiscard]] std::optional<std::int32_t> find(std::string_view name) const;
    [[nodiscard]] std::string_view nameOf(std::int32_t name) const { return names_[name].text(); }
    /// In a load, owners are below `idLimit`.
    static void visitState(const Archive<Targets>& archive, std::size_t idLimit);

private:
    static constexpr std::int32_t kNone = -1;

    struct Link {
        Character character;
        Marker marker;
        Tracking tracking = Tracking::Never;
    };
    struct Named {
        explicit Named(Allocator& allocator, std::string_view text = {})
            : name(text.begin(), text.end(), allocator),
              places(allocator),
              rows(allocator),
              offsets(allocator),
              links(allocator) {}

        [[nodiscard]] std::string_view text() const { return {name.data(), name.size()}; }
        [[nodiscard]] bool isSparse() const { return !places.empty(); }
        /// kNone if the character has none.
        [[nodiscard]] std::int32_t rowOf(std::uint32_t id) const;
        /// Of the row that is this far along in the order of the characters.
        [[nodiscard]] simd::TargetPlace placeAt(std::size_t i) const {
            return isSparse() ? places[i]
                              : simd::TargetPlace{static_cast<std::int32_t>(i), static_cast<std::int32_t>(i)};
        }

        Array<char> name;
        Array<simd::TargetPlace> places;  ///< by id; empty if it is dense
        // By row.
        Array<simd::TargetRow> rows;
        Array<simd::RootPose> offsets;
        Array<Link> links;
        std::size_t followers = 0;
    };
    /// In a character's chain of the names in which it was given a sparse row.
    struct Use {
        std::int32_t name, earlier;
    };

    struct Republisher;

    [[nodiscard]] Status validate(const TargetDef& def, std::size_t owners) const;
    [[nodiscard]] std::size_t bucketOf(std::string_view name) const;
    void provideRows(std::int32_t name, std::span<const Character> owners, std::size_t idLimit = 0);
    /// Its i-th target. Returns the change in the number of followers.
    int setRow(Named& named, std::int32_t place, const TargetDef& def, std::size_t i);
    void makeDense(std::int32_t name, std::size_t count);
    /// Unless the character has one.
    void addSparseRow(std::int32_t name, std::uint32_t id);
    void publish(std::int32_t name);
    [[nodiscard]] std::span<const StoredTargetName> describe(Arena& arena) const;
    void load(const StoredTargetName& stored, std::size_t idLimit);
    void hash(ArchivePass& pass) const;
    /// Returns the change in the number of followers.
    [[nodiscard]] static int clear(Named& named, std::int32_t row);

    Array<Named> names_;
    Array<simd::TargetTable> tables_;                           ///< beside names_
    Array<std::pair<std::int32_t, std::uint32_t>> unresolved_;  ///< names and owners
    Array<std::int32_t> buckets_;     ///< a hash table of names: a power of two, and at most half full
    Array<std::int32_t> denseNames_;  ///< those with any rows
    Array<Use> uses_;
    Array<std::int32_t> lastUses_;  ///< by character index
    HandleTable<Marker> markerHandles_;
    Array<GroundPose> markers_;
};

}  // namespace throng::detail
