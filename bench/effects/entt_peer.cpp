#include "bench/effects/entt_peer.hpp"

#include <entt/entity/registry.hpp>
#include <memory>
#include <vector>

namespace throng::bench {
namespace {

struct Health {
    float value;
};

struct Periodic {
    entt::entity target;
    float untilNext, period, amount;
};

}  // namespace

std::function<std::size_t()> makeEnttTicker(std::size_t characters, std::span<const PeerEffect> effects,
                                            float seconds) {
    const auto registry = std::make_shared<entt::registry>();
    std::vector<entt::entity> targets(characters);
    for (entt::entity& target : targets) registry->emplace<Health>(target = registry->create(), 1e6F);
    for (const PeerEffect& effect : effects)
        registry->emplace<Periodic>(registry->create(), targets[effect.target], effect.untilNext,
                                    effect.period, effect.amount);
    return [registry, seconds] {
        std::size_t executions = 0;
        auto& healths = registry->storage<Health>();
        registry->view<Periodic>().each([&](Periodic& effect) {
            effect.untilNext -= seconds;
            if (effect.untilNext > 0) return;
            effect.untilNext += effect.period;
            healths.get(effect.target).value += effect.amount;
            ++executions;
        });
        return executions;
    };
}

}  // namespace throng::bench
