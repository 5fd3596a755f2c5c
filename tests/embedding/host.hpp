// A host of the C API, with a world on a floor.
#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <vector>

#include "throng/throng.h"

namespace throng::testing {

struct CallFailed : std::runtime_error {
    explicit CallFailed(throng_status code) : std::runtime_error(throng_last_error()), status(code) {}

    throng_status status;
};

inline void ok(throng_status status) {
    if (status != THRONG_OK) throw CallFailed(status);
}

inline ::testing::AssertionResult fails(throng_status status, std::string_view words,
                                        throng_status expected = THRONG_ERROR_INVALID_ARGUMENT) {
    if (status == expected && std::string_view(throng_last_error()).find(words) != std::string_view::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "it gave " << status << " and \"" << throng_last_error() << '"';
}

template <class T>
throng_input one(const T& value) {
    return {static_cast<const void*>(&value), 1, 0, std::is_same_v<T, throng_dvec3>};
}
template <class T>
throng_input all(const std::vector<T>& values) {
    return {static_cast<const void*>(values.data()), values.size(), 0, std::is_same_v<T, throng_dvec3>};
}
template <class T>
throng_output into(T& value) {
    return {&value, 1, 0, std::is_same_v<T, throng_dvec3>};
}
template <class T>
throng_output into(std::vector<T>& values) {
    return {values.data(), values.size(), 0, std::is_same_v<T, throng_dvec3>};
}

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

/// create(arguments..., &object)
template <class T, class Create, class... Arguments>
Owner<T> make(void (*destroy)(T*), Create create, Arguments... arguments) {
    T* object = nullptr;
    ok(create(arguments..., &object));
    return {object, destroy};
}

class Host {
public:
    explicit Host(const throng_space& space = throng_space_unreal())
        : Host(throng_context_def{.size = sizeof(throng_context_def), .space = space, .threads = 1}) {}
    explicit Host(const throng_context_def& def)
        : space_(def.space),
          context_(make(throng_context_destroy, throng_context_create, &def)),
          world_(make(throng_world_destroy, throng_world_create, context(), nullptr)) {
        addBox(at(-5000, -5000, -100), at(5000, 5000, 0));
    }

    [[nodiscard]] throng_context* context() const { return context_.get(); }
    [[nodiscard]] throng_world* world() const { return world_.get(); }

    /// From centimetres, worked out here from the space's own words.
    [[nodiscard]] float length(double centimetres) const {
        return static_cast<float>(centimetres / space_.centimetres);
    }
    [[nodiscard]] throng_vec3 toward(float forward, float right, float up) const {
        float xyz[3] = {};
        for (const auto& [axis, value] :
             {std::pair(space_.forward, forward), {space_.right, right}, {space_.up, up}})
            xyz[std::abs(axis) - 1] = axis < 0 ? -value : value;
        return {xyz[0], xyz[1], xyz[2]};
    }
    [[nodiscard]] throng_vec3 by(double forward, double right, double up) const {
        return toward(length(forward), length(right), length(up));
    }
    [[nodiscard]] throng_dvec3 at(double forward, double right, double up) const {
        const throng_vec3 v = by(forward, right, up);
        return {v.x, v.y, v.z};
    }

    template <class A, class B>
    static ::testing::AssertionResult near(const A& a, const B& b, double tolerance) {
        if (std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z) <= tolerance)
            return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure()
               << a.x << ", " << a.y << ", " << a.z << " is not " << b.x << ", " << b.y << ", " << b.z;
    }
    template <class Vector>
    [[nodiscard]] ::testing::AssertionResult isAt(const Vector& v, double forward, double right,
                                                  double up) const {
        return near(v, at(forward, right, up), length(0.3));
    }

    throng_placement addBox(throng_dvec3 a, throng_dvec3 b) const {
        const throng_box box = {a, b};
        throng_placement placement = {};
        ok(throng_world_add_piece(world(),
                                  make(throng_piece_destroy, throng_piece_bake_box, context(), &box).get(),
                                  nullptr, &placement));
        return placement;
    }

    [[nodiscard]] std::vector<throng_character> spawn(const std::vector<throng_dvec3>& feet,
                                                      const throng_character_def* def = nullptr) const {
        throng_spawn_def batch = {.size = sizeof batch, .feet = all(feet)};
        std::vector<throng_character> characters(feet.size());
        ok(throng_world_add_type(world(), def, &batch.type));
        ok(throng_world_spawn(world(), &batch, characters.data(), characters.size()));
        return characters;
    }
    [[nodiscard]] throng_character spawnAt(double forward, double right) const {
        return spawn({at(forward, right, 2.15)})[0];
    }
    [[nodiscard]] std::vector<throng_character> scatter(std::size_t count) const {
        std::vector<throng_dvec3> feet(count);
        ok(throng_world_scatter(world(), nullptr, 1, into(feet)));
        return spawn(feet);
    }

    void step(int ticks = 1) const {
        for (int tick = 0; tick < ticks; ++tick) ok(throng_world_step(world(), 1.0F / 60));
    }
    template <class T>
    [[nodiscard]] T read(throng_character who, throng_output throng_read_def::* field) const {
        T value = {};
        throng_read_def def = {.size = sizeof def};
        def.*field = into(value);
        ok(throng_world_read(world(), &who, 1, &def));
        return value;
    }
    [[nodiscard]] throng_dvec3 feetOf(throng_character who) const {
        return read<throng_dvec3>(who, &throng_read_def::feet);
    }
    [[nodiscard]] std::uint64_t hash() const {
        std::uint64_t value = 0;
        ok(throng_world_state_hash(world(), &value));
        return value;
    }

private:
    throng_space space_;
    Owner<throng_context> context_;
    Owner<throng_world> world_;
};

inline constexpr const char* kRules = R"(
[tags]
listen = ["State.Sick", "Event.Shout"]
[attributes]
Health = 100
Mana = 15
[[effect]]
name = "poison"
duration = 5
period = 1
execute_on_application = false
granted_tags = ["State.Sick"]
modifiers = [{ attribute = "Health", op = "add", value = { caller = "Data.Damage" } }]
[[effect]]
name = "cost"
modifiers = [{ attribute = "Mana", op = "add", value = -10 }]
[[ability]]
name = "spell"
cost = "cost"
)";

}  // namespace throng::testing
