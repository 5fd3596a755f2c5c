#include "core/crowd/character_store.hpp"

#include <algorithm>

#include "core/base/block_lanes.hpp"
#include "core/base/context.hpp"
#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

/// Storage is put in order once in this many steps. A walker goes some 10 m in that time.
constexpr std::size_t kStepsPerSweep = 128;

std::size_t sliceFor(std::size_t count) { return (count + kStepsPerSweep - 1) / kStepsPerSweep; }

/// Calls visit(member) with a pointer to each of the arrays of blocks that are in use.
template <class Visit>
void forEachKind(const CharacterBlocks& blocks, const Visit& visit) {
    visit(&CharacterBlocks::motion);
    visit(&CharacterBlocks::drive);
    visit(&CharacterBlocks::pursuit);
    if (blocks.hasControl) visit(&CharacterBlocks::control);
    if (blocks.hasGait) visit(&CharacterBlocks::gait);
    if (blocks.hasGravity) visit(&CharacterBlocks::gravity);
}

void swapSlots(CharacterBlocks& a, std::size_t slotA, CharacterBlocks& b, std::size_t slotB) {
    if (&a == &b && slotA == slotB) return;
    forEachKind(a, [&](auto kind) { swapLanes(a.*kind, slotA, b.*kind, slotB); });
    std::swap(a.ids[slotA], b.ids[slotB]);
}

/// Swaps the lanes of slots first + i and others[i], for each i in turn. A task does that for a few columns.
void swapInTurn(const Context& context, CharacterBlocks& blocks, std::size_t first,
                std::span<const std::uint32_t> others) {
    constexpr std::size_t kWordsInATask = 1024;
    std::size_t columnCount = 0;
    forEachKind(blocks, [&](auto kind) { columnCount += sizeof(blocks.*kind)[0] / kColumnBytes; });
    const std::size_t grain = std::max<std::size_t>(kWordsInATask / (others.size() + 1), 4);
    context.forEachRange(columnCount, grain, [&](std::size_t begin, std::size_t end) {
        forEachKind(blocks, [&](auto kind) {
            constexpr std::size_t kOwn = sizeof(blocks.*kind)[0] / kColumnBytes;
            for (std::size_t i = 0; begin < std::min(end, kOwn) && i < others.size(); ++i)
                swapLanes(blocks.*kind, first + i, blocks.*kind, others[i], begin, std::min(end, kOwn));
            begin -= std::min(begin, kOwn);
            end -= std::min(end, kOwn);
        });
    });
}

void reserveSlots(CharacterBlocks& blocks, std::size_t count) {
    reserveFor(blocks.ids, count);
    forEachKind(blocks, [&](auto kind) { reserveFor(blocks.*kind, blocksFor(count)); });
}

void fitBlocksToIds(CharacterBlocks& blocks) {
    forEachKind(blocks, [&](auto kind) { (blocks.*kind).resize(blocksFor(blocks.size()), {}); });
}

template <class Block>
void addKind(CharacterStore& store, Array<Block> CharacterBlocks::* kind, bool CharacterBlocks::* isInUse) {
    if (store.awake.*isInUse) return;
    Array<Block> forSleepers((store.asleep.*kind).get_allocator());
    forSleepers.reserve(store.asleep.motion.capacity());
    (store.awake.*kind).reserve(store.awake.motion.capacity());
    (store.asleep.*kind).swap(forSleepers);
    for (CharacterBlocks* blocks : {&store.awake, &store.asleep}) {
        blocks->*isInUse = true;
        fitBlocksToIds(*blocks);
    }
}

/// Its legs come to rest, and there is nothing to rewind.
void haltGait(simd::GaitBlock& gait, std::size_t lane) {
    for (float* column : {gait.phaseGain, gait.velocity.x, gait.velocity.y, gait.velocityGain.x,
                          gait.velocityGain.y, gait.timeGain, gait.weightGain})
        column[lane] = 0;
}

/// A whole number of anchor spacings leaves the offset's bits as they are.
void shiftAnchored(const Lane& lane, simd::Column3& anchor, simd::Column3& offset,
                   const AnchoredPosition& by) {
    lane.add(anchor, by.anchorPart());
    lane.add(offset, by.offsetPart());
    if (isWithin(lane.get(offset), simd::kAnchorRange)) return;
    const AnchoredPosition excess(widened(lane.get(offset)));
    lane.add(anchor, excess.anchorPart());
    lane.set(offset, excess.offsetPart());
}

}  // namespace

