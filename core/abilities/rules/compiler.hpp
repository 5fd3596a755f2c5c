// Turns Rules into a Rulebook.
#pragma once

#include "core/abilities/rules/rulebook.hpp"
#include "core/base/error.hpp"
#include "throng/spelling.hpp"

namespace throng::detail::gameplay {

/// Where a formula stands, which decides what it may use.
enum class FormulaScope : std::uint8_t {
    Effect,
    Execution,  ///< an effect's, which also knows `stacks`
    Immediate,  ///< a hook or an ability, which knows `magnitude`, but no snapshots or caller's values
};

/// Remembers the first fault and carries on, so that its users read as lists of fields. After a fault, ids
/// that it returns mean nothing.
class Compiler {
public:
    Compiler(Rulebook& rulebook, bool tagsMustBeListed, bool inWorld)
        : book(rulebook), hasWorld(inWorld), tagsMustBeListed_(tagsMustBeListed) {}

    /// Names what is being compiled, in messages, while it lives.
    class ErrorContext {
    public:
        ErrorContext(Compiler& compiler, const std::string& name)
            : path_(compiler.path_), size_(path_.size()) {
            path_ += name + ": ";
        }
        ErrorContext(Compiler& compiler, std::string_view kind, std::size_t number)
            : ErrorContext(compiler, std::string(kind) + " " + std::to_string(number)) {}
        ErrorContext(const ErrorContext&) = delete;
        ErrorContext& operator=(const ErrorContext&) = delete;
        ~ErrorContext() { path_.resize(size_); }

    private:
        std::string& path_;
        std::size_t size_;
    };

    template <class... Parts>
    void refuse(const Parts&... parts) {
        if (fault_) fault_ = invalid(path_, parts...);
    }
    void require(const Status& status) {
        if (!status) refuse(status.message());
    }
    float number(std::string_view what, float value, float low = -kMaxMagnitude, float high = kMaxMagnitude) {
        require(checkRange(what, value, low, high));
        return value;
    }
    template <class Enum>
    Enum choice(std::string_view what, Enum value, Enum last) {
        require(checkRange(what, static_cast<int>(value), 0, static_cast<int>(last)));
        return value;
    }
    [[nodiscard]] const Status& fault() const { return fault_; }

    Id find(const NameTable& names, std::string_view name);
    /// kNoId for an empty name.
    Id findAny(const NameTable& names, std::string_view name) {
        return name.empty() ? kNoId : find(names, name);
    }
    Id listTag(std::string_view name);
    Id tag(std::string_view name, std::uint8_t uses = 0);
    Id cueTag(std::string_view name, std::uint8_t uses = 0);
    Range tags(const TagNames& names, std::uint8_t uses = 0);
    Id test(const TagRequirement& requirement, std::uint8_t uses = 0);

    /// Quantities from now on share captures that start here.
    void beginCaptures() { firstCapture_ = book.captures.size(); }
    [[nodiscard]] Range captures() const { return book.captures.since(firstCapture_); }
    Quantity scalable(const Scalable& scalable);
    Quantity magnitude(const Magnitude& magnitude, FormulaScope scope);
    /// Without code if the calculation is empty.
    Quantity calculation(const Calculation& calculation, std::size_t resultCount, FormulaScope scope);
    ExecutionRule execution(const ExecutionDef& def, FormulaScope scope);
    Range followUps(const std::vector<ExecutionDef::Conditional>& effects);

    void emit(Op op, Id operand = 0) { book.code.add({op, operand}); }
    void emitConstant(double constant) { book.code.add({Op::Constant, 0, constant}); }
    void emitCapture(const Capture& capture, FormulaScope scope);
    void emitCaller(std::string_view name, FormulaScope scope);

    Rulebook& book;
    const bool hasWorld;

private:
    template <class Emit>
    Quantity program(FormulaScope scope, const Emit& emitAll);
    void emitScalable(const Scalable& scalable);
    void emitScaling(const Scaling& scaling);
    void emitCurve(std::string_view name);
    void emitCalculation(const Calculation& calculation, std::size_t resultCount, FormulaScope scope);

    bool tagsMustBeListed_;
    Id firstCapture_ = 0;
    std::string path_;
    Status fault_;
};

/// Emits code that pushes the formula's value.
void compileFormula(Compiler& compiler, std::string_view formula, FormulaScope scope);
EffectRule compileEffect(Compiler& compiler, const EffectDef& def);
/// Every effect has been compiled.
AbilityRule compileAbility(Compiler& compiler, const AbilityDef& def, Id id);
/// Likewise.
KindRule compileKind(Compiler& compiler, const CharacterKind& def);
/// Decides which picks need a line of sight, where their abilities do not say.
void findSight(Rulebook& book, Id firstAbility);
/// Works out what is hidden from clients and how far they may aim, once all else has been compiled.
/// Earlier effects and abilities than these are up to date.
void findNetworkRules(Rulebook& book, Id firstEffect, Id firstAbility);

/// find(names, name) and test(requirement, uses) resolve its parts.
template <class Find, class Test>
Result<EffectQueryRule> compileQuery(const Rulebook& book, const EffectQuery& query, const Find& find,
                                     const Test& test) {
    const EffectQueryRule rule = {
        query.effect.empty() ? kNoId : find(book.effectNames, query.effect),
        query.attribute.empty() ? kNoId : find(book.attributeNames, query.attribute),
        test(query.assetTags, 0), test(query.grantedTags, 0), test(query.sourceTags, kAskedOfSource)};
    if ((rule.effect & rule.attribute & rule.assetTest & rule.grantedTest & rule.sourceTest) == kNoId)
        return invalid("an effect query is empty");
    return rule;
}

}  // namespace throng::detail::gameplay
