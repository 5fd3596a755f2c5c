#pragma once

#include "core/base/context.hpp"
#include "core/crowd/character_store.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/steering/host_contacts.hpp"
#include "core/steering/zones.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

struct HostPose {
    Vec3d feet;
    float yaw = 0;
};

/// The characters whose poses come from the host.
class HostDriven : public System {
public:
    explicit HostDriven(const Context& context);

    /// Makes room for `more` of them. May throw std::bad_alloc.
    Status reserve(std::size_t more);
    /// The characters must be live and awake, the poses valid, and the room reserved.
    void setPoses(CrowdState& crowd, std::span<const Character> characters, const HostPoses& poses);
    Status release(CrowdState& crowd, std::span<const Character> characters);
    /// Takes it off the list, if it is host-driven.
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;

    /// Keeps a jump to where the character now is out of the next step's motion.
    void noteTeleport(const CrowdState& crowd, std::uint32_t id);
    void shift(Vec3d offset) override;

    /// In no order that matters.
    [[nodiscard]] std::span<const std::uint32_t> ids() const { return ids_; }
    /// Their capsules as they stand now. It allocates nothing.
    Status rebuildTree(const CrowdState& crowd);
    [[nodiscard]] const Octree& tree() const { return tree_; }

    /// Records how far the host has moved them since the last step, for interpolation.
    void noteMoves(CrowdState& crowd);
    /// Needs the world's octree to be current.
    void reportContacts(CrowdState& crowd);

    static void visitState(const Archive<HostDriven>& archive, const Archive<CrowdState>& crowd);

private:
    struct Capsule {
        Vec3 center;
        Extent extent;
        std::uint32_t groups;
    };

    /// Stands it along the gravity where it is about to be put.
    void followGravity(CrowdState& crowd, std::uint32_t id, Vec3d feet);

    Array<std::uint32_t> ids_;
    Array<HostPose> lastPoses_;  ///< beside ids_: at the end of the last step
    Octree tree_;

    // Scratch.
    Array<Capsule> capsules_;
    HostContacts contacts_;
};

}  // namespace throng::detail
