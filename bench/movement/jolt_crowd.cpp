#include "bench/movement/jolt_crowd.hpp"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "throng/geometry.hpp"
#include "throng/octree.hpp"

namespace throng::bench {
namespace {

// Jolt is tuned for metres, with Y up.
constexpr float kMetres = 0.01F;
constexpr float kGravity = -9.8F;

JPH::Vec3 toJolt(Vec3d p) {
    return JPH::Vec3(static_cast<float>(p.x), static_cast<float>(p.z), static_cast<float>(p.y)) * kMetres;
}
JPH::Vec3 flat(JPH::Vec3Arg v, JPH::Vec3Arg up) { return v - up * v.Dot(up); }

class OneLayer final : public JPH::BroadPhaseLayerInterface {
public:
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer /*layer*/) const override {
        return JPH::BroadPhaseLayer(0);
    }
};

struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
};

JPH::Ref<JPH::Shape> toShape(const Mesh& mesh) {
    JPH::VertexList vertices;
    for (const Vec3d vertex : mesh.vertices) toJolt(vertex).StoreFloat3(&vertices.emplace_back());
    JPH::IndexedTriangleList triangles;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        triangles.emplace_back(mesh.indices[i], mesh.indices[i + 2], mesh.indices[i + 1], 0);  // mirrored
    }
    return JPH::MeshShapeSettings(vertices, triangles).Create().Get();
}

struct Wanderer {
    JPH::Ref<JPH::CharacterVirtual> body;
    JPH::Vec3 spawn;
    JPH::Vec3 heading = JPH::Vec3::sZero();
    JPH::Vec3 velocity = JPH::Vec3::sZero();
    float untilTurn = 0;
};

/// The indices of the positions along a Morton curve.
std::vector<std::uint32_t> spatialOrder(const std::vector<Vec3>& positions) {
    Octree tree = testing::must(Octree::create({.executor = &serialExecutor()}));
    testing::must(tree.rebuild({.positions = positions}));
    return {tree.order().begin(), tree.order().end()};
}

}  // namespace

struct JoltCrowd::State {
    CharacterDef def;
    bool isPlanet = false;
    OneLayer layers;
    JPH::ObjectVsBroadPhaseLayerFilter broadFilter;
    JPH::ObjectLayerPairFilter pairFilter;
    JPH::PhysicsSystem physics;
    JPH::TempAllocatorImpl scratch{1 << 24};
    JPH::CharacterVirtual::ExtendedUpdateSettings update;
    JPH::AABox bounds;
    std::vector<Wanderer> wanderers;
    testing::Dice dice{1};
    int ticks = 0;

    void steer(Wanderer& wanderer, float seconds) {
        if (wanderer.untilTurn <= 0) {
            const auto angle = static_cast<float>(dice.between(0, 2 * JPH::JPH_PI));
            wanderer.heading = wanderer.body->GetRotation() * JPH::Vec3(std::cos(angle), 0, std::sin(angle));
            wanderer.untilTurn = static_cast<float>(dice.between(1, 3));
        }
        wanderer.untilTurn -= seconds;
        if (isPlanet) return;
        const JPH::Vec3 fromCenter = wanderer.body->GetPosition() - bounds.GetCenter();
        for (const JPH::uint axis : {0U, 2U}) {
            if (std::abs(fromCenter[axis]) > bounds.GetExtent()[axis] - 3 &&
                fromCenter[axis] * wanderer.heading[axis] > 0) {
                wanderer.heading.SetComponent(axis, -wanderer.heading[axis]);
            }
        }
    }

    /// The part of Throng's velocity model that full input uses.
    [[nodiscard]] JPH::Vec3 nextVelocity(const Wanderer& wanderer, bool grounded, float seconds) const {
        const JPH::Vec3 up = wanderer.body->GetUp();
        JPH::Vec3 across = flat(wanderer.velocity, up);
        if (grounded)
            across -=
                (across - wanderer.heading * across.Length()) * std::min(def.groundFriction * seconds, 1.0F);
        across +=
            wanderer.heading * (def.maxAcceleration * kMetres * seconds * (grounded ? 1 : def.airControl));
        across *= std::min(def.maxWalkSpeed * kMetres / std::max(across.Length(), 1e-9F), 1.0F);
        return across + up * ((grounded ? 0 : wanderer.velocity.Dot(up)) + kGravity * seconds);
    }

