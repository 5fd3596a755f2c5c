// What follows from the rules for a server and its clients.
#include "core/abilities/rules/compiler.hpp"

namespace throng::detail::gameplay {
namespace {

/// An observer who knew of the effect could work out the rest.
Visibility visibilityOfEffect(const Rulebook& book, const EffectRule& rule) {
    Visibility narrowest = Visibility::Everyone;
    const auto narrow = [&](Visibility part) { narrowest = std::max(narrowest, part); };
    for (const Range tags : {rule.grantedTags, rule.assetTags}) {
        for (const Id tag : book.ids[tags]) narrow(book.tags.visibilityOf(tag));
    }
    for (const ModifierRule& modifier : book.modifiers[rule.modifiers])
        narrow(book.attributes[modifier.attribute].visibility);
    for (const ExecutionRule& execution : book.executions[rule.executions]) {
        for (const OutputRule& output : book.outputs[execution.outputs])
            narrow(book.attributes[output.attribute].visibility);
    }
    return narrowest;
}

bool readsSecrets(const Rulebook& book, const Quantity& check) {
    const auto isSecret = [](Visibility visibility, bool isOfOwner) {
        return visibility > (isOfOwner ? Visibility::Owner : Visibility::Everyone);
    };
    const auto capturesOne = [&](const Capture& capture) {
        return isSecret(book.attributes[capture.attribute].visibility, capture.side == Side::OfSource);
    };
    const auto asksOne = [&](const Instruction& instruction) {
        return (instruction.op == Op::SourceHas || instruction.op == Op::TargetHas) &&
               isSecret(book.tags.narrowestWithin(instruction.operand), instruction.op == Op::SourceHas);
    };
    return std::ranges::any_of(book.captures[check.captures], capturesOne) ||
           std::ranges::any_of(book.code[check.code], asksOne);
}

/// 0 if the steps imply none.
float impliedRange(const Rulebook& book, const AbilityRule& rule) {
    float aimed =
        rule.proximity == kNoId ? 0 : book.steps[book.proximities[rule.proximity].pick].search.radius;
    float around = 0;
    bool travels = false;  // to its target, so an area about the owner says nothing of how far that may be
    for (const StepRule& step : book.steps[rule.steps]) {
        travels |= step.kind == StepKind::Seek || step.kind == StepKind::Navigate ||
                   step.kind == StepKind::Engage || !step.play.warpTarget.empty();
        if (step.kind == StepKind::Activate) {
            aimed = std::max(aimed, book.abilities[step.object].range);
        } else if (step.kind == StepKind::Sweep) {
            aimed = std::max(aimed, step.search.length + step.search.radius);
        } else if (step.searches() && !step.search.usesTarget) {
            float& longest = step.recipient != Recipient::Area ? aimed : around;
            longest = std::max(longest, step.search.radius);
        }
    }
    return aimed > 0 || travels ? aimed : around;
}

}  // namespace

void findNetworkRules(Rulebook& book, Id firstEffect, Id firstAbility) {
    for (EffectRule& rule : book.effects.from(firstEffect)) rule.visibility = visibilityOfEffect(book, rule);
    for (AbilityRule& rule : book.abilities.from(firstAbility))
        rule.checksSecrets = readsSecrets(book, rule.check);
    // Abilities may activate each other in any order.
    const Id first = book.hasSettledRanges ? firstAbility : 0;
    bool hasGrown = true;
    for (int pass = 0; pass < kMaxChainDepth && std::exchange(hasGrown, false); ++pass) {
        for (AbilityRule& rule : book.abilities.from(first)) {
            const float range =
                rule.declaresRange ? rule.range : std::max(rule.range, impliedRange(book, rule));
            hasGrown |= std::exchange(rule.range, range) != range;
        }
    }
    book.hasSettledRanges = !hasGrown;
}

}  // namespace throng::detail::gameplay
