#include "core/abilities/calculator.hpp"

#include <cmath>
#include <cstring>

#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

double combined(Op op, double a, double b) {
    const auto truth = [](bool isTrue) { return isTrue ? 1.0 : 0.0; };
    if (std::isnan(a) || std::isnan(b)) return a + b;
    switch (op) {
        case Op::Add:
            return a + b;
        case Op::Subtract:
            return a - b;
        case Op::Multiply:
            return a * b;
        case Op::Divide:
            return a / b;
        case Op::Min:
            return std::min(a, b);
        case Op::Max:
            return std::max(a, b);
        case Op::Less:
            return truth(a < b);
        case Op::LessOrEqual:
            return truth(a <= b);
        case Op::Greater:
            return truth(a > b);
        case Op::GreaterOrEqual:
            return truth(a >= b);
        case Op::Equal:
            return truth(a == b);
        case Op::NotEqual:
            return truth(a != b);
        case Op::And:
            return truth(a != 0 && b != 0);
        default:
            return truth(a != 0 || b != 0);
    }
}

class Machine {
public:
    Machine(const Rulebook& book, const Operands& operands, Faults& faults)
        : book_(book), operands_(operands), faults_(faults) {}

    /// Any instruction but a call.
    void perform(const Instruction& instruction) {
        if (instruction.op < Op::Curve) return push(valueOf(instruction));
        const double last = stack_[--depth_];
        if (instruction.op < Op::Add) return push(mapped(instruction, last));
        const double before = stack_[--depth_];
        if (instruction.op != Op::Select) return push(combined(instruction.op, before, last));
        const double condition = stack_[--depth_];
        push(std::isnan(condition) ? condition : condition != 0 ? before : last);
    }
    void push(double value) { stack_[depth_++] = value; }
    /// The top values, in the order of their pushing.
    Results pop(std::size_t count) {
        Results values;
        depth_ -= count;
        for (const double value : std::span(stack_.data() + depth_, count)) {
            if (std::isnan(value)) faults_.noteWith([&] { return fault("a calculation gave NaN"); });
            values.add(saturated(value));
        }
        return values;
    }
    [[nodiscard]] std::size_t depth() const { return depth_; }

private:
    [[nodiscard]] Status fault(const std::string& cause) const {
        return invalid(operands_.names.kind(), " ", quote(operands_.names[operands_.owner]), ": ", cause,
                       ", so 0 was used");
    }

    double valueOf(const Instruction& instruction) {
        const Id operand = instruction.operand;
        switch (instruction.op) {
            case Op::Level:
                return operands_.level;
            case Op::Stacks:
                return operands_.stacks;
            case Op::Magnitude:
                return operands_.magnitude;
            case Op::Captured:
                return operands_.captured[operand];
            case Op::SourceHas:
                return operands_.sourceTags.count(book_.tags, operand) != 0 ? 1 : 0;
            case Op::TargetHas:
                return operands_.targetTags.count(book_.tags, operand) != 0 ? 1 : 0;
            case Op::Caller: {
                const auto found = std::ranges::find(operands_.callers, operand, &CallerValue::tag);
                if (found != operands_.callers.end()) return found->value;
                faults_.noteWith([&] {
                    return fault("the caller gave no value for " + quote(book_.tags.names()[operand]));
                });
                return 0;
            }
            default:
                return instruction.constant;
        }
    }

    [[nodiscard]] double mapped(const Instruction& instruction, double value) const {
        switch (instruction.op) {
            case Op::Curve:
                return book_.curveAt(instruction.operand, value);
            case Op::Negate:
                return -value;
            case Op::Not:
                return combined(Op::Equal, value, 0);
            case Op::Abs:
                return std::abs(value);
            case Op::Floor:
                return std::floor(value);
            default:
                return std::sqrt(value);
        }
    }

    const Rulebook& book_;
    const Operands& operands_;
    Faults& faults_;
    std::array<double, kProgramStack> stack_;
    std::size_t depth_ = 0;
};

}  // namespace

// NOLINTBEGIN(clang-analyzer-core.*): the compiler has checked that no code reads below what it has pushed
Results Calculator::run(const Rulebook& book, Range code, const Operands& operands, Faults& faults) const {
    Machine machine(book, operands, faults);
    for (const Instruction& instruction : book.code[code]) {
        if (instruction.op != Op::Call) {
            machine.perform(instruction);
            continue;
        }
        const Function& function = book.functions[instruction.operand];
        const Results inputs = machine.pop(function.inputCount);
        std::array<float, kMaxFormulas> room = {};
        const std::span results = std::span(room).first(function.resultCount);
        call(function, instruction.operand, operands, inputs.all(), results);
        for (const float result : results) machine.push(result);
    }
    return machine.pop(machine.depth());
}

void Calculator::queueCalls(const Rulebook& book, const Quantity& quantity, const Operands& operands) {
    if (!quantity.calls) return;
    Faults ignored;
    Machine machine(book, operands, ignored);
    const Instruction* instruction = book.code[quantity.code].data();
    for (; instruction->op != Op::Call; ++instruction) machine.perform(*instruction);
    rows_.push_back({instruction->operand, operands.target, operands.source, numbers_.size()});
    const Results inputs = machine.pop(machine.depth());
    numbers_.insert(numbers_.end(), inputs.all().begin(), inputs.all().end());
}
// NOLINTEND(clang-analyzer-core.*)

void Calculator::runQueued(const Rulebook& book) {
    std::ranges::sort(rows_, {}, [](const Row& row) {
        return std::tuple(row.function, row.target.index, row.source.index, row.inputs);
    });
    for (auto row = rows_.begin(); row != rows_.end();) {
        const Id id = row->function;
        const Function& function = book.functions[id];
        const std::size_t firstResult = numbers_.size();
        inputs_.clear();
        sources_.clear();
        targets_.clear();
        for (; row != rows_.end() && row->function == id; ++row) {
            row->results = firstResult + targets_.size() * function.resultCount;
            const float* const inputs = numbers_.data() + row->inputs;
            inputs_.insert(inputs_.end(), inputs, inputs + function.inputCount);
            sources_.push_back(row->source);
            targets_.push_back(row->target);
        }
        numbers_.resize(firstResult + targets_.size() * function.resultCount, 0);
        function.function(function.context, {sources_, targets_, function.inputCount, function.resultCount,
                                             inputs_, std::span(numbers_).subspan(firstResult)});
    }
}

void Calculator::call(const Function& function, Id id, const Operands& operands,
                      std::span<const float> inputs, std::span<float> results) const {
    const auto keyOf = [](const Row& row) {
        return std::tuple(row.function, row.target.index, row.source.index);
    };
    const auto bitsOf = [](float number) { return std::bit_cast<std::uint32_t>(number); };
    const auto row =
        std::ranges::lower_bound(rows_, keyOf({id, operands.target, operands.source}), {}, keyOf);
    if (row != rows_.end() && row->function == id && row->target == operands.target &&
        row->source == operands.source &&
        std::ranges::equal(inputs, std::span(numbers_).subspan(row->inputs, inputs.size()), {}, bitsOf,
                           bitsOf)) {
        std::ranges::copy(std::span(numbers_).subspan(row->results, results.size()), results.begin());
        return;
    }
    function.function(
        function.context,
        {{&operands.source, 1}, {&operands.target, 1}, inputs.size(), results.size(), inputs, results});
}

}  // namespace throng::detail::gameplay