    void standOnPlanet(Wanderer& wanderer) {
        JPH::CharacterVirtual& body = *wanderer.body;
        const JPH::Vec3 up = body.GetPosition().Normalized();
        const JPH::Quat turn = JPH::Quat::sFromTo(body.GetUp(), up);
        body.SetUp(up);
        body.SetRotation((turn * body.GetRotation()).Normalized());
        wanderer.heading = turn * wanderer.heading;
        wanderer.velocity = turn * wanderer.velocity;
        update.mWalkStairsStepUp = up * (def.stepHeight * kMetres);
        update.mStickToFloorStepDown = -update.mWalkStairsStepUp;
    }

    void move(Wanderer& wanderer, float seconds, Tally& tally) {
        JPH::CharacterVirtual& body = *wanderer.body;
        const auto grounded = [&] {
            return body.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
        };
        if (isPlanet) standOnPlanet(wanderer);
        const JPH::Vec3 up = body.GetUp();
        const JPH::Vec3 before = body.GetPosition();
        body.SetLinearVelocity(nextVelocity(wanderer, grounded(), seconds));
        body.ExtendedUpdate(seconds, up * kGravity, update, {}, {}, {}, {}, scratch);

        const JPH::Vec3 moved = flat(body.GetPosition() - before, up);
        wanderer.velocity = moved / seconds + up * body.GetLinearVelocity().Dot(up);
        if (body.GetPosition().GetY() < bounds.mMin.GetY() - 2) {
            body.SetPosition(wanderer.spawn);
            wanderer.velocity = JPH::Vec3::sZero();
            return;
        }
        tally.grounded += grounded() ? 1 : 0;
        tally.distance += moved.Length() / kMetres;
    }

    void sortWanderers() {
        std::vector<Vec3> positions;
        positions.reserve(wanderers.size());
        for (const Wanderer& wanderer : wanderers) {
            const JPH::Vec3 position = wanderer.body->GetPosition();
            positions.push_back({position.GetX(), position.GetZ(), position.GetY()});
        }
        std::vector<Wanderer> sorted;
        for (const std::uint32_t index : spatialOrder(positions)) sorted.push_back(wanderers[index]);
        wanderers = std::move(sorted);
    }
};

JoltCrowd::JoltCrowd(const Mesh& mesh, const CharacterDef& def, std::span<const Vec3d> feet, bool isPlanet) {
    static const Library library;
    state_ = std::make_unique<State>();
    State& state = *state_;
    state.def = def;
    state.isPlanet = isPlanet;
    state.physics.Init(16, 0, 16, 16, state.layers, state.broadFilter, state.pairFilter);
    const JPH::Ref<JPH::Shape> level = toShape(mesh);
    state.bounds = level->GetLocalBounds();
    state.physics.GetBodyInterface().CreateAndAddBody(
        {level, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
        JPH::EActivation::DontActivate);
    state.physics.OptimizeBroadPhase();
    state.update.mWalkStairsStepUp = {0, def.stepHeight * kMetres, 0};
    state.update.mStickToFloorStepDown = -state.update.mWalkStairsStepUp;

    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape((def.halfHeight - def.radius) * kMetres, def.radius * kMetres);
    settings.mShapeOffset = {0, def.halfHeight * kMetres, 0};
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -def.radius * kMetres);
    settings.mMaxSlopeAngle = std::acos(def.walkableFloorZ);

    // Allocated in spatial order too.
    std::vector<Vec3> positions;
    for (const Vec3d spot : feet)
        positions.push_back(
            {static_cast<float>(spot.x), static_cast<float>(spot.y), static_cast<float>(spot.z)});
    for (const std::uint32_t index : spatialOrder(positions)) {
        const Vec3d up = isPlanet ? feet[index] * (1 / length(feet[index])) : Vec3d{0, 0, 1};
        const JPH::Vec3 spawn = toJolt(feet[index] - up * kFloorGap);  // Jolt adds its own padding
        state.wanderers.push_back(
            {new JPH::CharacterVirtual(&settings, spawn, JPH::Quat::sIdentity(), &state.physics), spawn});
    }
}

JoltCrowd::~JoltCrowd() = default;

void JoltCrowd::step(float seconds, Tally& tally) {
    State& state = *state_;
    if (++state.ticks % 20 == 0) state.sortWanderers();
    for (Wanderer& wanderer : state.wanderers) state.steer(wanderer, seconds);
    const auto start = std::chrono::steady_clock::now();
    for (Wanderer& wanderer : state.wanderers) state.move(wanderer, seconds, tally);
    tally.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    tally.characterTicks += static_cast<double>(state.wanderers.size());
}

}  // namespace throng::bench
