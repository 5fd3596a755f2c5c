#include "io/scene/scene_checks.hpp"

#include <algorithm>

#include "io/base/files.hpp"

namespace throng::io {
namespace {

Status checkOneOrOneEach(std::string_view what, std::size_t count, const SceneCrowd& crowd) {
    if (count == 1 || count == crowd.size() || (count > 0 && crowd.size() == 0)) return {};
    return invalid("there are ", count, " ", what, " for ", crowd.size(),
                   " characters; give one, or one each");
}

Status checkGoals(const Scene& scene, const Orders& orders, const SceneCrowd& crowd) {
    for (const std::size_t chased : orders.chase) {
        if (chased >= scene.crowds.size()) return invalid("it chases a crowd that the scene lacks");
        if (&scene.crowds[chased] == &crowd) return invalid("a crowd cannot chase itself");
    }
    return orders.drive == Drive::Seek ? checkOneOrOneEach("goals", orders.goals.size(), crowd) : Status();
}

/// `kind` is what the index counts, such as "crowd".
Status checkIndex(std::string_view owner, std::string_view kind, std::optional<std::size_t> index,
                  std::size_t count) {
    if (!index || *index < count) return {};
    return invalid(owner, " is for ", kind, " ", *index, "; there are ", count);
}

Status checkMotion(const PieceMotion& motion) {
    return checkRange("the sway's period", motion.swayPeriod, kMinSwayPeriod, kMaxEventTime);
}

Status checkEventOn(const Scene& scene, const SceneEvent& event, const SceneCrowd& crowd) {
    if (event.action == Action::Order) return checkGoals(scene, event.orders, crowd);
    if (event.action == Action::Teleport)
        return checkOneOrOneEach("positions", event.positions.size(), crowd);
    if (event.action != Action::Crouch || crowd.character.canCrouch) return {};
    return invalid("the crowd on line ", crowd.line, " cannot crouch; give it can_crouch = true");
}

bool changesTypes(const Scene& scene) {
    return !scene.tagTypes.empty() || std::ranges::any_of(scene.events, [](const SceneEvent& event) {
        return event.typeOf.has_value();
    });
}

Status checkEvent(const SceneEvent& event, const Scene& scene, bool typesChange) {
    THRONG_TRY(checkRange("an event's time", event.time, 0, kMaxEventTime));
    THRONG_TRY(checkRange("an event's duration", event.duration, 0, kMaxEventTime));
    THRONG_TRY(
        checkRange("an event's action", static_cast<int>(event.action), 0, static_cast<int>(Action::Shift)));
    THRONG_TRY(checkIndex("an event", "crowd", event.crowd, scene.crowds.size()));
    THRONG_TRY(checkIndex("an event", "mode", event.customMode, scene.modes.size()));
    THRONG_TRY(checkIndex("an event", "crowd", event.use.others, scene.crowds.size()));
    THRONG_TRY(checkIndex("an event", "crowd", event.typeOf, scene.crowds.size()));
    THRONG_TRY(checkIndex("an event", "crowd", event.recurrence.onCrowd, scene.crowds.size()));
    THRONG_TRY(checkRange("an event's period", event.recurrence.every, 0, kMaxEventTime));
    THRONG_TRY(checkRange("an event's count", event.count.value_or(0), 0, kMaxCharacters));
    if (event.action == Action::Spawn && !event.crowd) return invalid("a wave needs a crowd");
    THRONG_TRY(checkMotion(event.motion));
    if (event.action == Action::Play)
        THRONG_TRY(checkIndex("an event", "clip", event.clip, scene.clips.size()));
    if (event.action == Action::ApplySource || event.action == Action::RemoveSource)
        THRONG_TRY(checkIndex("an event", "source", event.source, scene.sources.size()));
    for (const SceneTarget& target : event.targets) {
        THRONG_TRY(checkIndex("a target", "crowd", target.crowd, scene.crowds.size()));
        THRONG_TRY(checkIndex("a target", "piece", target.piece, scene.pieces.size()));
    }
    if (event.action >= Action::Load && event.action <= Action::Move)
        return checkIndex("an event", "piece", event.piece, scene.pieces.size());
    if (event.action == Action::Crouch && typesChange) return {};  // the world judges it when it is due
    if (event.crowd) return checkEventOn(scene, event, scene.crowds[*event.crowd]);
    for (const SceneCrowd& crowd : scene.crowds) THRONG_TRY(checkEventOn(scene, event, crowd));
    return {};
}

Status checkViewpoints(const SceneLod& lod, const Scene& scene) {
    THRONG_TRY(checkIndex("[lod]", "crowd", lod.around, scene.crowds.size()));
    return checkRange("the number of viewpoints, with one for each of the crowd that they are around,",
                      lod.viewpoints.size() + (lod.around ? scene.crowds[*lod.around].size() : 0), 0,
                      kMaxViewpoints);
}

/// Whether a piece may come to lie where there is none at the start.
}  // namespace

Status checkScene(const Scene& scene) {
    const auto at = [&](std::size_t line, const Status& status) {
        return locate(status, scene.source, line);
    };
    THRONG_TRY(at(0, checkRange("the tick rate", scene.tickRate, kMinTickRate, kMaxTickRate)));
    THRONG_TRY(at(0, checkRange("the number of characters", scene.characterCount(), 0, kMaxCharacters)));
    const bool typesChange = changesTypes(scene);
    for (const SceneEvent& event : scene.events)
        THRONG_TRY(at(event.line, checkEvent(event, scene, typesChange)));
    for (const SceneTagType& use : scene.tagTypes)
        THRONG_TRY(at(use.line, checkIndex("a tag's type", "rule", use.rule, scene.rules.tagTraits.size())));
    for (const SceneCrowd& crowd : scene.crowds) {
        if (crowd.size() > crowd.maxCount)
            return at(crowd.line, invalid("the crowd has ", crowd.size(), " characters, and a max_count of ",
                                          crowd.maxCount));
        THRONG_TRY(at(crowd.line, checkGoals(scene, crowd.orders, crowd)));
        THRONG_TRY(at(crowd.line, checkIndex("a crowd", "mode", crowd.customMode, scene.modes.size())));
    }
    if (scene.lod)
        THRONG_TRY(at(scene.lod->line, checkIndex("[lod]", "crowd", scene.lod->around, scene.crowds.size())));
    for (const SceneRegion& region : scene.regions)
        THRONG_TRY(at(region.line, checkIndex("a region", "crowd", region.around, scene.crowds.size())));
    if (scene.lod) THRONG_TRY(at(scene.lod->line, checkViewpoints(*scene.lod, scene)));
    for (const ScenePiece& piece : scene.pieces) THRONG_TRY(at(piece.shape.line, checkMotion(piece.motion)));
    return {};
}

}  // namespace throng::io
