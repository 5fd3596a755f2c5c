// What the AbilitySystem's calls share.
#pragma once

#include "core/abilities/operations.hpp"
#include "core/level/batch_checks.hpp"

namespace throng::detail::gameplay {

inline Status checkLive(const State& state, std::span<const Character> characters) {
    return checkAllLive(state.live, characters, "character ");
}

/// An optional buffer of characters that are live or null. `what` is its plural name.
inline Status checkOthers(const State& state, std::string_view what, Strided<const Character> others,
                          std::size_t count) {
    THRONG_TRY(checkOneEach(what, others.size(), count, true));
    for (std::size_t i = 0; i < others.size(); ++i) {
        if (others[i] && !state.live.isLive(others[i]))
            return staleHandle(others[i], "element ", i, " of the ", what);
    }
    return {};
}

inline Status checkNumbers(std::string_view what, Strided<const float> numbers, std::size_t count,
                           bool optional, float limit = kMaxMagnitude) {
    THRONG_TRY(checkOneEach(what, numbers.size(), count, optional));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (std::abs(numbers[i]) <= limit) continue;
        return invalid("element ", i, " of the ", what, " is ", numbers[i], "; it must be finite and within ",
                       limit);
    }
    return {};
}

template <class Kind>
bool isKnown(const NameTable& names, Handle<Kind> handle) {
    return handle.generation == 1 && handle.index < names.size() && !names[handle.index].empty();
}

template <class Kind>
Status checkKnown(const NameTable& names, Handle<Kind> handle) {
    return isKnown(names, handle) ? Status() : staleHandle(handle, "the ", names.kind());
}

template <class T>
T elementOr(Strided<const T> buffer, std::size_t i, T otherwise) {
    return buffer.empty() ? otherwise : buffer[i];
}

/// Calls act(i) for each index below `count`, each time with all that follows, and returns the first fault.
template <class Act>
Status actOnEach(State& state, std::size_t count, const Act& act) {
    for (std::size_t i = 0; i < count; ++i) {
        act(i);
        if (!state.signals.empty()) deliverSignals(state);
    }
    return state.faults.take();
}

/// Likewise with change(change, i), which is then settled.
template <class Make>
Status changeEach(State& state, std::span<const Character> characters, const Make& make) {
    return actOnEach(state, characters.size(), [&](std::size_t i) {
        Change change(state, characters[i].index);
        make(change, i);
        settle(state, change);
    });
}

/// Compiles a caller's query against the rules as they are.
class LocalTests {
public:
    explicit LocalTests(const State& state) : tests(state.allocator), book_(state.book) {}

    Id find(const NameTable& names, std::string_view name) { return known(names, name, names.find(name)); }
    /// A source's tags are captured only if some rule asks for them, so `uses` must be among each tag's.
    template <class Test>
    Id add(const Test& test, const TagQuery& query, std::uint8_t uses = 0) {
        if (fault) fault = TagTests::checkDepth(query);
        if (!fault) return 0;
        return tests.add(test, [&](const std::string& name) {
            const Id tag = known(book_.tags.names(), name, book_.tags.find(name));
            if (fault && uses != 0 && book_.tags.nearestWith(tag, uses) == kNoTag)
                fault =
                    invalid("no rule asks a source for the tag '", name, "', so effects do not record it");
            return tag;
        });
    }

    TagTests tests;
    Status fault;

private:
    Id known(const NameTable& names, std::string_view name, Id id) {
        if (id == kNoId && fault) fault = invalid(names.unknown(name));
        return id == kNoId ? 0 : id;
    }

    const Rulebook& book_;
};

}  // namespace throng::detail::gameplay
