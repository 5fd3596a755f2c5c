// What one character's ability does to another.
#include "core/abilities/operations.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr std::size_t kBytesAWord = sizeof(std::uint32_t);

void carryOut(Worker& worker, const Command& command, Spec& spec, Id recipient) {
    State& state = worker.state;
    const StepRule& step = state.book.steps[command.step];
    if (step.kind == StepKind::Apply) {
        apply(worker, recipient, spec);
    } else if (step.kind == StepKind::Remove) {
        if (!state.isReplica(recipient) && !state.isReplica(command.source.index))
            state.leaving.add(recipient);
    } else if (step.kind == StepKind::Send) {
        worker.signal({Signal::Kind::Event,
                       recipient,
                       step.object,
                       {command.source, state.live.at(recipient), command.magnitude, command.place}});
    } else {
        Change change(worker, recipient);
        removeMatching(worker, change, {.effect = step.object}, state.book.tests, 0);
        settle(worker, change);
    }
}

template <class List>
std::uint8_t pack(const List& list, Array<std::uint32_t>& words) {
    const std::size_t first = words.size();
    words.resize(first + list.all().size_bytes() / kBytesAWord);
    if (list.size() > 0) std::memcpy(&words[first], list.all().data(), list.all().size_bytes());
    return static_cast<std::uint8_t>(list.size());
}

template <class List>
void unpack(const std::uint32_t*& words, std::size_t count, List& list) {
    list.resize(count);
    if (count > 0) std::memcpy(list.all().data(), words, list.all().size_bytes());
    words += list.all().size_bytes() / kBytesAWord;
}

/// Whether its chain has room for one more. May throw std::bad_alloc.
bool countConsequence(State& state, const CommandHeader& header, const Command& command) {
    if (header.cause >= state.consequences.size()) state.consequences.resize(state.causes, 0);
    const StepRule& step = state.book.steps[command.step];
    // A removal sets off nothing.
    if (step.kind == StepKind::Remove || ++state.consequences[header.cause] <= kMaxChainLinks) return true;
    noteLoop(state, step.kind == StepKind::Send ? state.book.tags.names() : state.book.effectNames,
             step.object, "one thing set off more than 16384 others");
    return false;
}

}  // namespace

void actOn(Worker& worker, Act& act, Character recipient) {
    if (worker.outbox == nullptr || recipient == act.command.source)
        return carryOut(worker, act.command, act.spec, recipient.index);
    post(worker, act, {&recipient.index, 1}, static_cast<std::uint32_t>(worker.outbox->commands.all.size()));
}

void post(Worker& worker, const Act& act, std::span<const Id> recipients, std::uint32_t sequence) {
    Outbox& outbox = *worker.outbox;
    worker.faults.allocate([&] {
        Commands& commands = outbox.commands;
        Command command = act.command;
        command.firstWord = static_cast<std::uint32_t>(commands.words.size());
        command.callers = pack(act.spec.callers, commands.words);
        command.tags = pack(act.spec.sourceTags, commands.words);
        command.captures = pack(act.spec.captured, commands.words);
        const auto place = static_cast<std::uint32_t>(commands.all.size());
        commands.all.push_back(command);
        reserveFor(outbox.headers, outbox.headers.size() + recipients.size());
        for (const Id recipient : recipients)
            outbox.headers.push_back(
                {recipient, command.source.index, act.due, sequence, place, worker.cause});
    });
}

void routeCommands(State& state) {
    for (RangeWorker& sender : state.ranges()) {
        Outbox& outbox = sender.box;
        if (outbox.commands.all.empty()) continue;
        state.faults.allocate([&] {
            for (CommandHeader header : outbox.headers) {
                if (header.cause == kNoId) {
                    header.cause = state.causes++;
                } else if (!countConsequence(state, header, outbox.commands.all[header.command])) {
                    continue;
                }
                state.workerOf(header.target).inbox.push_back(header);
            }
        });
        std::swap(outbox.commands, sender.sent);
        outbox.commands.all.clear();
        outbox.commands.words.clear();
        outbox.headers.clear();
        state.faults.allocate([&] {
            outbox.commands.all.reserve(sender.sent.all.capacity());
            outbox.commands.words.reserve(sender.sent.words.capacity());
        });
    }
}

void receive(RangeWorker& worker, const CommandHeader& header) {
    State& state = worker.state;
    const Commands& sent = state.workerOf(header.source).sent;
    const Command& command = sent.all[header.command];
    Spec spec;
    if (const StepRule& step = state.book.steps[command.step]; step.kind == StepKind::Apply) {
        const EffectRule& rule = state.book.effects[step.object];
        spec.effect = step.object;
        spec.level = command.level;
        spec.source = command.source;
        spec.isSent = !rule.followsSource && !rule.followsTarget;
        const std::uint32_t* words = sent.words.data() + command.firstWord;
        unpack(words, command.callers, spec.callers);
        unpack(words, command.tags, spec.sourceTags);
        unpack(words, command.captures, spec.captured);
    }
    worker.chainDepth = worker.signalDepth = command.depth;
    worker.chainLinks = 0;
    worker.cause = header.cause;
    carryOut(worker, command, spec, header.target);
    deliverSignals(worker);
    worker.chainDepth = worker.signalDepth = 0;
    worker.chainIsBroken = false;
    worker.cause = kNoId;
}

}  // namespace throng::detail::gameplay
