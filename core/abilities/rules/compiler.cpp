#include "core/abilities/rules/compiler.hpp"

namespace throng::detail::gameplay {

Id Compiler::find(const NameTable& names, std::string_view name) {
    const Id id = names.find(name);
    if (id == kNoId && fault_) refuse(names.unknown(name));
    return id == kNoId ? 0 : id;
}

Id Compiler::listTag(std::string_view name) {
    require(checkTagName(name));
    if (book.tags.names().size() > kMaxTags) refuse("there are more than ", kMaxTags, " tags");
    return fault_ ? book.tags.add(name) : kNoTag;
}

Id Compiler::tag(std::string_view name, std::uint8_t uses) {
    Id id = book.tags.find(name);
    if (id == kNoId && tagsMustBeListed_ && fault_) refuse(book.tags.names().unknown(name));
    if (id == kNoId) id = listTag(name);
    book.tags.addUses(id, uses);
    book.capturesTags |= (uses & (kAskedOfSource | kAskedOfTarget)) != 0;
    return id;
}

Id Compiler::cueTag(std::string_view name, std::uint8_t uses) {
    const Id id = tag(name, uses);
    const Id root = book.tags.names().find("GameplayCue");
    if (root == kNoId || !book.tags.isWithin(id, root))
        refuse("the cue ", quote(name), " is not under GameplayCue");
    return id;
}

Range Compiler::tags(const TagNames& names, std::uint8_t uses) {
    return book.ids.addEach(names, [&](const std::string& name) { return tag(name, uses); });
}

Id Compiler::test(const TagRequirement& requirement, std::uint8_t uses) {
    require(TagTests::checkDepth(requirement.query));
    return fault_ ? book.tests.add(requirement, [&](const std::string& name) { return tag(name, uses); })
                  : kNoId;
}

Quantity Compiler::scalable(const Scalable& scalable) {
    return {number("the value", scalable.value), findAny(book.curveNames, scalable.curve)};
}

void Compiler::emitCapture(const Capture& capture, FormulaScope scope) {
    if (capture.snapshot && scope == FormulaScope::Immediate) refuse("only an effect can take a snapshot");
    const auto isSame = [&](const Capture& other) {
        return other.attribute == capture.attribute && other.side == capture.side &&
               other.snapshot == capture.snapshot && other.part == capture.part &&
               other.lastChannel == capture.lastChannel &&
               std::ranges::equal(book.ids[other.sourceFilter], book.ids[capture.sourceFilter]) &&
               std::ranges::equal(book.ids[other.targetFilter], book.ids[capture.targetFilter]);
    };
    const std::span<const Capture> known = book.captures[captures()];
    const auto place = static_cast<Id>(std::ranges::find_if(known, isSame) - known.begin());
    if (place == kMaxCaptures) return refuse("it captures more than ", kMaxCaptures, " attributes");
    if (place == known.size()) book.captures.add(capture);
    emit(Op::Captured, place);
}

void Compiler::emitCaller(std::string_view name, FormulaScope scope) {
    if (scope == FormulaScope::Immediate) refuse("only an effect has a caller's values");
    emit(Op::Caller, tag(name));
}

void Compiler::emitScalable(const Scalable& scalable) {
    emitConstant(number("the value", scalable.value));
    if (scalable.curve.empty()) return;
    emit(Op::Level);
    emitCurve(scalable.curve);
    emit(Op::Multiply);
}

void Compiler::emitScaling(const Scaling& scaling) {
    const auto combine = [&](const Scalable& term, float neutral, Op op) {
        if (term.value == neutral && term.curve.empty()) return;
        emitScalable(term);
        emit(op);
    };
    combine(scaling.preAdd, 0, Op::Add);
    combine(scaling.coefficient, 1, Op::Multiply);
    combine(scaling.postAdd, 0, Op::Add);
}

void Compiler::emitCurve(std::string_view name) {
    if (!name.empty()) emit(Op::Curve, find(book.curveNames, name));
}

void Compiler::emitCalculation(const Calculation& calculation, std::size_t resultCount, FormulaScope scope) {
    const std::size_t count = calculation.formulas.size();
    if (std::max(count, resultCount) > kMaxFormulas)
        return refuse("a calculation has more than ", kMaxFormulas, " formulas or results");
    if (calculation.function == nullptr && count != resultCount)
        return refuse("a calculation has ", count, " formulas for ", resultCount, " results");
    for (const std::string& formula : calculation.formulas) compileFormula(*this, formula, scope);
    if (calculation.function == nullptr) return;
    emit(Op::Call, book.functions.add({calculation.function, calculation.context, static_cast<Id>(count),
                                       static_cast<Id>(resultCount)}));
}

template <class Emit>
Quantity Compiler::program(FormulaScope scope, const Emit& emitAll) {
    if (scope == FormulaScope::Immediate) beginCaptures();
    const Id first = book.code.size();
    emitAll();
    Quantity quantity = {.code = book.code.since(first)};
    if (scope == FormulaScope::Immediate) quantity.captures = captures();
    for (const Capture& capture : book.captures[quantity.captures])
        (capture.side == Side::OfSource ? quantity.readsSource : quantity.readsTarget) = true;
    std::ptrdiff_t depth = 0;
    for (const Instruction& instruction : book.code[quantity.code]) {
        quantity.readsSource |= instruction.op == Op::SourceHas;
        quantity.readsTarget |= instruction.op == Op::TargetHas;
        if (instruction.op == Op::Call) {
            quantity.calls = true;
            const Function& function = book.functions[instruction.operand];
            depth += std::ptrdiff_t{function.resultCount} - function.inputCount;
        } else {
            const Op op = instruction.op;
            depth += op < Op::Curve ? 1 : op < Op::Add ? 0 : op < Op::Select ? -1 : -2;
        }
        if (depth > static_cast<std::ptrdiff_t>(kProgramStack)) refuse("a formula nests too deeply");
    }
    return quantity;
}

Quantity Compiler::magnitude(const Magnitude& magnitude, FormulaScope scope) {
    if (const float* constant = std::get_if<float>(&magnitude)) return scalable({*constant});
    if (const auto* plain = std::get_if<Scalable>(&magnitude)) return scalable(*plain);
    return program(scope, [&] {
        if (const auto* from = std::get_if<FromAttribute>(&magnitude)) {
            require(checkRange("the last channel", from->lastChannel, 0, kModifierChannels - 1));
            emitCapture(
                {find(book.attributeNames, from->attribute), choice("the side", from->side, Side::OfTarget),
                 from->snapshot, choice("the part", from->part, AttributePart::Bonus), from->lastChannel,
                 tags(from->sourceFilter, kAskedOfSource), tags(from->targetFilter, kAskedOfTarget)},
                scope);
            emitCurve(from->curve);
            emitScaling(from->scaling);
        } else if (const auto* custom = std::get_if<Calculated>(&magnitude)) {
            emitCalculation(custom->calculation, 1, scope);
            emitScaling(custom->scaling);
            emitCurve(custom->curve);
        } else if (const auto* given = std::get_if<SetByCaller>(&magnitude)) {
            emitCaller(given->tag, scope);
        }
    });
}

Quantity Compiler::calculation(const Calculation& calculation, std::size_t resultCount, FormulaScope scope) {
    if (calculation.formulas.empty() && calculation.function == nullptr) return {};
    return program(scope, [&] { emitCalculation(calculation, resultCount, scope); });
}

ExecutionRule Compiler::execution(const ExecutionDef& def, FormulaScope scope) {
    const std::size_t resultCount = def.outputs.size() + (def.conditionalEffects.empty() ? 0 : 1);
    const ExecutionRule rule = {
        calculation(def.calculation, resultCount, scope),
        book.outputs.addEach(def.outputs,
                             [&](const ExecutionDef::Output& output) {
                                 return OutputRule{find(book.attributeNames, output.attribute),
                                                   choice("the operation", output.op, ModifierOp::AddFinal)};
                             }),
        followUps(def.conditionalEffects)};
    if (rule.results.code.empty() && resultCount > 0) refuse("an execution has no calculation");
    return rule;
}

Range Compiler::followUps(const std::vector<ExecutionDef::Conditional>& effects) {
    return book.followUps.addEach(effects, [&](const ExecutionDef::Conditional& conditional) {
        return FollowUpRule{find(book.effectNames, conditional.effect),
                            test(conditional.sourceTags, kAskedOfSource)};
    });
}

}  // namespace throng::detail::gameplay
