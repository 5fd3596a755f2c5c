// Contacts between solid characters, after the move. docs/internals.md has the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/contacts/contact_data.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/spatial/neighbors.hpp"

namespace throng::simd {

/// Places in one call of a kernel that takes a range of them. Every such kernel must get the same ranges.
inline constexpr int kContactGrain = 512;

struct ContactArgs {
    float seconds;
    float briskMove;  ///< everyone watches for neighbours who move this far; a faster one announces itself
    float farMove;    ///< one that moves further is in `farMovers`
    float steepMove;  ///< lists of neighbours are complete for moves that rise or sink no further

    // By slot.
    MotionBlock* motion;
    const ControlBlock* control;  ///< may be null
    const BeforeMoveBlock* before;
    const StepBlock* steps;  ///< may be null. Only those at the full level of detail have places
    bool piecesMove;
    const std::uint32_t* ids;
    std::int32_t* placeOfSlot;
    const SolidType* types;
    Origin origin;

    // By id.
    const std::uint32_t* generations;
    const std::uint32_t* placeOf;
    ContactMemory* memories;
    CrowdUps ups;

    // By place, and padded to a multiple of kMaxWidth.
    Tree crowd;
    int size;
    NeighborLists lists;  ///< those of the kOutreaches are replaced
    Solid* solids;
    LevelLimits* limits;
    std::int32_t* states;  ///< SolidState, from findPlanes() on
    float* lastSteps[2];   ///< its horizontal move in the step before
    float* sights;
    float* allowances;         ///< the overlap that all of its neighbours allow
    std::byte* contacts;       ///< kContactBytes for each entry of a list, and for one more
    std::ptrdiff_t toTheirs;   ///< bytes from each of those to its twin, which has the normal in the other's
                               ///< frame; 0 if all are upright
    std::uint8_t* counts;      ///< of contacts, by vector
    std::uint8_t* isOneAhead;  ///< by vector: the last pass wrote moves that the other buffer lacks
    SolidMove* targets[2];     ///< with a strength; see push.cpp
    SolidMove* moves[2];       ///< with the distance still to go
    std::int32_t* marks[2];    ///< who takes part in a later pass
    Touches* touches;

    // Which buffers the last pass wrote.
    int lastTargets, lastMoves;
    Tree farMovers;  ///< boxes around their moves, whose ids are places
};

/// A Jacobi pass: it reads the buffer of its number's parity, and writes the other.
struct ContactPass {
    int number;
    bool takesAll;  ///< otherwise only those whom the pass before marked
    bool marks;
};

/// Of a chunk of slots on its way through the level.
struct SettlingBlock {
    Column3 movedBefore;
    std::int32_t states[kBlockSize];
};

/// Each list has room for the range, in whole blocks.
struct PlaceLists {
    std::int32_t *first, *second;
    int firstCount = 0, secondCount = 0;
};

/// In the order of a step. Ranges of slots start a block.
struct ContactKernels {
    /// Writes the slots' rows. Lists the places that need announce(), and then the far movers.
    void (*publish)(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, PlaceLists& lists);
    /// Tells those whom these would run into, and gives a new list to any that outreaches its own.
    void (*announce)(const ContactArgs& args, const std::int32_t* places, int count);
    /// Puts a plane between each pair that might meet. Returns whether there is any.
    bool (*findPlanes)(const ContactArgs& args, int begin, int end);
    /// Shares out by mass what the targets overlap. Returns whether it marked anyone.
    bool (*push)(const ContactArgs& args, ContactPass pass, int begin, int end);
    /// Damps the targets, and writes the moves that advance() starts from.
    void (*aim)(const ContactArgs& args, int begin, int end);
    /// Takes the moves toward the targets, as far as is safe whatever the others do. Likewise.
    bool (*advance)(const ContactArgs& args, ContactPass pass, int begin, int end);
    /// Writes how far the level must shift each of these slots. Returns whether any has to be.
    bool (*findShifts)(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts,
                       SettlingBlock* settling);
    /// After that shift: sets velocities, real moves and memories. Lists the far movers.
    /// Returns how much horizontal distance the slots have gained.
    float (*settle)(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, const ShiftBlock* shifts,
                    const SettlingBlock* settling, PlaceLists& lists);
    /// Lists the places whose real moves no plane vouches for. The first check of a step also lists those
    /// whose touches differ from their memories; later ones take only the kIsWatched.
    void (*check)(const ContactArgs& args, bool isFirst, int begin, int end, PlaceLists& lists);
    /// The share of each one's move that it may keep.
    void (*judge)(const ContactArgs& args, const std::int32_t* places, int count, float* shares);
};

THRONG_DECLARE_KERNELS(ContactKernels, contactKernels)

}  // namespace throng::simd
