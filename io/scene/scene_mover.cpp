#include "io/scene/scene_mover.hpp"

namespace throng::io {

void SceneMover::move(Scene& scene) const {
    move(scene.center);
    for (SceneCrowd& crowd : scene.crowds) moveAll(crowd.positions, crowd.orders, crowd.scatter);
    for (SceneEvent& event : scene.events) {
        moveAll(event.positions, event.orders, event.scatter);
        for (SceneTarget& target : event.targets) move(target.position);
        const auto takesPoint = [](SourceKind kind) {
            return kind == SourceKind::Radial || kind == SourceKind::MoveTo;
        };
        if (event.action == Action::SetOrigin ||
            (event.action == Action::ApplySource && event.source < scene.sources.size() &&
             takesPoint(scene.sources[event.source].source.kind)))
            move(event.vector);
    }
    for (ScenePiece& piece : scene.pieces) move(piece.position);
    for (SceneVolume& volume : scene.volumes) moveAll(volume.box, volume.points);
    for (GravityVolume& volume : scene.gravityVolumes) moveAll(volume.point, volume.box);
    for (BoundaryEdge& edge : scene.boundary) moveAll(edge.from, edge.to);
    move(scene.regions);
    for (CostVolume& volume : scene.navigation.volumes) move(volume.box);
    for (NavLink& link : scene.navigation.links) moveAll(link.from, link.to);
    if (scene.lod) move(scene.lod->viewpoints);
    if (scene.mask) move(scene.mask->trail.area);
    move(scene.world.origin);
}

}  // namespace throng::io
