#include "core/contacts/contacts.hpp"

#include <atomic>
#include <numeric>

#include "core/base/block_lanes.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {
namespace {

static_assert(kMaxCharacters <= std::size_t{1} << simd::kKeyIdBits && kMaxTouches == simd::kMostTouches);

/// A shorter step moves nobody, in seconds.
constexpr float kShortestContactStep = 1e-6F;
/// A little over a run, in cm/s.
constexpr float kBriskSpeed = 650;
/// Nobody parts more slowly, in cm/s.
constexpr float kLeastPartingSpeed = 60;

constexpr int kPushPasses = 3;
constexpr int kAdvancePasses = 4;
/// Near a strong push, which has further to spread in a longer step.
constexpr float kMostPassesASecond = 2400;

/// Slots that go through the level together, while their blocks are in the cache.
constexpr std::uint32_t kShiftChunk = 128;
/// Those on the slow path in one task.
constexpr std::size_t kAnnouncingGrain = 128;

simd::SolidType toSolidType(const CharacterDef& def) {
    const float mass = std::isinf(def.mass) ? simd::kImmovableMass : std::min(def.mass, simd::kGreatestMass);
    return {.radius = def.radius,
            .mass = def.pushes ? mass : -mass,
            .walkSpeed = std::max(def.maxWalkSpeed, kLeastPartingSpeed),
            .groups = static_cast<std::int32_t>(def.groups),
            .solidTo = def.solid ? static_cast<std::int32_t>(def.solidGroups) : 0};
}

Vec3 sizesOf(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

std::size_t inWholeBlocks(std::size_t count) { return blocksFor(count) * simd::kBlockSize; }

/// Carves the arrays by place from one block, which may be null. Returns its size.
std::size_t carveRows(std::byte* block, std::size_t places, int listLength, bool hasGravity,
                      simd::ContactArgs& args) {
    std::size_t used = 0;
    const auto carve = [&]<class T>(T*& array, std::size_t each = 1) {
        array = block != nullptr ? reinterpret_cast<T*>(block + used) : nullptr;
        used += Scratch::bytesFor<T>(inWholeBlocks(places) * each);
    };
    carve(args.placeOfSlot);
    carve(args.solids);
    carve(args.limits);
    carve(args.states);
    carve(args.sights);
    carve(args.allowances);
    carve(args.counts);
    carve(args.isOneAhead);
    for (int buffer = 0; buffer < 2; ++buffer) {
        carve(args.lastSteps[buffer]);
        carve(args.targets[buffer]);
        carve(args.moves[buffer]);
        carve(args.marks[buffer]);
    }
    carve(args.touches);
    const std::size_t beforeContacts = used;
    carve(args.contacts, static_cast<std::size_t>(listLength + 1) * simd::kContactBytes);
    const std::size_t twins = hasGravity ? used - beforeContacts : 0;
    args.toTheirs = static_cast<std::ptrdiff_t>(twins);
    return used + twins;
}

bool hasAnyAtFullLod(const CrowdState& crowd, std::uint32_t begin, std::uint32_t end) {
    while (begin < end && !crowd.isAtFullLod(begin)) ++begin;
    return begin < end;
}

/// Calls kernel(begin, end) on the places, in parallel. Returns whether any call returned true.
template <class Kernel>
bool forEachPlaces(const CrowdState& crowd, const simd::ContactArgs& args, const Kernel& kernel) {
    std::atomic<bool> found = false;
    crowd.context.forEachRange(args.size, simd::kContactGrain, [&](std::size_t begin, std::size_t end) {
        if (kernel(static_cast<int>(begin), static_cast<int>(end)))
            found.store(true, std::memory_order_relaxed);
    });
    return found;
}

}  // namespace

Contacts::Contacts(const Context& context, int neighborCount)
    : kernels_(simd::contactKernels(context.target)),
      memories_(context.allocator),
      neighbors_(context, neighborCount),
      types_(context.allocator),
      beforeMove_(context.allocator),
      scratch_(context.allocator),
      places_(context.allocator),
      far_(context.allocator),
      touched_(context.allocator),
      shares_(context.allocator),
      distances_(context.allocator),
      eventCounts_(context.allocator),
      farBoxes_(context.allocator),
      farTree_(OctreeAccess::make(context)),
      fullLodObjects_(context.allocator),
      fullLodTree_(OctreeAccess::make(context)) {}

void Contacts::reserve(const CrowdState& crowd, std::size_t idLimit) {
    // The octree may still list some that have been removed, but never more than there are indices.
    simd::ContactArgs unused = {};
    reserveFor(scratch_,
               carveRows(nullptr, idLimit, crowd.def.avoidanceNeighbors, crowd.hasGravity(), unused));
    neighbors_.reserve(idLimit, crowd.typeDefs.size() + 1);
    reserveFor(memories_, idLimit);
    reserveFor(types_, crowd.typeDefs.size());
    reserveFor(beforeMove_, blocksFor(idLimit));
    for (auto* lists : {&places_, &far_, &touched_}) lists->reserve(idLimit);
    reserveFor(shares_, idLimit);
    reserveFor(distances_, idLimit / simd::kContactGrain + 1);
    reserveFor(eventCounts_, idLimit / simd::kContactGrain + 1);
    reserveFor(farBoxes_, idLimit);
    if (!farTree_.reserve(idLimit, true)) throw std::bad_alloc();
}

void Contacts::prepareForSolids(CrowdState& crowd, std::size_t more) {
    const std::size_t idLimit = crowd.characters.handles().indexLimit(more);
    reserve(crowd, idLimit);
    memories_.resize(std::max(memories_.size(), crowd.characters.handles().indexLimit()), {});
    isInUse_ = true;
}

void Contacts::addCharacters(CrowdState& crowd, std::span<const Character> /*characters*/) {
    if (isInUse_) memories_.resize(crowd.characters.handles().indexLimit(), {});
}

void Contacts::removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) {
    if (isInUse_) memories_[id] = {};
}

