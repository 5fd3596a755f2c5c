#pragma once

#include "core/net/records.hpp"
#include "throng/server.hpp"

namespace throng::detail::net {

/// A character as all of its observers are told of it, so that it is sampled and compared only once.
struct Shadow {
    explicit Shadow(Allocator& allocator) : poses(allocator), facts(allocator) {}

    [[nodiscard]] const Pose& pose(std::uint32_t ofVersion) const { return poses[ofVersion % kPoseHistory]; }

    std::uint32_t generation = 0;
    std::uint32_t version = 0;  ///< of its pose
    std::uint64_t visitedIn = 0;
    std::int64_t turn = 0;                        ///< the update that it was last sampled for
    std::size_t firstChange = 0, lastChange = 0;  ///< this step's bytes in Shadows
    Connection owner;
    ReplicationDef def;
    Array<Pose> poses;  ///< empty until it is first seen
    Facts facts;
};

class Shadows {
public:
    Shadows(const WorldState& world, const ReplicationDef& usual);

    /// After this, of() takes any live character. May throw std::bad_alloc.
    void cover();
    Shadow& of(Character character) {
        Shadow& shadow = shadows_[character.index];
        if (shadow.generation != character.generation) renew(shadow, character);
        return shadow;
    }
    void define(Character character, const ReplicationDef& def);

    void beginStep(double now);
    /// Samples it if that is due. One that is shown to an observer must be visited in every step.
    const Shadow& visit(Character character) {
        Shadow& shadow = of(character);
        if (shadow.visitedIn != step_) update(shadow, character.index);
        return shadow;
    }
    /// The records of what this step's visit found.
    [[nodiscard]] Bytes changesOf(const Shadow& shadow) const {
        return Bytes(changes_).subspan(shadow.firstChange, shadow.lastChange - shadow.firstChange);
    }
    /// Ascending.
    [[nodiscard]] std::span<const Id> alwaysRelevant() const { return always_; }

private:
    void renew(Shadow& shadow, Character character) const;
    void update(Shadow& shadow, Id id);

    const WorldState& world_;
    ReplicationDef usual_;
    Array<Shadow> shadows_;  ///< by id
    Array<Id> always_;
    bool isAlwaysStale_ = false;
    std::uint64_t step_ = 1;
    double now_ = 0;
    Array<std::byte> changes_;
    Facts gathered_;
};

/// Appends the records that turn one list into the other.
void writeChanges(Array<std::byte>& out, Id id, std::span<const Fact> before, std::span<const Fact> after,
                  Time now);

}  // namespace throng::detail::net
