#include "io/scene/environment.hpp"

#include <cmath>
#include <utility>

#include "io/base/files.hpp"
#include "throng/angles.hpp"
#include "throng/io/arena.hpp"

namespace throng::io {
namespace {

Status addShapes(Mesh& mesh, const Scene& scene, const SceneLevel& shape) {
    if (shape.arena) {
        const Result<Mesh> arena = makeArena(scene.characterCount(), scene.world.seed);
        THRONG_TRY(arena.status());
        THRONG_TRY(mesh.add(arena->triangles()));
    }
    for (const BoxDef& box : shape.boxes) THRONG_TRY(mesh.add(box));
    for (const SphereDef& sphere : shape.spheres) THRONG_TRY(mesh.add(sphere));
    return {};
}

Status addLevel(const Scene& scene, Level& level) {
    const Result<Mesh> mesh = makeShapeMesh(scene, scene.level);
    if (!mesh || mesh->indices.empty()) return mesh.status();
    const Result<Piece> piece = Piece::bake(mesh->triangles(), scene.world.runtime.allocator);
    const Status added =
        piece ? level.add(*piece, {{}, scene.level.surface, scene.level.layers}).status() : piece.status();
    return locate(added, scene.source, scene.level.line);
}

void followSceneMode(void* context, const CustomBatch& batch) {
    const SceneMode& mode = *static_cast<const SceneMode*>(context);
    for (std::size_t i = 0; i < batch.velocities.size(); ++i) {
        const Vec3 input = mode.followsInput ? batch.inputs[i] : Vec3();
        batch.velocities[i] =
            mode.velocity + input * (batch.maxSpeeds[i] / std::max(std::sqrt(dot(input, input)), 1.0F));
    }
}

}  // namespace

Quat toQuat(Vec3d angles) {
    Vec3d sin;
    Vec3d cos;
    for (int axis = 0; axis < 3; ++axis) {
        const double half = signedDegrees<double>(angles[axis]) / 2;
        sin[axis] = sinDegrees(half);
        cos[axis] = cosDegrees(half);
    }
    return {cos.z * sin.x * sin.y - sin.z * cos.x * cos.y, -cos.z * sin.x * cos.y - sin.z * cos.x * sin.y,
            cos.z * cos.x * sin.y - sin.z * sin.x * cos.y, cos.z * cos.x * cos.y + sin.z * sin.x * sin.y};
}

Result<Mesh> makeShapeMesh(const Scene& scene, const SceneLevel& shape) {
    Result<Mesh> mesh = shape.mesh.empty() ? Mesh() : loadLevelMesh(shape.mesh, shape.meshImport);
    if (!mesh) return shape.mesh == scene.source ? mesh : locate(mesh.status(), scene.source, shape.line);
    THRONG_TRY(locate(addShapes(*mesh, scene, shape), scene.source, shape.line));
    return mesh;
}

Vec3d Environment::Prop::positionAt(double time) const {
    const PieceMotion& motion = def.motion;
    const double phase = signedDegrees<double>(360 * (time - since) / motion.swayPeriod);
    return def.position + motion.velocity * (time - since) + motion.sway * sinDegrees(phase);
}

Status Environment::Prop::load(Level& level, double time) {
    if (placement) return {};
    const Result<Placement> added = level.add(baked, {poseAt(time), def.shape.surface, def.shape.layers});
    THRONG_TRY(added.status());
    placement = *added;
    return {};
}

Status Environment::Prop::redirect(const SceneEvent& event, Level& level, double time) {
    const Vec3d angles = anglesAt(time);
    def.position = event.positions.empty() ? positionAt(time) : event.positions.front();
    def.angles = {event.pitch.value_or(angles.x), event.yaw.value_or(angles.y),
                  event.roll.value_or(angles.z)};
    def.motion = event.motion;
    since = time;
    return placement && event.teleports ? level.teleport(placement, poseAt(time)) : Status();
}

Result<Level> Environment::build(const Scene& scene) {
    source_ = scene.source;
    Result<Level> level = Level::create(scene.world.runtime);
    THRONG_TRY(locate(level.status(), scene.source));
    THRONG_TRY(addLevel(scene, *level));
    for (const ScenePiece& piece : scene.pieces) {
        const Result<Mesh> mesh = makeShapeMesh(scene, piece.shape);
        THRONG_TRY(mesh.status());
        const Result<Piece> baked = Piece::bake(mesh->triangles(), scene.world.runtime.allocator);
        THRONG_TRY(locate(baked.status(), scene.source, piece.shape.line));
        props_.push_back({*baked, piece});
        if (piece.loaded) THRONG_TRY(locate(props_.back().load(*level, 0), scene.source, piece.shape.line));
    }
    return level;
}

Status Environment::configure(const Scene& scene, World& world) {
    modes_ = scene.modes;
    for (SceneMode& mode : modes_) {
        const Result<CustomMode> handle = world.addMode({followSceneMode, &mode, mode.collides});
        THRONG_TRY(handle.status());
        modeHandles_.push_back(*handle);
    }
    std::vector<Volume> volumes(scene.volumes.begin(), scene.volumes.end());
    for (std::size_t i = 0; i < volumes.size(); ++i) volumes[i].hull = scene.volumes[i].points;
    THRONG_TRY(world.setGravityVolumes(scene.gravityVolumes));
    return world.setVolumes(volumes);
}

Status Environment::apply(const SceneEvent& event, World& world, double time) {
    switch (event.action) {
        case Action::Load:
            return props_[event.piece].load(world.level(), time);
        case Action::Unload: {
            const Placement placement = std::exchange(props_[event.piece].placement, {});
            return placement ? world.level().remove(placement) : Status();
        }
        case Action::Move:
            return props_[event.piece].redirect(event, world.level(), time);
        case Action::SetOrigin:
            return world.setOrigin(event.vector);
        default:
            THRONG_TRY(world.shift(event.vector));
            for (Prop& prop : props_) prop.def.position = prop.def.position + event.vector;
            return {};
    }
}

Status Environment::advance(World& world, double time) {
    time_ = time;
    for (const Prop& prop : props_) {
        const Transform pose = prop.poseAt(time);
        const float yaw = signedDegrees(prop.anglesAt(time).y);
        Status moved = prop.placement ? world.level().move(prop.placement, pose) : Status();
        if (moved && prop.marker)
            moved = world.animator().moveMarkers({&prop.marker, 1}, {&pose.translation, 1}, {&yaw, 1});
        THRONG_TRY(locate(moved, source_, prop.def.shape.line));
    }
    return {};
}

void Environment::describe(Progress& progress) const {
    progress.pieceTime = time_;
    for (const auto& [baked, def, since, placed, marker] : props_)
        progress.pieces.push_back({def.position, def.angles, def.motion, since, placed, marker});
}

void Environment::resume(const Progress& progress) {
    time_ = progress.pieceTime;
    for (std::size_t i = 0; i < props_.size(); ++i) {
        const PieceProgress& piece = progress.pieces[i];
        Prop& prop = props_[i];
        prop.def.position = piece.position;
        prop.def.angles = piece.angles;
        prop.def.motion = piece.motion;
        prop.since = piece.since;
        prop.placement = piece.placement;
        prop.marker = piece.marker;
    }
}

std::vector<Piece> Environment::pieces() const {
    std::vector<Piece> all;
    all.reserve(props_.size());
    for (const Prop& prop : props_) all.push_back(prop.baked);
    return all;
}

Result<Marker> Environment::markerOf(std::size_t piece, Animator& animator) {
    Prop& prop = props_[piece];
    if (prop.marker) return prop.marker;
    Result<Marker> marker = animator.addMarker(prop.positionAt(time_), signedDegrees(prop.anglesAt(time_).y));
    if (marker) prop.marker = *marker;
    return marker;
}

}  // namespace throng::io
