#include "core/movement/custom_modes.hpp"

#include <bit>
#include <numeric>

namespace throng::detail {

CustomModes::CustomModes(Allocator& allocator)
    : defs_(allocator),
      present_(allocator),
      members_(allocator),
      ends_(allocator),
      characters_(allocator),
      userBits_(allocator),
      feet_(allocator),
      inputs_(allocator),
      blockedBy_(allocator),
      velocities_(allocator),
      maxSpeeds_(allocator) {}

Result<CustomMode> CustomModes::add(const CustomModeDef& def) {
    constexpr std::size_t kMaxModes = std::size_t{1} << 16;
    if (def.update == nullptr) return invalid("the mode has no update function");
    if (defs_.size() == kMaxModes)
        return fail(ErrorCode::LimitExceeded, "a world holds at most ", kMaxModes, " custom modes");
    reserveFor(ends_, defs_.size() + 1);
    defs_.push_back(def);
    return CustomMode{static_cast<std::uint32_t>(defs_.size() - 1), 1};
}

Status CustomModes::expect(const CrowdState& crowd, CustomMode mode, std::size_t more) {
    if (mode.generation != 1 || mode.index >= defs_.size()) return staleHandle(mode, "the mode");
    const std::size_t count = std::min(mostMembers_ + more, crowd.characters.size());
    reserve(count, crowd.characters.handles().indexLimit());
    mostMembers_ = count;
    return {};
}

void CustomModes::reserve(std::size_t count, std::size_t idLimit) {
    const auto reserveAll = [&](auto&... arrays) { (reserveFor(arrays, count), ...); };
    reserveAll(members_, characters_, userBits_, feet_, inputs_, blockedBy_, velocities_, maxSpeeds_);
    present_.resize(std::max(present_.size(), idLimit / 64 + 1), 0);
}

void CustomModes::gather(const CrowdState& crowd, std::span<const std::uint32_t> ids) {
    const auto resizeAll = [&](auto&... arrays) { (arrays.resize(ids.size()), ...); };
    resizeAll(characters_, userBits_, feet_, inputs_, blockedBy_, velocities_, maxSpeeds_);
    crowd.context.forEachRange(ids.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t id = ids[i];
            const ConstLane lane = crowd.characters.lane(id);
            characters_[i] = crowd.characters.handles().at(id);
            userBits_[i] = crowd.characters.record(id).userBits;
            feet_[i] = lane.feet();
            // Adding zero clears the sign of a zero, which may depend on a neighbour in storage.
            inputs_[i] = lane.inWorld(lane.motion.input) + Vec3{};
            blockedBy_[i] = lane.has(simd::kBlocked) ? lane.inWorld(lane.motion.blockNormal) : Vec3{};
            velocities_[i] = lane.inWorld(lane.motion.velocity) + Vec3{};
            maxSpeeds_[i] = crowd.defOf(lane).maxCustomSpeed * (1 + lane.motion.speedChange[lane.index]);
        }
    });
}

void CustomModes::listMembers(const CrowdState& crowd) {
    const CharacterBlocks& awake = crowd.characters.awake;
    ends_.assign(defs_.size(), 0);
    std::size_t count = 0;
    for (std::size_t block = 0; block < awake.motion.size(); ++block) {
        std::uint32_t lanes = 0;
        for (int lane = 0; lane < simd::kBlockSize; ++lane) {
            const std::int32_t flags = awake.motion[block].flags[lane];
            lanes |= std::uint32_t{(flags & (simd::kCustomMode | simd::kHostDriven)) == simd::kCustomMode}
                     << lane;
        }
        for (; lanes != 0; lanes &= lanes - 1, ++count) {
            const int lane = std::countr_zero(lanes);
            const std::uint32_t id = awake.ids[block * simd::kBlockSize + lane];
            present_[id / 64] |= std::uint64_t{1} << id % 64;
            ++ends_[awake.control[block].customMode[lane]];
        }
    }
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), 0U);
    members_.resize(count);
    for (std::uint32_t word = 0; word < present_.size(); ++word) {
        for (std::uint64_t bits = std::exchange(present_[word], 0); bits != 0; bits &= bits - 1) {
            const std::uint32_t id = word * 64 + std::countr_zero(bits);
            const ConstLane lane = crowd.characters.lane(id);
            members_[ends_[lane.control->customMode[lane.index]]++] = id;
        }
    }
}

Status CustomModes::update(CrowdState& crowd, float seconds) {
    if (!isInUse()) return {};
    listMembers(crowd);
    Status fault;
    for (std::size_t mode = 0; mode < defs_.size(); ++mode) {
        const auto ids = std::span(members_).first(ends_[mode]).subspan(mode == 0 ? 0 : ends_[mode - 1]);
        if (ids.empty()) continue;
        gather(crowd, ids);
        const MotionCallback callback(&crowd.lock);
        defs_[mode].update(defs_[mode].context, {seconds, characters_, userBits_, feet_, inputs_, maxSpeeds_,
                                                 blockedBy_, velocities_});
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const Lane lane = crowd.characters.lane(ids[i]);
            const bool valid = isWithin(velocities_[i], kMaxSpeed);
            lane.set(lane.motion.velocity, valid ? lane.toFrame(velocities_[i]) : Vec3{});
            if (valid || !fault) continue;
            fault = guarded([&] {
                return invalid("custom mode ", mode, " gave the character with index ", ids[i],
                               " the velocity ", velocities_[i], "; each part must be finite and within ",
                               kMaxSpeed);
            });
        }
    }
    return fault;
}

}  // namespace throng::detail
