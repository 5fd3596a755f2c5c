// One character's state, for people to read.
#include "core/abilities/calls/checks.hpp"

namespace throng {

using namespace detail;
using namespace detail::gameplay;

namespace {

class Description {
public:
    Description(const State& state, Id id) : state_(state), book_(state.book), id_(id) {}

    std::string write() {
        add("character ", id_, " at ", secondsOf(state_.now), " s\n");
        section("tags", &Description::tags);
        section("attributes", &Description::attributes);
        section("effects", &Description::effects);
        section("abilities", &Description::abilities);
        return text_;
    }

private:
    template <class... Parts>
    void add(const Parts&... parts) {
        (appendText(text_, parts), ...);
    }
    static double secondsOf(Time time) { return std::round(toSeconds(time) * 1000) / 1000; }

    void section(std::string_view title, void (Description::*lines)()) {
        add(title, "\n");
        const std::size_t before = text_.size();
        (this->*lines)();
        if (text_.size() == before) add("  none\n");
    }

    void tags() {
        for (const HeldTag& held : state_.heldTags.of(id_)) {
            if (held.count() == 0) continue;
            add("  ", book_.tags.names()[held.tag]);
            if (held.count() > 1) add(" x", held.count());
            if (held.loose > 0) add(" (", held.loose, " loose)");
            add("\n");
        }
    }

    void attributes() {
        for (Id attribute = 0; attribute < book_.attributes.size(); ++attribute) {
            const Cell& cell = state_.cell(id_, attribute);
            if (!isPresent(cell)) continue;
            add("  ", book_.attributeNames[attribute], " ", cell.current + 0.0F);
            if (cell.current != cell.base) add(" (base ", cell.base + 0.0F, ")");
            add("\n");
        }
    }

    void effects() {
        constexpr std::string_view kOperations[] = {"add",      "multiply", "divide",
                                                    "override", "compound", "add_final"};
        for (Id slot = 0; slot < state_.effects.of(id_).size(); ++slot) {
            const ActiveRecord& record = state_.effects.of(id_)[slot];
            const EffectRule& rule = book_.effects[record.effect];
            add("  ", book_.effectNames[record.effect], ": level ", record.level);
            if (record.stacks > 1) add(", ", record.stacks, " stacks");
            if (record.source && record.source != state_.live.at(id_))
                add(", from character ", record.source.index);
            if (record.expiry != kForever) add(", ", secondsOf(record.expiry - state_.now), " s left");
            if (rule.isPeriodic)
                add(", next in ", secondsOf(state_.effects.nextExecution(id_, slot) - state_.now), " s");
            add(record.inhibited != 0 ? ", inhibited\n" : "\n");
            for (Id i = 0; i < rule.modifiers.count; ++i) {
                const ModifierRule& modifier = book_.modifiers[rule.modifiers.first + i];
                add("    ", book_.attributeNames[modifier.attribute], " ",
                    kOperations[static_cast<int>(modifier.op)], " ", state_.effects.magnitude(id_, record, i),
                    "\n");
            }
        }
    }

    void abilities() {
        constexpr std::string_view kWaits[] = {"",       "",         "the host",
                                               "",       "an event", "a search",
                                               "a warp", "its clip", "the step's end"};  // by Phase
        for (Id ability = 0; ability < book_.abilities.size(); ++ability) {
            const auto isOwn = [&](const AbilityRecord& active) {
                return active.ability == ability && active.isActive();
            };
            const std::optional<float> level = grantOf(state_, id_, ability);
            if (!level && std::ranges::none_of(state_.activations.of(id_), isOwn)) continue;
            add("  ", book_.abilityNames[ability]);
            level ? add(": level ", *level, "\n") : add(": no longer granted\n");
            for (const AbilityRecord& active : state_.activations.of(id_)) {
                if (!isOwn(active)) continue;
                add("    active");
                if (state_.live.isLive(active.target)) add(" on character ", active.target.index);
                if (active.phase != AbilityRecord::Phase::Hosted) add(" at step ", active.step + 1);
                add(", waiting for ", kWaits[static_cast<int>(active.phase)]);
                if (active.phase == AbilityRecord::Phase::Timer)
                    add(secondsOf(active.clock - state_.now), " s");
                add("\n");
            }
        }
    }

    const State& state_;
    const Rulebook& book_;
    Id id_;
    std::string text_;
};

}  // namespace

Result<std::string> AbilitySystem::describe(Character character) const {
    return guarded([&]() -> Result<std::string> {
        THRONG_TRY(checkLive(*state_, {&character, 1}));
        return Description(*state_, character.index).write();
    });
}

}  // namespace throng
