#include "core/world/custom_modes.hpp"

#include "core/world/world_state.hpp"

namespace throng {
namespace detail {

CustomModes::CustomModes(Allocator& allocator)
    : defs_(allocator),
      members_(allocator),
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
    defs_.push_back(def);
    return CustomMode{static_cast<std::uint32_t>(defs_.size() - 1), 1};
}

Status CustomModes::expect(const WorldState& world, CustomMode mode, std::size_t more) {
    if (mode.generation != 1 || mode.index >= defs_.size()) return staleHandle(mode, "the mode");
    const std::size_t count = std::min(mostMembers_ + more, world.characters.size());
    const auto reserveAll = [&](auto&... arrays) { (reserveFor(arrays, count), ...); };
    reserveAll(members_, characters_, userBits_, feet_, inputs_, blockedBy_, velocities_, maxSpeeds_);
    mostMembers_ = count;
    return {};
}

void CustomModes::gather(const WorldState& world, std::span<const Member> members) {
    const auto resizeAll = [&](auto&... arrays) { (arrays.resize(members.size()), ...); };
    resizeAll(characters_, userBits_, feet_, inputs_, blockedBy_, velocities_, maxSpeeds_);
    world.context.forEachRange(members.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t id = members[i].id;
            const ConstLane lane = world.characters.lane(id);
            characters_[i] = world.characters.handles().at(id);
            userBits_[i] = world.characters.record(id).userBits;
            feet_[i] = lane.feet();
            // Adding zero clears the sign of a zero, which may depend on a neighbour in storage.
            inputs_[i] = lane.get(lane.motion.input) + Vec3{};
            blockedBy_[i] = lane.has(simd::kBlocked) ? lane.get(lane.motion.blockNormal) : Vec3{};
            velocities_[i] = lane.get(lane.motion.velocity) + Vec3{};
            maxSpeeds_[i] = world.defOf(lane).maxCustomSpeed;
        }
    });
}

Status CustomModes::update(WorldState& world, float seconds) {
    members_.clear();
    const CharacterBlocks& awake = world.characters.awake;
    for (std::size_t slot = 0; mostMembers_ > 0 && slot < awake.size(); ++slot) {
        const ConstLane lane = awake[slot];
        if (lane.has(simd::kCustomMode) && !lane.has(simd::kHostDriven))
            members_.push_back({lane.control->customMode[lane.index], awake.ids[slot]});
    }
    std::ranges::sort(members_);

    Status fault;
    for (auto first = members_.begin(); first != members_.end();) {
        const std::int32_t mode = first->mode;
        const std::span<const Member> members(first,
                                              std::ranges::upper_bound(members_, mode, {}, &Member::mode));
        first += std::ssize(members);
        gather(world, members);
        defs_[mode].update(defs_[mode].context, {seconds, characters_, userBits_, feet_, inputs_, maxSpeeds_,
                                                 blockedBy_, velocities_});
        for (std::size_t i = 0; i < members.size(); ++i) {
            const Lane lane = world.characters.lane(members[i].id);
            const bool valid = isWithin(velocities_[i], kMaxSpeed);
            lane.set(lane.motion.velocity, valid ? velocities_[i] : Vec3{});
            if (valid || !fault) continue;
            fault = guarded([&] {
                return invalid("custom mode ", mode, " gave the character with index ", members[i].id,
                               " the velocity ", velocities_[i], "; each part must be finite and within ",
                               kMaxSpeed);
            });
        }
    }
    return fault;
}

}  // namespace detail

Result<CustomMode> World::addMode(const CustomModeDef& def) {
    return detail::guarded([&] { return state_->customModes.add(def); });
}

}  // namespace throng
