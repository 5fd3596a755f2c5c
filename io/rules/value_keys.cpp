#include "io/rules/value_keys.hpp"

#include "io/base/files.hpp"
#include "throng/io/rules_file.hpp"

namespace throng::io {
namespace {

Calculation readCall(TableReader& table) {
    const std::string name = readRequiredText(table, "function");
    Calculation call = {table.texts("inputs")};
    const std::vector<NamedFunction>* const known = table.functions();
    if (const auto place = known != nullptr ? table.findNamed(*known, name) : std::nullopt) {
        call.function = (*known)[*place].function;
        call.context = (*known)[*place].context;
    } else {
        table.refuse("function", "the host has given no function named " + quote(name));
    }
    return call;
}

Scaling readScaling(TableReader& table) {
    return {readScalable(table, "coefficient", {1}), readScalable(table, "pre_add", {}),
            readScalable(table, "post_add", {})};
}

FromAttribute readFromAttribute(TableReader& table) {
    FromAttribute from = {readRequiredText(table, "attribute")};
    readChoice<Side>(table, "of", from.side, {{"source", Side::OfSource}, {"target", Side::OfTarget}});
    readFlag(table, "snapshot", from.snapshot);
    readChoice<AttributePart>(table, "part", from.part,
                              {{"current", AttributePart::Current},
                               {"base", AttributePart::Base},
                               {"bonus", AttributePart::Bonus}});
    readInt(table, "last_channel", from.lastChannel, 0, kModifierChannels - 1);
    from.sourceFilter = table.texts("source_filter");
    from.targetFilter = table.texts("target_filter");
    from.curve = table.text("curve").value_or("");
    from.scaling = readScaling(table);
    return from;
}

Scalable readScaledCurve(TableReader& table) {
    Scalable scalable = {1, readRequiredText(table, "curve")};
    readFloat(table, "coefficient", scalable.value, -kLargestNumber, kLargestNumber);
    return scalable;
}

}  // namespace

TagQuery readQuery(TableReader& table) {
    TagQuery query;
    for (const auto& [key, kind] :
         {std::pair("all", TagQuery::Kind::All), std::pair("any", TagQuery::Kind::Any),
          std::pair("none", TagQuery::Kind::None)}) {
        if (table.has(key) && std::exchange(query.kind, kind) != TagQuery::Kind::Empty)
            table.refuse(key, "a query has one of 'all', 'any' and 'none'; nest them to combine them");
        table.each(
            key, [&](const std::string& tag) { query.tags.push_back(tag); },
            [&](TableReader& part) { query.queries.push_back(readQuery(part)); });
    }
    if (query.kind == TagQuery::Kind::Empty) table.refuse("all", "a query needs 'all', 'any' or 'none'");
    readFlag(table, "exact", query.exact);
    return query;
}

EffectQuery readEffectQuery(TableReader& table) {
    return {table.text("effect").value_or(""), readRequirement(table, "asset_tags"),
            readRequirement(table, "granted_tags"), readRequirement(table, "source_tags"),
            table.text("attribute").value_or("")};
}

std::string readRuleName(TableReader& table, std::string_view kind, Scene& scene) {
    std::string name = readRequiredText(table, "name");
    if (name.empty()) table.refuse("name", "name is empty");
    scene.ruleLines.push_back({std::string(kind) + " " + quote(name), table.line()});
    return name;
}

TagRequirement readRequirement(TableReader& table, std::string_view key) {
    if (!table.hasTable(key)) return {table.texts(key)};
    TagRequirement requirement;
    table.within(key, [&](TableReader& own) {
        requirement = {own.texts("required"), own.texts("forbidden")};
        own.within("query", [&](TableReader& query) { requirement.query = readQuery(query); });
    });
    return requirement;
}

Scalable readScalable(TableReader& table, std::string_view key, const Scalable& otherwise) {
    Scalable scalable = otherwise;
    if (table.hasTable(key)) {
        table.within(key, [&](TableReader& own) { scalable = readScaledCurve(own); });
    } else {
        readFloat(table, key, scalable.value, -kLargestNumber, kLargestNumber);
    }
    return scalable;
}

Magnitude readMagnitude(TableReader& table, std::string_view key) {
    if (table.hasText(key)) return Calculated{readFormula(table, key)};
    if (!table.hasTable(key)) return readScalable(table, key, {});
    Magnitude magnitude;
    table.within(key, [&](TableReader& own) {
        if (own.has("attribute")) {
            magnitude = readFromAttribute(own);
        } else if (own.has("formula") || own.has("function")) {
            magnitude = Calculated{own.has("formula") ? readFormula(own, "formula") : readCall(own),
                                   readScaling(own), own.text("curve").value_or("")};
        } else if (own.has("caller")) {
            magnitude = SetByCaller{readRequiredText(own, "caller")};
        } else {
            if (const auto keys = own.keys(); !keys.empty() && lowerCase(keys[0]) != keys[0])
                table.refuse(key, "write a dotted tag in quotes, as in \"" + std::string(key) + "." +
                                      std::string(keys[0]) + "\" = 1");
            for (const std::string_view kind : {"attribute", "formula", "caller"}) own.text(kind);
            if (!own.has("curve"))
                own.refuse("curve", std::string(key) + " needs 'curve', 'attribute', 'formula' or 'caller'");
            magnitude = readScaledCurve(own);
        }
    });
    return magnitude;
}

Calculation readFormula(TableReader& table, std::string_view key) {
    if (table.hasTable(key)) {
        Calculation call;
        table.within(key, [&](TableReader& own) { call = readCall(own); });
        return call;
    }
    const std::optional<std::string> formula = table.text(key);
    return formula ? Calculation{{*formula}} : Calculation();
}

ModifierOp readOperation(TableReader& table) {
    ModifierOp op = ModifierOp::Add;
    readChoice<ModifierOp>(table, "op", op,
                           {{"add", ModifierOp::Add},
                            {"multiply", ModifierOp::Multiply},
                            {"divide", ModifierOp::Divide},
                            {"override", ModifierOp::Override},
                            {"compound", ModifierOp::Compound},
                            {"add_final", ModifierOp::AddFinal}});
    return op;
}

ExecutionDef readOutputs(TableReader& table, std::string_view key) {
    ExecutionDef execution;
    const auto readOutput = [&](TableReader& output) {
        execution.outputs.push_back({readRequiredText(output, "attribute"), readOperation(output)});
    };
    table.each(key, {}, [&](TableReader& own) {
        if (table.hasTable(key) && own.has("function")) {
            execution.calculation = readCall(own);
            return own.each("results", {}, readOutput);
        }
        readOutput(own);
        execution.calculation.formulas.push_back(readRequiredText(own, "formula"));
    });
    return execution;
}

void readFollowing(TableReader& table, Tracking& tracking, Vec3& offset, OffsetFrame& offsetFrame) {
    readChoice<Tracking>(table, "tracking", tracking,
                         {{"always", Tracking::Always},
                          {"until_window_opens", Tracking::UntilWindowOpens},
                          {"never", Tracking::Never}});
    offset = readVec3(table, "offset", kMaxRootTravel);
    readChoice<OffsetFrame>(table, "offset_frame", offsetFrame,
                            {{"target", OffsetFrame::Target},
                             {"toward_owner", OffsetFrame::TowardOwner},
                             {"world", OffsetFrame::World}});
}

}  // namespace throng::io
