// Aggregating lasting modifiers, executing instant ones, and clamping.
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

bool passesFilters(const State& state, Id id, const ActiveRecord& record, const Capture& capture) {
    if (capture.sourceFilter.empty() && capture.targetFilter.empty()) return true;
    const Rulebook& book = state.book;
    const TagView source = {
        {}, state.effects.tags(id, record, Side::OfSource), book.ids[book.effects[record.effect].assetTags]};
    const TagView target = {{}, state.effects.tags(id, record, Side::OfTarget)};
    return source.firstOf(book.tags, book.ids[capture.sourceFilter], false) == kNoTag &&
           target.firstOf(book.tags, book.ids[capture.targetFilter], false) == kNoTag;
}

bool isAggregated(const State& state, Id id, Id attribute) {
    if (const EffectIndex* const index = state.effects.indexOf(id)) return index->isAggregated(attribute);
    return std::ranges::any_of(state.effects.of(id), [&](const ActiveRecord& record) {
        return state.book.effects[record.effect].aggregated.has(attribute);
    });
}

bool modifyBase(State& state, Change& change, const OutputRule& output, float magnitude) {
    const Cell& cell = state.cell(change.id, output.attribute);
    if (isPresent(cell))
        setBase(state, change, output.attribute, saturated(modified(cell.base, output.op, magnitude)));
    return isPresent(cell);
}

/// As the kernel clamps.
float clamped(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

float boundOf(const State& state, Id id, const BoundRule& bound, float otherwise) {
    if (bound.attribute == kNoId) return bound.value;
    const Cell& cell = state.cell(id, bound.attribute);
    return isPresent(cell) ? cell.current : otherwise;
}

/// After any of its bounds that has changed.
void settleAttribute(Worker& worker, Change& change, Id attribute) {
    State& state = worker.state;
    const AttributeRule& rule = state.book.attributes[attribute];
    for (const Id bound : {rule.min.attribute, rule.max.attribute}) {
        if (bound != kNoId) settleAttribute(worker, change, bound);
    }
    if (!change.dirty.has(attribute)) return;
    change.dirty.remove(attribute);
    const Id id = change.id;
    Cell& cell = state.cell(id, attribute);
    const float baseBefore = change.rebased.has(attribute) ? change.baseBefore[attribute] : cell.base;
    const float currentBefore = cell.current;
    change.rebased.remove(attribute);

    if (isPresent(cell)) {
        const float low = boundOf(state, id, rule.min, -kMaxMagnitude);
        const float high = boundOf(state, id, rule.max, kMaxMagnitude);
        const float base = clamped(cell.base, low, high);
        const bool isModified = isAggregated(state, id, attribute);
        cell = rule.isQuiet && !isModified ? Cell{base, base, low, high} : Cell{base, base, 1, 0};
        if (isModified) cell.current = clamped(aggregate(state, id, {attribute}), low, high);
        if (rule.emptiedEvent != kNoTag && base <= low && baseBefore > low)
            worker.signal(
                {Signal::Kind::Event, id, rule.emptiedEvent, {change.instigator, state.live.at(id)}});
    } else {
        cell = kAbsentCell;
    }
    if (rule.isQuiet) return;
    if (rule.isFollowed) change.followed.add(attribute);
    const bool isSame = isPresent(cell) ? cell.base == baseBefore : std::isnan(baseBefore);
    if (isSame && cell.current == currentBefore) return;
    change.dirty |= rule.bounded;
    announceAttribute(worker, change, attribute, currentBefore);
}

}  // namespace

float modified(float value, ModifierOp op, float magnitude) {
    switch (op) {
        case ModifierOp::Multiply:
        case ModifierOp::Compound:
            return value * magnitude;
        case ModifierOp::Divide:
            return isAboutZero(magnitude) ? value : value / magnitude;
        case ModifierOp::Override:
            return magnitude;
        default:
            return value + magnitude;
    }
}

float withinBounds(const State& state, Id id, Id attribute, float value) {
    const AttributeRule& rule = state.book.attributes[attribute];
    return clamped(value, boundOf(state, id, rule.min, -kMaxMagnitude),
                   boundOf(state, id, rule.max, kMaxMagnitude));
}

void announceAttribute(Worker& worker, const Change& change, Id attribute, float currentBefore) {
    State& state = worker.state;
    const AttributeRule& rule = state.book.attributes[attribute];
    if (rule.role != AttributeRole::None) state.remobilize(change.id);
    if (!rule.reportsChanges) return;
    worker.report({.kind = AbilityEventKind::AttributeChanged,
                   .character = state.live.at(change.id),
                   .other = change.instigator,
                   .attribute = handleOf<Attribute>(attribute),
                   .value = state.cell(change.id, attribute).current,
                   .previous = currentBefore});
}

bool qualifies(const State& state, Id id, const ModifierRule& modifier, std::span<const Id> sourceTags) {
    return (modifier.sourceTest & modifier.targetTest) == kNoId ||
           (state.book.passes(modifier.sourceTest, {.listed = sourceTags}) &&
            state.book.passes(modifier.targetTest, state.tagsOf(id)));
}