simd::BeforeMoveBlock* Contacts::beforeMove(const CrowdState& crowd) {
    if (!isInUse_) return nullptr;
    beforeMove_.resize(crowd.characters.awake.motion.size());
    return beforeMove_.data();
}

simd::ContactArgs Contacts::arrange(CrowdState& crowd, const simd::MoveArgs& move) {
    types_.clear();
    float smallestRadius = std::numeric_limits<float>::infinity();
    for (const CharacterDef& def : crowd.typeDefs) {
        types_.push_back(toSolidType(def));
        smallestRadius = std::min(smallestRadius, def.radius);
    }
    CharacterBlocks& awake = crowd.characters.awake;
    const float briskMove = kBriskSpeed * move.seconds;
    simd::ContactArgs args = {.seconds = move.seconds,
                              .briskMove = briskMove,
                              .farMove = std::max(briskMove, smallestRadius),
                              .steepMove = smallestRadius / 2 + simd::kListedWithin,
                              .motion = awake.motion.data(),
                              .control = move.control,
                              .before = move.before,
                              .steps = move.steps,
                              .piecesMove = move.changes.moverCount > 0,
                              .ids = awake.ids.data(),
                              .types = types_.data(),
                              .origin = crowd.kernelOrigin(),
                              .generations = crowd.characters.handles().generations().data(),
                              .placeOf = neighbors_.placeOf(),
                              .memories = memories_.data(),
                              .ups = crowd.ups(),
                              .crowd = OctreeAccess::view(treeOf(crowd)),
                              .size = static_cast<int>(treeOf(crowd).size()),
                              .lists = neighbors_.lists()};
    scratch_.resize(carveRows(nullptr, crowd.octree.size(), args.lists.length, crowd.hasGravity(), args));
    carveRows(scratch_.data(), crowd.octree.size(), args.lists.length, crowd.hasGravity(), args);
    return args;
}

Status Contacts::boxFarMovers(Step& step, const simd::SolidMove* moves) {
    const std::span<const std::int32_t> places = far_.joined();
    step.args.farMovers = {};
    if (places.empty()) return {};
    farBoxes_.resize(places.size());
    step.crowd.context.forEachRange(places.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto& [place, identity, wish, outlook] = step.args.solids[places[i]];
            const simd::SolidMove& move = moves != nullptr ? moves[places[i]] : wish;
            const Frame frame =
                step.crowd.hasGravity()
                    ? step.crowd.characters.lane(step.args.crowd.objects.id[places[i]]).frame()
                    : Frame();
            const Vec3 half = frame.toWorld(Vec3{move.x, move.y, move.z} * 0.5F);
            farBoxes_[i] = {
                Vec3{place.x, place.y, place.z} + half,
                {sizesOf(half) + sizesOf(narrowed(frame.up())) * identity.halfAxis, std::abs(place.radius)}};
        }
    });
    const FarBox& first = farBoxes_.front();
    THRONG_TRY(
        farTree_.rebuild({.positions = Strided<const Vec3>(&first.center, places.size(), sizeof first),
                          .ids = {reinterpret_cast<const std::uint32_t*>(places.data()), places.size()},
                          .extents = {&first.extent, places.size(), sizeof first}}));
    step.args.farMovers = OctreeAccess::view(farTree_);
    return {};
}

