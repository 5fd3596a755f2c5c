#pragma once

#include "core/net/records.hpp"
#include "throng/server.hpp"

namespace throng::detail::net {

/// A character as all of its observers are told of it, so that it is sampled and compared only once.
struct SampledCharacter {
    explicit SampledCharacter(Allocator& allocator) : poses(allocator), properties(allocator) {}

    [[nodiscard]] const Pose& pose(std::uint32_t ofVersion) const { return poses[ofVersion % kPoseHistory]; }

    std::uint32_t generation = 0;
    std::uint32_t version = 0;  ///< of its pose
    std::int32_t row = 0;       ///< see standingRowOf()
    std::uint64_t visitedIn = 0;
    std::int64_t turn = 0;                        ///< the update that it was last sampled for
    std::size_t firstChange = 0, lastChange = 0;  ///< this step's bytes in SampledCharacters
    Connection owner;
    ReplicationDef def;
    Array<Pose> poses;  ///< empty until it is first seen
    Properties properties;
};

class SampledCharacters {
public:
    SampledCharacters(const WorldState& world, const ReplicationDef& usual);

    /// After this, of() takes any live character. May throw std::bad_alloc.
    void cover();
    SampledCharacter& of(Character character) {
        SampledCharacter& sampled = samples_[character.index];
        if (sampled.generation != character.generation) renew(sampled, character);
        return sampled;
    }
    void define(Character character, const ReplicationDef& def);

    void beginStep(double now);
    /// Samples it if that is due. One that is shown to an observer must be visited in every step.
    const SampledCharacter& visit(Character character) {
        SampledCharacter& sampled = of(character);
        if (sampled.visitedIn != step_) update(sampled, character.index);
        return sampled;
    }
    /// The records of what this step's visit found.
    [[nodiscard]] Bytes changesOf(const SampledCharacter& sampled) const {
        return Bytes(changes_).subspan(sampled.firstChange, sampled.lastChange - sampled.firstChange);
    }
    /// Ascending.
    [[nodiscard]] std::span<const Id> alwaysRelevant() const { return always_; }

private:
    void renew(SampledCharacter& sampled, Character character) const;
    void update(SampledCharacter& sampled, Id id);

    const WorldState& world_;
    ReplicationDef usual_;
    Array<SampledCharacter> samples_;  ///< by id
    Array<Id> always_;
    bool isAlwaysStale_ = false;
    std::uint64_t step_ = 1;
    double now_ = 0;
    Array<std::byte> changes_;
    Properties gathered_;
};

/// It differs whenever the character's traits do.
std::int32_t standingRowOf(const WorldState& world, Id id);

/// Appends the records that turn one list into the other.
void writeChanges(Array<std::byte>& out, Id id, std::span<const Property> before,
                  std::span<const Property> after, Time now);

}  // namespace throng::detail::net
