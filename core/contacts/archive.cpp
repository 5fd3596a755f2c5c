#include "core/codec/archive.hpp"

#include "core/contacts/contacts.hpp"

namespace throng::detail {

template <>
struct ListTraits<simd::Touches> {
    static constexpr Shape::Getter kElement = shapeOf<std::int32_t>;
    static constexpr std::size_t kMost = simd::kMostTouches;
    static StridedRange view(const simd::Touches& list) { return stridedRangeOf(&list.keys[0], kMost); }
    static void refill(simd::Touches& list, std::size_t /*count*/, Arena& /*arena*/) { list = {}; }
};

THRONG_SHAPE(simd::PressMemory, wallX, wallY, secondsToWalk, draw);
THRONG_SHAPE(simd::ContactMemory, press, touches);

namespace {

void checkMemory(const simd::ContactMemory& memory, const ConstLane& lane, std::size_t idLimit) {
    const auto& [wallX, wallY, secondsToWalk, draw] = memory.press;
    demand(std::abs(wallX) <= 2 && std::abs(wallY) <= 2 && std::abs(secondsToWalk) <= 1e13F && draw >= 0 &&
               draw <= simd::kLastHeapDraw,
           "what a character was pressed against is out of range");
    const auto isUsed = [](std::int32_t key) { return key != 0; };
    const auto isKnown = [&](std::int32_t key) {
        return static_cast<std::size_t>(key & simd::kKeyIdMask) < idLimit;
    };
    demand(std::ranges::is_partitioned(memory.touches.keys, isUsed) &&
               std::ranges::all_of(memory.touches.keys, isKnown),
           "a character touches an unknown one");
    std::int32_t flags = lane.motion.flags[lane.index];
    simd::flagMemory(memory, flags);
    demand(flags == lane.motion.flags[lane.index], "a character's contacts do not match its flags");
}

}  // namespace

void Contacts::visitState(const Archive<Contacts>& archive, const Archive<CrowdState>& crowd) {
    archive.byCharacter(Phase::Contacts, "memories", &Contacts::memories_);
    archive.copied(&Contacts::isInUse_);
    if (archive.isReserving() && archive.isRestoring() && archive.source().isInUse_) {
        const std::size_t idLimit = crowd.source().characters.handles().indexLimit();
        archive.target().reserve(crowd.target(), idLimit);
    }
    if (!archive.isLoading()) return;

    Contacts& made = archive.target();
    const CharacterStore& store = crowd.target().characters;
    made.isInUse_ |= !made.memories_.empty();
    made.memories_.resize(store.handles().indexLimit(), {});
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        checkMemory(made.memories_[id], store.lane(id), made.memories_.size());
        made.isInUse_ |= crowd.source().defOf(store.lane(id)).solid;
    }
    if (!made.isInUse_) made.memories_.clear();
}

}  // namespace throng::detail
