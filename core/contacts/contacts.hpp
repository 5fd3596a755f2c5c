#pragma once

#include "core/base/task_lists.hpp"
#include "core/contacts/zones.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/crowd/system.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "simd/contacts/kernels.hpp"

namespace throng::detail {

/// Edges that no push takes a character across. It is asked from several tasks at once.
class PushBoundary {
public:
    /// The feet are relative to the origin, and the move is in the frame along a stored up.
    [[nodiscard]] virtual bool isCrossed(Vec3 feet, Vec3 move, float halfHeight, Vec3 up) const = 0;

protected:
    ~PushBoundary() = default;
};

/// For one whose move has been changed by this much after it was made.
void slowForChangedMove(const Lane& lane, Vec3 change, float seconds, bool mayGainSpeed);

/// Keeps solid characters out of each other, after they have moved.
class Contacts : public System {
public:
    /// Throws std::bad_alloc.
    Contacts(const Context& context, int neighborCount);

    /// A world that has never had a solid character does without it.
    [[nodiscard]] bool isInUse() const { return isInUse_; }
    /// Once it has been prepared for solids, or before it is loaded.
    void putToUse() { isInUse_ = true; }
    /// Before someone is made solid, or anyone is spawned once it is in use. May throw std::bad_alloc.
    void prepareForSolids(CrowdState& crowd, std::size_t more);

    /// Before the move. The octree must lack nobody.
    Status findNeighbors(const CrowdState& crowd, float seconds);
    /// Where the move should note what it covers up; null if it is not in use.
    [[nodiscard]] simd::BeforeMoveBlock* beforeMove(const CrowdState& crowd);
    /// `move` is what the move was given, and the neighbours were found before it. `boundary` may be null.
    Status resolve(CrowdState& crowd, const simd::MoveArgs& move, const PushBoundary* boundary);

    /// Null where there is nobody.
    [[nodiscard]] std::array<Character, kMaxTouches> touchesOf(const CrowdState& crowd,
                                                               std::uint32_t id) const;

    void addCharacters(CrowdState& crowd, std::span<const Character> characters) override;
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;
    static void visitState(const Archive<Contacts>& archive, const Archive<CrowdState>& crowd);

private:
    /// What the parts of resolve() share.
    struct Step {
        CrowdState& crowd;
        simd::MoveArgs move;
        const PushBoundary* boundary;
        simd::ContactArgs args;
    };
    struct FarBox {
        Vec3 center;
        Extent extent;
    };

    /// Throws std::bad_alloc.
    void reserve(const CrowdState& crowd, std::size_t idLimit);
    /// Of those who take part in this step.
    [[nodiscard]] const Octree& treeOf(const CrowdState& crowd) const {
        return crowd.ownSteps() != nullptr ? fullLodTree_ : crowd.octree;
    }
    Status buildFullLodTree(const CrowdState& crowd);
    [[nodiscard]] simd::ContactArgs arrange(CrowdState& crowd, const simd::MoveArgs& move);
    Status publish(Step& step);
    /// Of the places in `far_`, with these moves; null for their wishes.
    Status boxFarMovers(Step& step, const simd::SolidMove* moves);
    /// Returns which buffer the last pass wrote.
    template <class Kernel>
    int runPasses(const Step& step, const ZoneSite& site, int leastPasses, Kernel kernel);
    void shiftThroughLevel(const Step& step);

    // In shortening.cpp.
    Status shortenUnsafeMoves(Step& step);
    /// Each returns the horizontal distance that the character has gained, and updates its row.
    static float shorten(const Step& step, std::uint32_t slot, float share);
    static float keepInsideBoundary(const Step& step, std::uint32_t slot, Vec3 ownMove);

    // In touches.cpp.
    /// Calls visit(kind, key) for each touch of this place that has begun or ended.
    template <class Visit>
    void forEachChange(const Step& step, std::int32_t place, const Visit& visit) const;
    /// In the task that has listed `touched_` from this place on.
    void countTouchEvents(const Step& step, std::size_t begin);
    void reportTouches(const Step& step);

    const simd::ContactKernels& kernels_;
    Array<simd::ContactMemory> memories_;  ///< by id, once it is in use
    bool isInUse_ = false;

    // Scratch for a step; simd::ContactArgs describes it.
    NeighborSearch neighbors_;  ///< a kind is a type's row plus one
    Array<simd::SolidType> types_;
    Array<simd::BeforeMoveBlock> beforeMove_;
    Array<std::byte> scratch_;
    TaskLists<std::int32_t, simd::kContactGrain> places_, far_, touched_;
    Array<float> shares_;
    Array<double> distances_;         ///< by task
    Array<std::size_t> eventCounts_;  ///< likewise
    Array<FarBox> farBoxes_;
    Octree farTree_;
    Array<OctreeObject> fullLodObjects_;
    Octree fullLodTree_;
};

}  // namespace throng::detail
