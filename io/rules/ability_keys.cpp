// [[ability]] and its steps.
#include "io/rules/rule_keys.hpp"
#include "io/rules/value_keys.hpp"

namespace throng::io {
namespace {

using StepAction = decltype(AbilityStep::action);

void readAllegiance(TableReader& table, Allegiance& allegiance, std::uint32_t& groups) {
    readChoice<Allegiance>(
        table, "who", allegiance,
        {{"anyone", Allegiance::Anyone}, {"foes", Allegiance::Foes}, {"friends", Allegiance::Friends}});
    readWord(table, "groups", groups);
}

/// The keys that every area has.
void readSphere(TableReader& table, AreaDef& area) {
    readFloat(table, "radius", area.radius, 0, kMaxRootTravel);
    readAllegiance(table, area.allegiance, area.groups);
    area.tags = readRequirement(table, "tags");
    area.needsSight = table.boolean("sight");
    readWord(table, "layers", area.layers);
}

void readCenter(TableReader& table, bool& isAroundTarget) {
    readChoice<bool>(table, "around", isAroundTarget, {{"owner", false}, {"target", true}});
}

AreaDef readProximity(TableReader& table) {
    table.require("radius");
    AreaDef area = {.allegiance = Allegiance::Foes};
    readSphere(table, area);
    readFloat(table, "half_angle", area.halfAngle, 0, 180);
    return area;
}

AreaDef readArea(TableReader& table) {
    AreaDef area;
    readSphere(table, area);
    readFloat(table, "half_angle", area.halfAngle, 0, 180);
    readCenter(table, area.isAroundTarget);
    readFlag(table, "include_owner", area.includesOwner);
    return area;
}

void readRecipient(TableReader& table, std::string_view key, Recipient& recipient, AreaDef& area) {
    readChoice<Recipient>(table, key, recipient,
                          {{"owner", Recipient::Owner},
                           {"target", Recipient::Target},
                           {"instigator", Recipient::Instigator},
                           {"area", Recipient::Area}});
    if (recipient == Recipient::Area) area = readArea(table);
    for (const std::string_view own :
         {"radius", "half_angle", "around", "who", "groups", "include_owner", "tags", "sight", "layers"})
        table.refuseIfUnread(own, std::string(own) + " needs " + std::string(key) + " = \"area\"");
}

StepAction readCommit(TableReader& table) {
    steps::Commit step;
    readChoice<CommitPart>(
        table, "part", step.part,
        {{"both", CommitPart::Both}, {"cost", CommitPart::Cost}, {"cooldown", CommitPart::Cooldown}});
    return step;
}

StepAction readWait(TableReader& table) {
    table.require("seconds");
    steps::Wait step = {readMagnitude(table, "seconds")};
    readFloat(table, "spread", step.spread, 0, kLongestTimer);
    return step;
}

StepAction readRequire(TableReader& table) {
    return steps::Require{readRequirement(table, "owner_tags"), readRequirement(table, "target_tags"),
                          readFormula(table, "check")};
}

StepAction readSweep(TableReader& table) {
    steps::Sweep step;
    readFloat(table, "length", step.length, 0, kMaxRootTravel);
    readFloat(table, "radius", step.radius, 0, kMaxRootTravel);
    readFlag(table, "at_target", step.aimsAtTarget);
    readAllegiance(table, step.allegiance, step.groups);
    readWord(table, "layers", step.layers);
    return step;
}

StepAction readPlayStep(TableReader& table) {
    steps::Play step = {readRequiredText(table, "clip")};
    readFloat(table, "rate", step.rate, -kMaxPlayRate, kMaxPlayRate);
    readChoice<steps::PlayUntil>(table, "until", step.until,
                                 {{"started", steps::PlayUntil::Started},
                                  {"warp_ends", steps::PlayUntil::WarpEnds},
                                  {"clip_ends", steps::PlayUntil::ClipEnds}});
    step.warpTarget = table.text("warp_target").value_or("");
    readFollowing(table, step.tracking, step.offset, step.offsetFrame);
    return step;
}

StepAction readApply(TableReader& table) {
    steps::Apply step = {readRequiredText(table, "effect")};
    readRecipient(table, "to", step.to, step.area);
    table.within("values", [&](TableReader& values) {
        for (const std::string_view tag : values.keys())
            step.values.push_back({std::string(tag), readMagnitude(values, tag)});
    });
    return step;
}

StepAction readRemoveEffect(TableReader& table) {
    steps::RemoveEffect step = {readRequiredText(table, "effect")};
    readRecipient(table, "from", step.from, step.area);
    return step;
}

StepAction readSend(TableReader& table) {
    steps::Send step = {.event = readRequiredText(table, "tag"),
                        .magnitude = readMagnitude(table, "magnitude")};
    readRecipient(table, "to", step.to, step.area);
    return step;
}

StepAction readCueStep(TableReader& table) {
    return steps::Cue{readRequiredText(table, "tag"), table.boolean("lasts").value_or(false)};
}

template <class Step>
StepAction readGoalStep(TableReader& table) {
    Step step;
    readFloat(table, "arrival_radius", step.arrivalRadius, 0.1, kMaxRootTravel);
    return step;
}

StepAction readEngage(TableReader& table) {
    steps::Engage step;
    readSphere(table, step.area);
    readInt(table, "slots", step.slots, 1, kMaxAttackSlots);
    readFloat(table, "reach", step.reach, 0, kMaxRootTravel);
    readFlag(table, "keep_target", step.keepsTarget);
    return step;
}

StepAction readSpawnStep(TableReader& table) {
    steps::Spawn step = {readRequiredText(table, "kind")};
    readInt(table, "count", step.count, 1, kMaxSpawnCount);
    readFloat(table, "radius", step.radius, 0, kMaxRootTravel);
    readCenter(table, step.isAroundTarget);
    readFlag(table, "join_owner", step.joinsOwner);
    return step;
}

StepAction readRemoveStep(TableReader& table) {
    steps::Remove step;
    readRecipient(table, "whom", step.whom, step.area);
    return step;
}

AbilityStep readStep(TableReader& table) {
    using Read = StepAction (*)(TableReader&);
    table.require("do");
    const std::optional<Read> read = table.choice<Read>(
        "do",
        {{"commit", readCommit},
         {"wait", readWait},
         {"wait_for_event",
          [](TableReader& own) -> StepAction { return steps::WaitForEvent{readRequiredText(own, "tag")}; }},
         {"require", readRequire},
         {"pick", [](TableReader& own) -> StepAction { return steps::Pick{readArea(own)}; }},
         {"sweep", readSweep},
         {"play", readPlayStep},
         {"finish_clip", [](TableReader& /*own*/) -> StepAction { return steps::FinishClip{}; }},
         {"apply", readApply},
         {"remove_effect", readRemoveEffect},
         {"send", readSend},
         {"activate",
          [](TableReader& own) -> StepAction { return steps::Activate{readRequiredText(own, "ability")}; }},
         {"cue", readCueStep},
         {"seek", readGoalStep<steps::Seek>},
         {"navigate", readGoalStep<steps::Navigate>},
         {"wander", [](TableReader& /*own*/) -> StepAction { return steps::Wander{}; }},
         {"halt", [](TableReader& /*own*/) -> StepAction { return steps::Halt{}; }},
         {"engage", readEngage},
         {"spawn", readSpawnStep},
         {"remove", readRemoveStep}});
    AbilityStep step;
    if (read) {
        step.action = (*read)(table);
    } else {
        for (const std::string_view key : table.keys())
            table.refuseIfUnread(key, "");  // the fault is in `do`
    }
    using OnFailure = AbilityStep::OnFailure;
    readChoice<OnFailure>(
        table, "on_failure", step.onFailure,
        {{"end", OnFailure::End}, {"continue", OnFailure::Continue}, {"skip_rest", OnFailure::SkipRest}});
    return step;
}

}  // namespace

Status readAbility(TableReader& table, Scene& scene) {
    AbilityDef def = {.name = readRuleName(table, "ability", scene),
                      .tags = table.texts("tags"),
                      .cancels = table.texts("cancels"),
                      .blocks = table.texts("blocks"),
                      .ownedTags = table.texts("owned_tags"),
                      .requiredTags = table.texts("required_tags"),
                      .blockedTags = table.texts("blocked_tags"),
                      .sourceRequiredTags = table.texts("source_required_tags"),
                      .sourceBlockedTags = table.texts("source_blocked_tags"),
                      .targetRequiredTags = table.texts("target_required_tags"),
                      .targetBlockedTags = table.texts("target_blocked_tags"),
                      .cost = table.text("cost").value_or(""),
                      .cooldown = table.text("cooldown").value_or(""),
                      .check = readFormula(table, "check")};
    readInt(table, "input", def.input, 0, kMaxAbilityInputs - 1);
    using Kind = AbilityTrigger::Kind;
    for (const auto& [key, kind] :
         {std::pair("on_event", Kind::Event), std::pair("on_tag_added", Kind::TagAdded),
          std::pair("while_tag", Kind::TagPresent)}) {
        for (const std::string& tag : table.texts(key)) def.triggers.push_back({tag, kind});
    }
    table.within("on_proximity", [&](TableReader& own) { def.proximity = readProximity(own); });
    readFlag(table, "activate_on_grant", def.activatesOnGrant);
    readChoice<Instancing>(table, "instancing", def.instancing,
                           {{"none", Instancing::None},
                            {"per_actor", Instancing::PerActor},
                            {"per_execution", Instancing::PerExecution}});
    readFlag(table, "retrigger", def.retriggers);
    readFlag(table, "cancellable", def.isCancellable);
    table.each("steps", {}, [&](TableReader& own) { def.steps.push_back(readStep(own)); });
    readInt(table, "rounds", def.rounds, 0, std::numeric_limits<int>::max());
    readFlag(table, "report", def.reportsEvents);
    readChoice<NetExecution>(table, "execution", def.execution,
                             {{"local_predicted", NetExecution::LocalPredicted},
                              {"local_only", NetExecution::LocalOnly},
                              {"server_initiated", NetExecution::ServerInitiated},
                              {"server_only", NetExecution::ServerOnly}});
    readChoice<NetSecurity>(table, "security", def.security,
                            {{"client_or_server", NetSecurity::ClientOrServer},
                             {"server_only_execution", NetSecurity::ServerOnlyExecution},
                             {"server_only_termination", NetSecurity::ServerOnlyTermination},
                             {"server_only", NetSecurity::ServerOnly}});
    readFlag(table, "respect_client_ending", def.respectsClientEnding);
    readFloat(table, "range", def.range, 0, std::numeric_limits<double>::infinity());
    readFloat(table, "min_client_magnitude", def.minClientMagnitude, -kLargestNumber, kLargestNumber);
    readFloat(table, "max_client_magnitude", def.maxClientMagnitude, -kLargestNumber, kLargestNumber);
    scene.rules.abilities.push_back(std::move(def));
    return table.finish();
}

}  // namespace throng::io
