#pragma once

#include "core/animation/stances.hpp"
#include "core/base/handle_table.hpp"
#include "core/base/words_visitor.hpp"
#include "throng/animator.hpp"

namespace throng::detail {

/// Each character's named warp targets, and the markers that they may follow. Calls that add may throw
/// std::bad_alloc, before they have changed anything.
class Targets {
public:
    explicit Targets(Allocator& allocator);

    /// Gives the name an index if it has none.
    std::int32_t indexOf(std::string_view name);

    /// Any characters in the definition must have been checked.
    Status set(std::span<const Character> owners, std::string_view name, const TargetDef& def);
    void remove(std::span<const Character> owners, std::string_view name);
    void forget(std::uint32_t id);

    Result<Marker> addMarker(const Stance& stance);
    Status moveMarkers(std::span<const Marker> markers, Strided<const Vec3d> positions,
                       Strided<const float> yaws);
    Status removeMarker(Marker marker);

    /// Whether any target still has to be told where the character that it follows is.
    [[nodiscard]] bool hasUnsighted() const { return !unsighted_.empty(); }
    void sightNewOnes(const Stances& stances);
    [[nodiscard]] bool hasFollowers(std::int32_t name) const { return names_[name].followers > 0; }
    /// Prefetches what follow() will read for these owners, of whom there are kMostExpected at most.
    void expect(std::int32_t name, std::span<const Character> owners, const Stances& stances) const;
    static constexpr std::size_t kMostExpected = 32;
    /// Brings a target up to date with what it follows. Calls for different owners may be concurrent.
    void follow(std::int32_t name, std::uint32_t id, bool windowIsOpen, const Stances& stances);
    /// With its offset; nothing if it is not set.
    [[nodiscard]] std::optional<Vec3d> positionOf(std::int32_t name, std::uint32_t id, Vec3d owner) const;

    [[nodiscard]] std::int32_t nameCount() const { return static_cast<std::int32_t>(names_.size()); }
    [[nodiscard]] const simd::TargetTable* tables() const { return tables_.data(); }
    void shift(Vec3d offset);
    void list(const WordsVisitor& visit) const;

private:
    template <class>
    friend struct Saved;

    struct Link {
        Character character;
        Marker marker;
        Tracking tracking = Tracking::Never;
    };
    struct Named {
        Array<char> name;
        // By character index.
        Array<simd::TargetRow> rows;
        Array<simd::RootPose> offsets;
        Array<Link> links;
        std::size_t followers = 0;
    };

    [[nodiscard]] std::optional<std::int32_t> find(std::string_view name) const;
    [[nodiscard]] Status validate(const TargetDef& def, std::size_t owners) const;
    void clear(Named& named, std::uint32_t id);

    Array<Named> names_;
    Array<simd::TargetTable> tables_;                          ///< beside names_
    Array<std::pair<std::int32_t, std::uint32_t>> unsighted_;  ///< names and owners
    HandleTable<Marker> markerHandles_;
    Array<Stance> markers_;
};

}  // namespace throng::detail
