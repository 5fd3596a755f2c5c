// Effects and abilities as a textbook would have them: an object for each, names for everything, whole
// milliseconds, and every value worked out afresh whenever it is wanted. It knows what randomRules() uses.
#pragma once

#include <list>
#include <map>

#include "tests/support/dice.hpp"
#include "throng/ability_system.hpp"

namespace throng::testing {

Rules randomRules(Dice& dice);

class PlainModel {
public:
    struct Active {
        const EffectDef* def;
        int source;
        float snapshot;  ///< of the source's Power
        int stacks = 1;
        bool inhibited = true;
        std::int64_t end = 0, next = 0;
        std::int64_t number = 0;
    };
    struct Casting {
        const AbilityDef* def;
        int target;
        std::int64_t due, order;
    };
    struct Actor {
        std::map<std::string, float> bases;
        std::map<std::string, int> looseTags;
        std::list<Active> effects;
        std::list<Casting> castings;
        int cues = 0;  ///< executed
    };

    PlainModel(const Rules& rules, int count);

    /// A command brings its source's Power.
    Refusal apply(const std::string& name, int target, int source, std::optional<float> power = {});
    void removeStacks(int who, std::size_t place, int stacks);
    void changeTag(int who, const std::string& tag, int by);
    void setBase(int who, const std::string& attribute, float base);
    Refusal activate(const AbilityDef& def, int who, int target);
    void step(int milliseconds);

    [[nodiscard]] double current(int who, const std::string& attribute, bool isClamped = true) const;
    [[nodiscard]] int count(int who, const std::string& tag) const;

    std::vector<Actor> actors;
    std::int64_t now = 0;

private:
    struct Command {
        std::string effect;
        int target, source;
        std::int64_t due;
        float power;
    };
    using FollowUps = std::vector<std::pair<std::string, int>>;  ///< effects and their sources
    using Place = std::list<Active>::iterator;

    [[nodiscard]] const EffectDef& effectNamed(const std::string& name) const;
    [[nodiscard]] bool passes(int who, const TagRequirement& requirement) const;
    [[nodiscard]] float magnitudeOf(const Active& active, const EffectModifier& modifier) const;
    [[nodiscard]] double clamp(int who, const std::string& attribute, double value) const;
    void execute(int who, const Active& active);
    Place remove(int who, Place place, bool hasExpired, FollowUps& followUps);
    Refusal attach(int who, const Active& fresh, FollowUps& followUps, Active*& attached);
    void settle(int who, FollowUps followUps);
    bool fireEarliest(std::int64_t until);
    /// Returns whether anything happened.
    bool runRound();

    const Rules& rules_;
    std::vector<Command> sent_;
    std::int64_t numbers_ = 0;  ///< given out so far
};

}  // namespace throng::testing