float aggregate(const State& state, Id id, const Capture& capture) {
    const Rulebook& book = state.book;
    float value = state.cell(id, capture.attribute).base;
    if (EffectIndex* const index = state.effects.indexOf(id); index != nullptr && !state.isReadOnly) {
        if (const std::optional<float> known = index->aggregate(capture, value)) return *known;
    }
    // A pass for each channel in use, which finds the next. Nearly everything is in the first.
    for (int current = 0, next = 0; current <= capture.lastChannel; current = next) {
        next = kModifierChannels;
        Channel channel;
        for (const ActiveRecord& record : state.effects.of(id)) {
            const EffectRule& effect = book.effects[record.effect];
            if (!effect.aggregated.has(capture.attribute) || record.inhibited != 0 ||
                !passesFilters(state, id, record, capture))
                continue;
            for (Id i = 0; i < effect.modifiers.count; ++i) {
                const ModifierRule& modifier = book.modifiers[effect.modifiers.first + i];
                if (modifier.attribute != capture.attribute) continue;
                if (modifier.channel > current) next = std::min<int>(next, modifier.channel);
                if (modifier.channel == current &&
                    qualifies(state, id, modifier, state.effects.tags(id, record, Side::OfSource)))
                    channel.add(book.attributes[capture.attribute], modifier.op,
                                state.effects.magnitude(id, record, i));
            }
        }
        value = channel.applyTo(value);
    }
    return value;
}

void setBase(State& state, Change& change, Id attribute, float base) {
    Cell& cell = state.cell(change.id, attribute);
    if (!change.rebased.has(attribute)) change.baseBefore[attribute] = cell.base;
    change.rebased.add(attribute);
    change.dirty.add(attribute);
    cell.base = base;
}

bool executeModifier(Worker& worker, Change& change, const Spec& spec, const OutputRule& output,
                     float magnitude) {
    State& state = worker.state;
    const AttributeRule& rule = state.book.attributes[output.attribute];
    change.instigator = spec.source;
    if (rule.isQuiet) return modifyBase(state, change, output, magnitude);
    if (!isPresent(state.cell(change.id, output.attribute))) return false;

    Operands operands = {state.book.attributeNames,
                         output.attribute,
                         spec.source,
                         state.live.at(change.id),
                         spec.level,
                         1,
                         magnitude};
    if (!rule.allowsModifier.code.empty() && evaluateNow(worker, rule.allowsModifier, operands) == 0)
        return false;
    modifyBase(state, change, output, magnitude);
    if (const ExecutionRule& hook = rule.afterModifier; !hook.results.code.empty()) {
        Captured room;
        observe(state, hook.results, operands, room);
        const Results results = state.calculator.run(state.book, hook.results.code, operands, worker.faults);
        for (Id i = 0; i < hook.outputs.count; ++i)
            modifyBase(state, change, state.book.outputs[hook.outputs.first + i], results[i]);
    }
    if (rule.isMeta) setBase(state, change, output.attribute, rule.base);
    return true;
}

bool executeModifiers(Worker& worker, Change& change, const Spec& spec, int stacks) {
    State& state = worker.state;
    const EffectRule& rule = state.book.effects[spec.effect];
    bool acted = false;
    for (Id i = 0; i < rule.modifiers.count; ++i) {
        const ModifierRule& modifier = state.book.modifiers[rule.modifiers.first + i];
        if (!qualifies(state, change.id, modifier, spec.sourceTags.all())) continue;
        acted |= executeModifier(worker, change, spec, {modifier.attribute, modifier.op},
                                 stacked(rule, modifier.op, spec.magnitudes[i], stacks));
    }
    return acted;
}

bool wouldEmpty(const State& state, const Change& change) {
    AttributeSet left = change.rebased;
    for (Id attribute = 0; (attribute = left.first()) != kNoId; left.remove(attribute)) {
        const AttributeRule& rule = state.book.attributes[attribute];
        if (rule.emptiedEvent == kNoTag) continue;
        const float low = boundOf(state, change.id, rule.min, -kMaxMagnitude);
        if (state.cell(change.id, attribute).base <= low && change.baseBefore[attribute] > low) return true;
    }
    return false;
}

void restoreClamp(State& state, Id id, Id attribute) {
    const AttributeRule& rule = state.book.attributes[attribute];
    Cell& cell = state.cell(id, attribute);
    if (!isPresent(cell) || !rule.isQuiet || isAggregated(state, id, attribute)) return;
    cell.low = boundOf(state, id, rule.min, -kMaxMagnitude);
    cell.high = boundOf(state, id, rule.max, kMaxMagnitude);
}

void settleAttributes(Worker& worker, Change& change) {
    for (Id attribute = 0; (attribute = change.dirty.first()) != kNoId;)
        settleAttribute(worker, change, attribute);
}

}  // namespace throng::detail::gameplay
