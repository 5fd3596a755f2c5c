// Who holds which attack slot, and the drives of those who engage a target. slot_planner.hpp decides.
//
// The circle round a target is cut into 64 sectors, and a slot is a run of them. So attackers with different
// numbers of slots share one ring, and tasks take and free slots with atomic operations whose order does not
// matter. No pass both reads the rings and changes them.
#pragma once

#include "core/abilities/state.hpp"
#include "core/integration/saved_drives.hpp"

namespace throng::detail {

/// Of a target. Its times are 0 for never.
struct SlotRing {
    std::uint64_t taken = 0;  ///< a bit for each sector
    float yaw = 0;            ///< of the first slot: the side from which the first attacker came
    gameplay::Time freedAt = 0, queuedAt = 0;
};

/// Of an attacker.
struct Engagement {
    enum class Stage : std::uint8_t {
        None,
        Waiting,
        Closing,   ///< on the slot that it holds
        Standing,  ///< in it
        Ended,     ///< it is to go back to its saved drive
        Left,      ///< for another drive
    };

    Stage stage = Stage::None;
    gameplay::Approach approach = gameplay::Approach::Stand;
    bool isTurning = false;
    bool awaitsDrive = false, savesDrive = false;  ///< which the stepping thread has yet to change
    std::uint32_t serial = 0;                      ///< of its activation
    Character target;
    std::uint64_t sectors = 0;
    float slotYaw = 0, heading = 0, reach = 0;
    float nearest = 0;  ///< to its slot, when it last made progress
    Vec3d goal;         ///< that it seeks
    /// When it last made progress or ended; or while it waits, when it gave up a slot.
    gameplay::Time since = 0;
    gameplay::Time turnedAt = 0;

    [[nodiscard]] bool isActive() const { return stage > Stage::None && stage < Stage::Ended; }
};

class AttackSlots final : public gameplay::SlotKeeper {
public:
    using Id = gameplay::Id;
    using Time = gameplay::Time;

    AttackSlots(CrowdState& crowd, Pursuit& pursuit, nav::Navigators& navigators);
    void attach(gameplay::State& state) { state_ = &state; }

    /// Before a step. May throw std::bad_alloc.
    void cover(std::size_t idLimit);
    /// After the abilities' rounds: the changes of drive that tasks cannot make.
    void changeDrives();
    /// The host has given these new drives. Those who engage keep theirs for afterward, from the next step.
    void noteDrives(std::span<const Character> characters);
    /// The same for an order to navigate that is about to be given. If the drive that it keeps is such an
    /// order too, it returns true, and only that one needs replacing.
    bool noteOrder(Id id);
    /// For one who is being removed.
    void forget(Id id);
    void shift(Vec3d offset);
    static void visitState(const Archive<AttackSlots>& archive);

    bool plan(gameplay::Lookup& lookup, Character target) override;
    std::optional<float> follow(const gameplay::Lookup& lookup, Time now, std::ptrdiff_t& pursuers) override;
    void discard(const gameplay::Lookup& lookup) override { static_cast<void>(takeBid(lookup)); }
    bool turn(Id id, std::uint32_t serial, Time now) override;
    void release(Id id, std::uint32_t serial, Time now) override;
    void leave(Id id, Time now) override;

private:
    /// Whether it is the nearest of those who have bid for a slot of its target in this round.
    [[nodiscard]] bool takeBid(const gameplay::Lookup& lookup);
    [[nodiscard]] bool isEngaged(Id id) const;
    void saveDriveLater(Id id);
    void freeSlot(Engagement& engagement, Time now);
    /// Takes the stage and the slot that the plan gives it.
    void advance(Engagement& engagement, const gameplay::Lookup& lookup, Time now);
    /// Whether its drive is still the one that its engagement gave it.
    [[nodiscard]] bool isDriving(Id id) const;
    /// For a Stand or a Seek, by one who has no guide or route. Returns the change in the number of pursuers.
    int driveInLane(Id id);
    Status changeDrive(Id id);
    void checkLoaded(const HandleTable<Character>& live);

    CrowdState& crowd_;
    Pursuit& pursuit_;
    nav::Navigators& navigators_;
    gameplay::State* state_ = nullptr;

    // By id, or empty until a step has rules with an Engage step.
    Array<Engagement> engagements_;
    Array<SlotRing> rings_;
    SavedDrives savedDrives_;
    gameplay::IdSet pending_;    ///< for changeDrives()
    Array<std::uint64_t> bids_;  ///< scratch: the best for each target, or 0
};

}  // namespace throng::detail
