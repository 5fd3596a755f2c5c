// Parses formulas by recursive descent. docs/effects.md gives the grammar.
#include <charconv>

#include "core/abilities/rules/compiler.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr int kDeepestFormula = 32;

struct Operator {
    std::string_view text;
    Op op;
    int strength;
};
/// Those that start with another come before it.
constexpr Operator kOperators[] = {
    {"or", Op::Or, 1},    {"and", Op::And, 2},     {"<=", Op::LessOrEqual, 4}, {">=", Op::GreaterOrEqual, 4},
    {"==", Op::Equal, 4}, {"!=", Op::NotEqual, 4}, {"<", Op::Less, 4},         {">", Op::Greater, 4},
    {"+", Op::Add, 5},    {"-", Op::Subtract, 5},  {"*", Op::Multiply, 6},     {"/", Op::Divide, 6}};
constexpr int kNotStrength = 3;
constexpr int kSignStrength = 7;

struct BuiltIn {
    std::string_view name;
    int arguments;
    Op op;
};
constexpr BuiltIn kBuiltIns[] = {{"min", 2, Op::Min},     {"max", 2, Op::Max},   {"abs", 1, Op::Abs},
                                 {"floor", 1, Op::Floor}, {"sqrt", 1, Op::Sqrt}, {"if", 3, Op::Select}};

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isInName(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return isDigit(letter) || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || letter == '_' || letter == '.' ||
           byte >= 0x80;
}

class FormulaParser {
public:
    FormulaParser(Compiler& compiler, std::string_view formula, FormulaScope scope)
        : compiler_(compiler), rest_(formula), scope_(scope) {}

    void parse() {
        expression();
        if (!peek().empty()) expected("an operator");
    }

private:
    std::string_view peek() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_;
    }
    bool isNext(std::string_view token) {
        return peek().starts_with(token) &&
               !(isInName(token.back()) && rest_.size() > token.size() && isInName(rest_[token.size()]));
    }
    bool take(std::string_view token) {
        const bool found = isNext(token);
        if (found) rest_.remove_prefix(token.size());
        return found;
    }
    void expected(std::string_view what) {
        compiler_.refuse("expected ", what, peek().empty() ? " at the end" : " at " + quote(rest_));
    }
    void expect(std::string_view token) {
        if (!take(token)) expected(quote(token));
    }

    /// A word, or anything between apostrophes.
    std::string_view name() {
        const bool quoted = take("'");
        const std::string_view text = rest_.substr(
            0, quoted ? rest_.find('\'') : std::ranges::find_if_not(rest_, isInName) - rest_.begin());
        if (text.empty()) expected("a name");
        rest_.remove_prefix(text.size());
        if (quoted) expect("'");
        return text;
    }

    /// Takes the operators that bind more strongly than `floor`.
    void expression(int floor = 0) {
        if (!compiler_.fault()) return;
        if (++depth_ > kDeepestFormula)
            return compiler_.refuse("it nests more than ", kDeepestFormula, " deep");
        operand();
        while (compiler_.fault()) {
            const auto* const next =
                std::ranges::find_if(kOperators, [&](const Operator& one) { return isNext(one.text); });
            if (next == std::end(kOperators) || next->strength <= floor) break;
            take(next->text);
            expression(next->strength);
            compiler_.emit(next->op);
        }
        --depth_;
    }

    void operand() {
        if (take("-")) {
            expression(kSignStrength);
            compiler_.emit(Op::Negate);
        } else if (take("+")) {
            expression(kSignStrength);
        } else if (take("not")) {
            expression(kNotStrength);
            compiler_.emit(Op::Not);
        } else if (take("(")) {
            expression();
            expect(")");
        } else if (rest_.empty() || !isInName(rest_.front())) {
            expected("a value");
        } else if (isDigit(rest_.front()) || rest_.front() == '.') {
            number();
        } else if (rest_.starts_with("source.") || rest_.starts_with("target.")) {
            attribute();
        } else if (const std::string_view word = name(); take("(")) {
            call(word);
            expect(")");
        } else {
            variable(word);
        }
    }

    void number() {
        double value = 0;
        const auto [end, error] =
            std::from_chars(std::to_address(rest_.begin()), std::to_address(rest_.end()), value);
        if (error != std::errc()) return expected("a number");
        rest_.remove_prefix(end - rest_.data());
        compiler_.emitConstant(value);
    }

    void attribute() {
        Capture capture = capture_;
        capture.side = rest_.starts_with("source") ? Side::OfSource : Side::OfTarget;
        rest_.remove_prefix(rest_.find('.') + 1);
        capture.attribute = compiler_.find(compiler_.book.attributeNames, name());
        compiler_.emitCapture(capture, scope_);
    }

    void variable(std::string_view word) {
        if (word == "level") return compiler_.emit(Op::Level);
        if (word == "stacks" && scope_ == FormulaScope::Execution) return compiler_.emit(Op::Stacks);
        if (word == "magnitude" && scope_ == FormulaScope::Immediate) return compiler_.emit(Op::Magnitude);
        compiler_.refuse(quote(word), word == "stacks" ? " is known only to an effect's executions"
                                      : word == "magnitude"
                                          ? " is known only to hooks and abilities"
                                          : " is unknown; write an attribute as source.Name or "
                                            "target.Name");
    }

    void call(std::string_view word) {
        if (const auto* builtIn = std::ranges::find(kBuiltIns, word, &BuiltIn::name);
            builtIn != std::end(kBuiltIns)) {
            expression();
            for (int argument = 1; argument < builtIn->arguments; ++argument) nextArgument();
            compiler_.emit(builtIn->op);
        } else if (word == "clamp") {
            expression();
            for (const Op op : {Op::Max, Op::Min}) {
                nextArgument();
                compiler_.emit(op);
            }
        } else if (word == "base" || word == "bonus" || word == "snapshot") {
            const Capture outer = capture_;
            capture_.snapshot |= word == "snapshot";
            if (word != "snapshot")
                capture_.part = word == "base" ? AttributePart::Base : AttributePart::Bonus;
            expression();
            capture_ = outer;
        } else if (word == "has") {
            const bool ofSource = take("source");
            if (!ofSource && !take("target")) expected("source or target");
            expect(",");
            const bool isCaptured = ofSource && scope_ != FormulaScope::Immediate;
            compiler_.emit(ofSource ? Op::SourceHas : Op::TargetHas,
                           compiler_.tag(name(), isCaptured ? kAskedOfSource : 0));
        } else if (word == "caller") {
            compiler_.emitCaller(name(), scope_);
        } else if (word == "curve") {
            const Id curve = compiler_.find(compiler_.book.curveNames, name());
            nextArgument();
            compiler_.emit(Op::Curve, curve);
        } else {
            compiler_.refuse("there is no function ", quote(word));
        }
    }

    void nextArgument() {
        expect(",");
        expression();
    }

    Compiler& compiler_;
    std::string_view rest_;
    FormulaScope scope_;
    Capture capture_;  ///< how attributes are taken here
    int depth_ = 0;
};

}  // namespace

void compileFormula(Compiler& compiler, std::string_view formula, FormulaScope scope) {
    const Compiler::ErrorContext context(compiler, "the formula " + quote(formula));
    FormulaParser(compiler, formula, scope).parse();
}

}  // namespace throng::detail::gameplay
