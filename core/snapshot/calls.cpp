#include "core/snapshot/calls.hpp"

#include <tuple>

#include "core/schema/calls.hpp"

namespace throng::detail {
namespace {

using detail::partOf;
World& partOf(World& world, std::type_identity<World> /*part*/) { return world; }
Mask& partOf(World& world, std::type_identity<Mask> /*part*/) { return *world.mask(); }

template <class Part, class Outcome, class... Parameters>
Status callWithDecoded(Outcome (Part::*method)(Parameters...), World& world, Decoder& decoder, Arena& arena) {
    if (std::is_same_v<Part, Mask> && world.mask() == nullptr) return invalid("the world has no mask");
    std::tuple<std::remove_cvref_t<Parameters>...> arguments;
    const auto call = [&](auto&... each) {
        (decoder.value(each, arena), ...);
        return (partOf(world, std::type_identity<Part>()).*method)(each...);
    };
    if constexpr (std::is_same_v<Outcome, Status>) {
        return std::apply(call, arguments);
    } else if constexpr (requires(Outcome outcome) { outcome.status(); }) {
        return std::apply(call, arguments).status();
    } else {
        std::apply(call, arguments);
        return {};
    }
}

}  // namespace

RecordedCall findCall(std::string_view name) {
    RecordedCall found = nullptr;
    forEachChangingCall([&]<auto kMethod, Replay kReplay>(ChangingCall<kMethod, kReplay> call) {
        if constexpr (kReplay == Replay::FromArguments) {
            if (call.name != name) return;
            found = [](World& world, Decoder& decoder, Arena& arena) {
                return callWithDecoded(kMethod, world, decoder, arena);
            };
        }
    });
    return found;
}

}  // namespace throng::detail
