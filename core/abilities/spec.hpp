#pragma once

#include "core/abilities/rules/program.hpp"
#include "throng/ability_system.hpp"

namespace throng::detail::gameplay {

/// Of those that the rules ask of a source, or of a target.
inline constexpr std::size_t kMaxCapturedTags = 32;

/// A list on the stack. It costs nothing to make, and only what it holds to copy.
template <class T, std::size_t kCapacity>
class SmallList {
public:
    SmallList() = default;
    SmallList(const SmallList& other) { *this = other; }
    SmallList& operator=(const SmallList& other) {  // NOLINT(bugprone-unhandled-self-assignment): harmless
        size_ = other.size_;
        for (std::size_t i = 0; i < size_; ++i) items_[i] = other.items_[i];
        return *this;
    }
    ~SmallList() = default;

    /// False if it is full.
    bool add(const T& item) {
        if (size_ == kCapacity) return false;
        items_[size_++] = item;
        return true;
    }
    /// New elements are uninitialised.
    void resize(std::size_t size) { size_ = size; }

    [[nodiscard]] std::size_t size() const { return size_; }
    T& operator[](std::size_t i) { return items_[i]; }
    const T& operator[](std::size_t i) const { return items_[i]; }
    [[nodiscard]] std::span<T> all() { return {items_, size_}; }
    [[nodiscard]] std::span<const T> all() const { return {items_, size_}; }

private:
    std::size_t size_ = 0;
    T items_[kCapacity];
};

struct CallerValue {
    Id tag;
    float value;
};

using Captured = SmallList<float, kMaxCaptures>;
using CapturedTags = SmallList<Id, kMaxCapturedTags>;

/// One use of an effect: all that its magnitudes are made from, and what they came to.
struct Spec {
    Id effect = 0;
    float level = 1;
    Character source;
    bool isSent = false;  ///< as a command, so the source's values are those that it brought
    SmallList<CallerValue, kMaxCallerValues> callers;
    CapturedTags sourceTags, targetTags;
    Captured captured;
    SmallList<float, kMaxEffectModifiers + 1> magnitudes;  ///< of each modifier, and then the duration
};

}  // namespace throng::detail::gameplay
