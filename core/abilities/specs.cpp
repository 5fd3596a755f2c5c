// Capturing tags and attributes, and working out magnitudes from them.
#include "core/abilities/operations.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

float captured(const State& state, Id id, const Capture& capture) {
    const Cell& cell = state.cell(id, capture.attribute);
    if (!isPresent(cell)) return 0;
    if (capture.part == AttributePart::Base) return cell.base;
    // One that the kernel may change has no modifiers.
    const float current = cell.low <= cell.high ? cell.base : aggregate(state, id, capture);
    return capture.part == AttributePart::Bonus ? saturated(current - cell.base) : current;
}

/// Takes those for which isWanted(capture) is true, and whose character is there. Returns whether any
/// changed.
template <class IsWanted>
bool take(const State& state, Range captures, Character source, Character target, Captured& values,
          const IsWanted& isWanted) {
    bool changed = false;
    for (Id i = 0; i < captures.count; ++i) {
        const Capture& capture = state.book.captures[captures.first + i];
        const Character character = capture.side == Side::OfSource ? source : target;
        if (!isWanted(capture) || !state.live.isLive(character)) continue;
        const float value = captured(state, character.index, capture);
        changed |= std::exchange(values[i], value) != value;
    }
    return changed;
}

Character sourceToRead(const Spec& spec) { return spec.isSent ? Character() : spec.source; }

void zero(Captured& values, Range captures) {
    values.resize(0);
    while (values.size() < captures.count) values.add(0);
}

void captureTags(Worker& worker, const Spec& spec, const TagView& tags, TagUse use, CapturedTags& kept) {
    kept.resize(0);
    for (const HeldTag& held : tags.held) {
        if (held.count() == 0 || worker.state.book.tags.nearestWith(held.tag, use) == kNoTag ||
            kept.add(held.tag))
            continue;
        worker.faults.noteWith([&] {
            return fail(ErrorCode::LimitExceeded, "effect ",
                        quote(worker.state.book.effectNames[spec.effect]), ": a character has more than ",
                        kMaxCapturedTags, " tags to capture");
        });
    }
}

}  // namespace

void beginSpec(Worker& worker, Spec& spec, Id effect, Character source, float level) {
    State& state = worker.state;
    spec.effect = effect;
    spec.source = source;
    spec.level = level;
    if (state.book.capturesTags)
        captureTags(worker, spec, state.tagsOf(source), kAskedOfSource, spec.sourceTags);
    captureSource(state, spec);
}

void captureSource(const State& state, Spec& spec) {
    const Range captures = state.book.effects[spec.effect].captures;
    zero(spec.captured, captures);
    take(state, captures, spec.source, {}, spec.captured, [](const Capture& /*capture*/) { return true; });
}

void captureTarget(Worker& worker, Spec& spec, Id target) {
    State& state = worker.state;
    if (state.book.capturesTags)
        captureTags(worker, spec, state.tagsOf(target), kAskedOfTarget, spec.targetTags);
    take(state, state.book.effects[spec.effect].captures, sourceToRead(spec), state.live.at(target),
         spec.captured,
         [](const Capture& capture) { return !capture.snapshot || capture.side == Side::OfTarget; });
}

bool recapture(const State& state, Spec& spec, Id target) {
    return take(state, state.book.effects[spec.effect].captures, sourceToRead(spec), state.live.at(target),
                spec.captured, [](const Capture& capture) { return !capture.snapshot; });
}

Operands operandsOf(const State& state, const Spec& spec, Id target, int stacks) {
    return {state.book.effectNames,
            spec.effect,
            spec.source,
            state.live.at(target),
            spec.level,
            static_cast<float>(stacks),
            0,
            spec.captured.all(),
            spec.callers.all(),
            {.listed = spec.sourceTags.all()},
            state.tagsOf(target)};
}

float evaluate(Worker& worker, const Quantity& quantity, const Operands& operands) {
    State& state = worker.state;
    if (quantity.code.empty()) return state.book.scaled(quantity, operands.level);
    return state.calculator.run(state.book, quantity.code, operands, worker.faults)[0];
}

void computeModifiers(Worker& worker, Spec& spec, Id target) {
    State& state = worker.state;
    const Range modifiers = state.book.effects[spec.effect].modifiers;
    spec.magnitudes.resize(modifiers.count + 1);
    for (Id i = 0; i < modifiers.count; ++i) {
        const Quantity& magnitude = state.book.modifiers[modifiers.first + i].magnitude;
        spec.magnitudes[i] = magnitude.code.empty()
                                 ? state.book.scaled(magnitude, spec.level)
                                 : evaluate(worker, magnitude, operandsOf(state, spec, target));
    }
}

void recomputeModifiers(Worker& worker, Spec& spec, Id target, Id slot) {
    computeModifiers(worker, spec, target);
    worker.state.effects.update(target, slot, spec);
}

void computeDuration(Worker& worker, Spec& spec, Id target) {
    State& state = worker.state;
    const Quantity& duration = state.book.effects[spec.effect].duration;
    spec.magnitudes.all().back() = duration.code.empty()
                                       ? state.book.scaled(duration, spec.level)
                                       : evaluate(worker, duration, operandsOf(state, spec, target));
}

void observe(const State& state, const Quantity& quantity, Operands& operands, Captured& room) {
    zero(room, quantity.captures);
    take(state, quantity.captures, operands.source, operands.target, room,
         [](const Capture& /*capture*/) { return true; });
    operands.captured = room.all();
    // Another task may be changing one whom the code does not read.
    if (quantity.readsSource) operands.sourceTags = state.tagsOf(operands.source);
    if (quantity.readsTarget) operands.targetTags = state.tagsOf(operands.target);
}

float evaluateNow(Worker& worker, const Quantity& quantity, Operands operands) {
    Captured room;
    if (!quantity.code.empty()) observe(worker.state, quantity, operands, room);
    return evaluate(worker, quantity, operands);
}

void queueCalls(State& state, Spec& spec, Id target, std::optional<int> stacks) {
    const Rulebook& book = state.book;
    const EffectRule& rule = book.effects[spec.effect];
    if (stacks) {
        recapture(state, spec, target);
    } else {
        captureTarget(state, spec, target);
    }
    const Operands operands = operandsOf(state, spec, target, stacks.value_or(1));
    if (!stacks) {
        state.calculator.queueCalls(book, rule.check, operands);
        state.calculator.queueCalls(book, rule.duration, operands);
    }
    if (!stacks || rule.recaptures) {
        for (const ModifierRule& modifier : book.modifiers[rule.modifiers])
            state.calculator.queueCalls(book, modifier.magnitude, operands);
    }
    if (stacks || rule.isInstant) {
        for (const ExecutionRule& execution : book.executions[rule.executions])
            state.calculator.queueCalls(book, execution.results, operands);
    }
}

}  // namespace throng::detail::gameplay