Status Contacts::publish(Step& step) {
    const CrowdState& crowd = step.crowd;
    const simd::ContactArgs& args = step.args;
    const std::size_t count = crowd.characters.awake.size();
    places_.resize(count);
    far_.resize(count);
    crowd.context.inZone(zones::kGatherSolids, count, [&] {
        if (crowd.octree.size() != count) {  // those who have gone are nothing to anyone
            forEachPlaces(crowd, args, [&](int begin, int end) {
                std::fill(args.solids + begin, args.solids + end, simd::Solid{});
                return false;
            });
        }
        std::fill(args.solids + args.size, args.solids + inWholeBlocks(args.size), simd::Solid{});
        crowd.forEachSlots(simd::kContactGrain, [&](std::uint32_t begin, std::uint32_t end) {
            simd::PlaceLists lists = {places_.roomOf(begin), far_.roomOf(begin)};
            kernels_.publish(args, begin, end, lists);
            places_.setCount(begin, lists.firstCount);
            far_.setCount(begin, lists.secondCount);
        });
    });
    const std::span<const std::int32_t> fast = places_.join();
    far_.join();
    THRONG_TRY(boxFarMovers(step, nullptr));
    crowd.context.inZone(zones::kSweepSolids, fast.size(), [&] {
        crowd.context.forEachRange(fast.size(), kAnnouncingGrain, [&](std::size_t begin, std::size_t end) {
            kernels_.announce(args, &fast[begin], static_cast<int>(end - begin));
        });
    });
    return {};
}

template <class Kernel>
int Contacts::runPasses(const Step& step, const ZoneSite& site, int leastPasses, Kernel kernel) {
    const auto mostPasses =
        static_cast<int>(std::clamp(kMostPassesASecond * step.args.seconds, 32.0F, 128.0F));
    int passes = 0;
    step.crowd.context.inZone(site, step.args.size, [&] {
        bool hasMarks = false;
        for (passes = 0; passes < leastPasses || hasMarks; ++passes) {
            const simd::ContactPass pass = {passes, passes < leastPasses,
                                            passes + 1 >= leastPasses && passes + 1 < mostPasses};
            hasMarks = forEachPlaces(step.crowd, step.args,
                                     [&](int begin, int end) { return kernel(step.args, pass, begin, end); });
        }
    });
    return passes % 2;
}

void Contacts::shiftThroughLevel(const Step& step) {
    CrowdState& crowd = step.crowd;
    distances_.resize((crowd.characters.awake.size() + simd::kContactGrain - 1) / simd::kContactGrain);
    crowd.forEachSlots(zones::kShiftSolids, simd::kContactGrain, [&](std::uint32_t begin, std::uint32_t end) {
        simd::ShiftBlock shifts[kShiftChunk / simd::kBlockSize];
        simd::SettlingBlock settling[kShiftChunk / simd::kBlockSize];
        simd::PlaceLists lists = {far_.roomOf(begin)};
        double distance = 0;
        for (std::uint32_t first = begin; first < end; first += kShiftChunk) {
            const std::uint32_t last = std::min(first + kShiftChunk, end);
            if (!hasAnyAtFullLod(crowd, first, last)) continue;
            if (kernels_.findShifts(step.args, first, last, shifts, settling))
                crowd.kernels.shift(step.move, first, last, shifts);
            distance += kernels_.settle(step.args, first, last, shifts, settling, lists);
            for (std::uint32_t slot = first; step.boundary != nullptr && slot < last; ++slot) {
                if (!crowd.isAtFullLod(slot)) continue;
                const simd::Column3& ownMoves = settling[(slot - first) / simd::kBlockSize].movedBefore;
                distance += keepInsideBoundary(step, slot, crowd.characters.awake[slot].get(ownMoves));
            }
        }
        far_.setCount(begin, lists.firstCount);
        distances_[begin / simd::kContactGrain] = distance;
    });
    far_.join();
    crowd.stats.distance += std::accumulate(distances_.begin(), distances_.end(), 0.0);
}

Status Contacts::resolve(CrowdState& crowd, const simd::MoveArgs& move, const PushBoundary* boundary) {
    if (move.seconds < kShortestContactStep || crowd.characters.awake.size() == 0 ||
        treeOf(crowd).size() == 0)
        return {};
    Step step = {crowd, move, boundary, arrange(crowd, move)};
    step.move.changes = {};  // the move has met them
    THRONG_TRY(publish(step));
    bool hasPlanes = false;
    crowd.context.inZone(zones::kPairPlanes, step.args.size, [&] {
        hasPlanes = forEachPlaces(
            crowd, step.args, [&](int begin, int end) { return kernels_.findPlanes(step.args, begin, end); });
    });
    if (hasPlanes) {
        step.args.lastTargets = runPasses(step, zones::kPushSolids, kPushPasses, kernels_.push);
        crowd.context.inZone(zones::kAimSolids, step.args.size, [&] {
            crowd.context.forEachRange(
                step.args.size, simd::kContactGrain, [&](std::size_t begin, std::size_t end) {
                    kernels_.aim(step.args, static_cast<int>(begin), static_cast<int>(end));
                });
        });
        step.args.lastMoves = runPasses(step, zones::kAdvanceSolids, kAdvancePasses, kernels_.advance);
    }
    shiftThroughLevel(step);
    return shortenUnsafeMoves(step);
}

}  // namespace throng::detail
