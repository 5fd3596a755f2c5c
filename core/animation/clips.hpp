#pragma once

#include "core/animation/curves.hpp"
#include "core/animation/targets.hpp"
#include "core/animation/track.hpp"

namespace throng::detail {

/// Every clip, window and modifier that an Animator has accepted, in the kernels' tables. Calls may throw
/// std::bad_alloc, and leave what was there as it was.
class Clips {
public:
    /// The row of those whose motion is supplied outside any window. It has no handle.
    static constexpr std::int32_t kUnwarped = 0;

    explicit Clips(Allocator& allocator);

    Result<Clip> add(const ClipDef& def, Targets& targets);
    Result<Clip> addWarp(const WarpDef& def, Targets& targets);
    Result<Modifier> addModifier(const ModifierDef& def);

    /// Refuses a stale handle, and one from the other of add() and addWarp().
    Status check(Clip clip, bool needsTrack) const;
    /// Whether any number is the row of a clip from add().
    [[nodiscard]] bool hasTrack(std::int32_t index) const;
    [[nodiscard]] const simd::ClipRow& row(std::int32_t index) const { return rows_[index]; }
    [[nodiscard]] std::size_t rowCount() const { return rows_.size(); }
    [[nodiscard]] static Clip handleOf(std::int32_t row) {
        return row == kUnwarped ? Clip{} : Clip{static_cast<std::uint32_t>(row), 1};
    }
    [[nodiscard]] const simd::Window& window(std::int32_t index) const { return windows_[index]; }
    [[nodiscard]] std::uint32_t modifierOf(std::int32_t window) const { return windowModifiers_[window]; }
    [[nodiscard]] std::span<const ModifierDef> modifiers() const { return modifiers_; }

    [[nodiscard]] simd::ClipTables tables(const Targets& targets) const {
        return {rows_.data(),         keys_.data(),  buckets_.data(), windows_.data(),
                windowStarts_.data(), curves.data(), targets.tables()};
    }

    Curves curves;

private:
    friend struct AnimatorState;  // which renumbers the targets when it is restored

    [[nodiscard]] Status validate(const WarpDef& def) const;
    /// `pointOffset` is the root's goal in the target's frame.
    void addWindow(const WarpDef& def, float start, float end, const RootFrame& endPose, float endPath,
                   float endYawPath, const RootFrame& pointOffset, Targets& targets);

    Array<simd::ClipRow> rows_;
    Array<simd::RootKey> keys_;
    Array<std::int32_t> buckets_;
    Array<simd::Window> windows_;
    Array<float> windowStarts_;
    Array<std::uint32_t> windowModifiers_;
    Array<ModifierDef> modifiers_;
};

}  // namespace throng::detail
