// Solid characters as the contact kernels store them. A step works on moves, which run from where each
// character began the step. Rows are by place in the crowd's octree unless they say otherwise. Places are
// in the world's axes, and moves and normals in each character's own frame.
#pragma once

#include <cstdint>

#include "simd/movement/motion_data.hpp"

namespace throng::simd {

// Shares of the smaller radius of a pair.
inline constexpr float kAllowedOverlap = 0.09F;  ///< a move that would go deeper is shortened
inline constexpr float kPartingOverlap = 0.1F;   ///< a pair that starts deeper only parts

// Gaps, in cm. They differ so that one who slides round another does not flicker.
inline constexpr float kTouchBegins = 1;
inline constexpr float kTouchEnds = 4;
inline constexpr int kMostTouches = 8;

// Masses, in kg.
inline constexpr float kGreatestMass = 1e12F;
inline constexpr float kImmovableMass = 1e15F;
inline constexpr float kHostMass = 1e30F;

/// The octree lists a character within this distance of its start, unless it is kAstray. In cm.
inline constexpr float kListedWithin = 1;

template <class Number, class Word>
struct SolidTypeOf {
    Number radius;
    Number mass;  ///< negative if it only blocks
    Number walkSpeed;
    Word groups, solidTo;  ///< the second is 0 if it is not solid
    Word unused[3];
};
using SolidType = SolidTypeOf<float, std::int32_t>;

enum SolidState : std::int32_t {
    kIsSolid = 1 << 0,
    kIsFixed = 1 << 1,  ///< by the host, or for want of a mode: its move cannot be changed
    kIsAirborne = 1 << 2,
    kIsFalling = 1 << 3,
    kIsCarried = 1 << 4,  ///< or pushed, by a moving piece
    kIsForced = 1 << 5,   ///< by a piece or a host-driven character, and so it cannot be held back
    kHasMemory = 1 << 6,  ///< a ContactMemory
    kHasLimits = 1 << 7,  ///< a row of LevelLimits
    kIsHeaped = 1 << 8,   ///< it has no list of neighbours
    kIsDispersing = 1 << 9,
    kAstray = 1 << 10,      ///< the octree has it somewhere else than at its start
    kOutreaches = 1 << 11,  ///< it might meet someone whom its list of neighbours lacks
    kHasContacts = 1 << 12,
    kIsParting = 1 << 13,
    kIsPressed = 1 << 14,       ///< against the wall that it remembers
    kIsHeldBack = 1 << 15,      ///< from its target
    kIsWatched = 1 << 16,       ///< it is checked again whenever a move has been shortened
    kRemembersPress = 1 << 17,  ///< a wall or a heap
    kOverlapsSeveral = 1 << 18,
    kIsPushed = 1 << 19,
    kOnlyBlocks = 1 << 20,

    kOneCut = 1 << 21,  ///< times that its move has been shortened; after the last, it has none left
    kCutBits = 3 * kOneCut,
};

template <class Number>
struct SolidPlace {
    Number x, y, z;  ///< its centre at the start
    Number radius;   ///< negative if it is kAstray
};

template <class Number, class Word>
struct SolidIdentity {
    Number halfAxis;
    Word groups, solidTo;
    Word key;  ///< its id, under the low bits of its generation, and never 0; then the two bits below
};
inline constexpr int kKeyIdBits = 24;
inline constexpr std::int32_t kKeyIdMask = (1 << kKeyIdBits) - 1;
inline constexpr std::int32_t kKeyMask = (1 << 30) - 1;
inline constexpr std::int32_t kKeyFromHeap = 1 << 30;  ///< it is leaving one, or lately has
inline constexpr std::int32_t kKeyDispersing = -0x7FFFFFFF - 1;

[[maybe_unused]] static constexpr std::int32_t contactKeyOf(std::uint32_t id, std::uint32_t generation) {
    return static_cast<std::int32_t>(id | (generation & 0x3F) << kKeyIdBits);
}

/// The last word differs from one array of these to another.
template <class Number>
struct SolidMoveOf {
    Number x, y, z;
    Number extra;
};
using SolidMove = SolidMoveOf<float>;

inline constexpr std::int32_t kNoCharger = 0x7FFFFFFF;

/// What no neighbour reads.
template <class Number, class Word>
struct SolidOutlook {
    Word state;
    Number sight;        ///< it has a plane against everyone within this horizontal gap
    Number partingStep;  ///< how far it walks in this step
    Word charger;        ///< the first fast character to run into it: a time, above that one's id
};

template <class Number, class Word>
struct SolidOf {
    SolidPlace<Number> place;
    SolidIdentity<Number, Word> identity;
    SolidMoveOf<Number> wish;  ///< the move that it made before contacts, and its type's signed mass
    SolidOutlook<Number, Word> outlook;
};
using Solid = SolidOf<float, std::int32_t>;

/// A move may go `limit` along the horizontal direction, which is zero for no wall.
template <class Number>
struct WallLimit {
    Number x, y, limit, unused;
};

/// What is known of the level around a character.
template <class Number>
struct LevelLimitsOf {
    WallLimit<Number> walls[2];  ///< the one that its own move met, and the one that it is pushed against
    SolidMoveOf<Number> carry;
};
using LevelLimits = LevelLimitsOf<float>;

/// One who has turned back this often has too little room to get clear of its heap, and gives up.
inline constexpr std::int32_t kLastHeapDraw = 64;

template <class Number, class Word>
struct PressMemoryOf {
    Number wallX, wallY;   ///< toward the wall that it was last pushed against; zero for none
    Number secondsToWalk;  ///< away from a heap, once it is clear. Negative: since it stopped
    Word draw;             ///< which way it walks; 0 if it has not been in a heap
};
using PressMemory = PressMemoryOf<float, std::int32_t>;

/// Keys, and then zeros.
struct Touches {
    std::int32_t keys[kMostTouches];
};

/// All that lasts from one step to the next. It is kept by id, and is all zero without kRemembersContacts.
struct ContactMemory {
    PressMemory press;
    Touches touches;
};

/// After a change to it.
[[maybe_unused]] static void flagMemory(const ContactMemory& memory, std::int32_t& motionFlags) {
    const PressMemory& press = memory.press;
    const bool isEmpty =
        memory.touches.keys[0] == 0 && press.wallX == 0 && press.wallY == 0 && press.draw == 0;
    motionFlags = isEmpty ? motionFlags & ~kRemembersContacts : motionFlags | kRemembersContacts;
}

/// Bytes of one character's plane against one neighbour.
inline constexpr int kContactBytes = 32;

}  // namespace throng::simd
