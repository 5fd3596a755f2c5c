// An AbilitySystem and its characters, by name and number, for tests and benchmarks.
#pragma once

#include <limits>
#include <vector>

#include "tests/support/must.hpp"
#include "throng/ability_system.hpp"

namespace throng::testing {

inline constexpr float kForever = std::numeric_limits<float>::infinity();

/// A view of one that lives elsewhere, such as a world's. Steps are its owner's business.
class Roster {
public:
    Roster(AbilitySystem& abilities, std::vector<Character> members)
        : system(abilities), characters(std::move(members)) {}

    [[nodiscard]] std::span<const Character> only(std::size_t who) const { return {&characters.at(who), 1}; }

    Application apply(std::string_view effect, std::size_t target = 0, std::optional<std::size_t> source = {},
                      float level = 1);
    /// As apply(), but it returns the call's failure.
    Status tryApply(std::string_view effect, std::size_t target = 0, float level = 1);
    void remove(ActiveEffect effect, int stacks = 0);
    void addTag(std::string_view tag, std::size_t who = 0);
    void removeTag(std::string_view tag, std::size_t who = 0);
    void setBase(std::string_view attribute, float base, std::size_t who = 0);
    void grant(std::string_view ability, std::size_t who = 0);
    Attempt activate(std::string_view ability, std::size_t who = 0, std::optional<std::size_t> target = {});
    void send(std::string_view tag, std::size_t who = 0, std::optional<std::size_t> instigator = {},
              float magnitude = 0);

    [[nodiscard]] float current(std::string_view attribute = "Health", std::size_t who = 0) const;
    [[nodiscard]] float base(std::string_view attribute = "Health", std::size_t who = 0) const;
    [[nodiscard]] std::uint32_t count(std::string_view tag, std::size_t who = 0, bool exact = false) const;
    [[nodiscard]] std::vector<EffectStatus> effects(std::size_t who = 0) const;
    [[nodiscard]] std::vector<ActivationStatus> activations(std::size_t who = 0) const;
    /// The last step's, each as its kind and the name of its tag, effect or ability.
    [[nodiscard]] std::vector<std::string> news() const;

    AbilitySystem& system;
    std::vector<Character> characters;
};

struct OwnSystem {
    AbilitySystem own;
};

/// One that is used alone.
class Party : OwnSystem, public Roster {
public:
    explicit Party(const Rules& rules, std::size_t count = 3, const Runtime& runtime = {});
    Party(const Party&) = delete;
    Party& operator=(const Party&) = delete;
    ~Party() = default;

    void step(float seconds, int ticks = 1);
};

/// With Health and Power at 100.
Rules rulesWith(std::vector<EffectDef> effects, std::vector<AbilityDef> abilities = {});
EffectDef instant(std::string name, ModifierOp op, Magnitude magnitude, std::string attribute = "Health");
EffectDef lasting(std::string name, ModifierOp op, Magnitude magnitude, float duration = kForever,
                  std::string attribute = "Health");
/// It adds to Health, and not on application.
EffectDef periodic(std::string name, Magnitude magnitude, float duration, float period);
EffectDef granting(std::string name, std::string tag, float duration = kForever);
Magnitude formula(std::string text);

}  // namespace throng::testing