CharacterStore::CharacterStore(Allocator& allocator)
    : awake(allocator),
      asleep(allocator),
      handles_(allocator),
      slots_(allocator),
      records_(allocator),
      wanted_(allocator) {}

void CharacterStore::reserve(std::size_t more) {
    handles_.reserve(more);
    reserveFor(slots_, handles_.indexLimit(more));
    reserveFor(records_, handles_.indexLimit(more));
    reserveSlots(awake, size() + more);
    reserveFor(wanted_, sliceFor(size() + more));
}

void CharacterStore::add(std::span<Character> handles, std::span<const std::uint32_t> order) {
    for (Character& handle : handles) handle = handles_.issue();
    slots_.resize(handles_.indexLimit());
    records_.resize(handles_.indexLimit());
    for (const std::uint32_t position : order) {
        slots_[handles[position].index] = static_cast<std::uint32_t>(awake.size());
        awake.ids.push_back(handles[position].index);
    }
    fitBlocksToIds(awake);
}

void CharacterStore::vacate(std::uint32_t id) {
    CharacterBlocks& blocks = isAsleep(id) ? asleep : awake;
    const std::uint32_t slot = slots_[id] & ~kAsleep;
    const std::size_t last = blocks.size() - 1;
    swapSlots(blocks, slot, blocks, last);
    if (slot != last) slots_[blocks.ids[slot]] = slots_[id];
    forEachKind(blocks, [&](auto kind) { clearLane(blocks.*kind, last); });
    blocks.ids.pop_back();
    fitBlocksToIds(blocks);
}

void CharacterStore::remove(Character character) {
    ++removals_;
    vacate(character.index);
    handles_.retire(character);
}

void CharacterStore::addControlBlocks() {
    addKind(*this, &CharacterBlocks::control, &CharacterBlocks::hasControl);
}

void CharacterStore::addGaitBlocks() { addKind(*this, &CharacterBlocks::gait, &CharacterBlocks::hasGait); }

void CharacterStore::addGravityBlocks() {
    addKind(*this, &CharacterBlocks::gravity, &CharacterBlocks::hasGravity);
}

void CharacterStore::reserveSleepers(std::size_t more) { reserveSlots(asleep, asleep.size() + more); }

void CharacterStore::toggleSleep(std::uint32_t id) {
    const bool wakes = isAsleep(id);
    CharacterBlocks& to = wakes ? awake : asleep;
    const auto slot = static_cast<std::uint32_t>(to.size());
    to.ids.push_back(id);
    fitBlocksToIds(to);
    swapSlots(wakes ? asleep : awake, slots_[id] & ~kAsleep, to, slot);
    if (!wakes && to.hasGait) haltGait(to.gait[slot / simd::kBlockSize], slot % simd::kBlockSize);
    vacate(id);
    slots_[id] = wakes ? slot : slot | kAsleep;
}

void CharacterStore::shift(Vec3d offset) {
    const AnchoredPosition by(offset);
    for (CharacterBlocks* blocks : {&awake, &asleep}) {
        for (std::size_t slot = 0; slot < blocks->size(); ++slot) {
            const Lane lane = (*blocks)[slot];
            lane.isTurned() ? setFeet(lane, lane.feet() + offset)
                            : shiftAnchored(lane, lane.motion.anchor, lane.motion.feet, by);
            if (lane.has(simd::kSeeks)) shiftAnchored(lane, lane.pursuit.goalAnchor, lane.pursuit.goal, by);
            Vec3d& spawn = record(blocks->ids[slot]).spawnFeet;
            spawn = spawn + offset;
        }
    }
}

void CharacterStore::reorderNextSlice(const Context& context, std::span<const std::uint32_t> order) {
    if (reorderCursor_ >= awake.size()) reorderCursor_ = 0;
    // Named by id first, since each swap puts `order` out of date.
    wanted_.resize(std::min(sliceFor(awake.size()), awake.size() - reorderCursor_));
    for (std::size_t i = 0; i < wanted_.size(); ++i) wanted_[i] = awake.ids[order[reorderCursor_ + i]];
    for (const std::uint32_t id : wanted_) THRONG_PREFETCH(&slots_[id], 0);
    const std::size_t first = reorderCursor_;
    for (std::uint32_t& idThenSlot : wanted_) {
        const std::uint32_t id = std::exchange(idThenSlot, slots_[idThenSlot]);
        std::swap(slots_[id], slots_[awake.ids[reorderCursor_]]);
        std::swap(awake.ids[idThenSlot], awake.ids[reorderCursor_++]);
    }
    swapInTurn(context, awake, first, wanted_);
}

}  // namespace throng::detail
