// Custom movement modes, warp modifiers and calculations that are Python functions.
#include "bindings/python/records.hpp"

namespace throng::python {

namespace {

/// Runs body(function) with the GIL, on the stepping thread. The step must complete, so an exception waits
/// in the home, and the step's later callbacks are skipped.
template <class Body>
void guardCallback(void* context, const Body& body) noexcept {
    const auto& [home, function] = *static_cast<const Callback*>(context);
    if (home->raised) return;
    const nb::gil_scoped_acquire acquired;
    home->isInCallback = true;
    try {
        body(function);
    } catch (...) {
        home->raised = std::current_exception();
    }
    home->isInCallback = false;
}

template <class T>
void copyBack(const Records& batch, const char* name, std::span<T> to) {
    const Input<T> column(batch[name], name, to.size());
    std::ranges::copy(column.all(), to.begin());
}

void expectNone(const nb::object& returned) {
    if (!returned.is_none()) refuse("a callback changes its batch in place, and must return None");
}

/// The rows of a table whose columns are spans.
std::vector<std::size_t> indicesBelow(std::size_t count) {
    std::vector<std::size_t> indices(count);
    for (std::size_t i = 0; i < count; ++i) indices[i] = i;
    return indices;
}
template <class T>
auto elementOf(std::span<T> column) {
    return [column](std::size_t i) { return column[i]; };
}

void updateMode(void* context, const CustomBatch& batch) {
    guardCallback(context, [&](nb::handle update) {
        const std::vector<std::size_t> rows = indicesBelow(batch.characters.size());
        const Records records = Table(rows)
                                    .field("character", elementOf(batch.characters))
                                    .field("user_bits", elementOf(batch.userBits))
                                    .field("feet", elementOf(batch.feet))
                                    .field("input", elementOf(batch.inputs))
                                    .field("max_speed", elementOf(batch.maxSpeeds))
                                    .field("blocked_by", elementOf(batch.blockedBy))
                                    .field("velocity", elementOf(batch.velocities))
                                    .records();
        expectNone(update(records, batch.seconds));
        copyBack(records, "velocity", batch.velocities);
    });
}

void modifyMotion(void* context, const ModifierBatch& batch) {
    guardCallback(context, [&](nb::handle modify) {
        struct Motion : ModifierBatch::Subject {
            Vec3 translation;
            float turn;
        };
        std::vector<Motion> rows(batch.subjects.size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows[i] = {batch.subjects[i], batch.translations[i], batch.turns[i]};
        const Records records = Table(rows)
                                    .field("character", &Motion::character)
                                    .field("clip", &Motion::clip)
                                    .field("window", &Motion::window)
                                    .field("from_time", &Motion::from)
                                    .field("to_time", &Motion::to)
                                    .field("window_end", &Motion::windowEnd)
                                    .field("remaining_translation", &Motion::remainingTranslation)
                                    .field("remaining_turn", &Motion::remainingTurn)
                                    .field("to_target", &Motion::toTarget)
                                    .field("translation", &Motion::translation)
                                    .field("turn", &Motion::turn)
                                    .records();
        expectNone(modify(records));
        copyBack(records, "translation", batch.translations);
        copyBack(records, "turn", batch.turns);
    });
}

void calculate(void* context, const CalculationBatch& batch) {
    std::ranges::fill(batch.results, 0.0F);
    Home& home = *static_cast<const Callback*>(context)->home;
    home.isInCalculation = true;
    guardCallback(context, [&](nb::handle function) {
        const std::vector<std::size_t> rows = indicesBelow(batch.targets.size());
        const Records records = Table(rows)
                                    .field("source", elementOf(batch.sources))
                                    .field("target", elementOf(batch.targets))
                                    .addMatrix("inputs", batch.inputs, batch.inputCount)
                                    .addMatrix("results", batch.results, batch.resultCount)
                                    .records();
        expectNone(function(records));
        const auto results = packedAs<float>(records["results"], "results");
        std::copy_n(results.data(), std::min(results.size(), batch.results.size()), batch.results.begin());
    });
    home.isInCalculation = false;
}

/// add(context) registers a function that is given that context.
template <class Add>
auto addCallback(Resident& owner, const nb::object& function, const Add& add) {
    const auto handle = owner.run(
        [&] { return add(&owner.home->callbacks.emplace_back(Callback{owner.home.get(), function})); });
    owner.kept.push_back(function);
    return handle;
}

}  // namespace

void bindCallbacks(Classes& classes) {
    classes.world.def(
        "add_mode",
        [](PyWorld& self, const nb::typed<nb::callable, void(Records, float)>& update, bool collides) {
            return addCallback(self, update, [&](void* context) {
                return self.home->world().addMode({updateMode, context, collides});
            });
        },
        "update"_a, "collides"_a = true,
        "Each step calls update(batch, seconds) with everyone in the mode. It sets batch.velocity.");
    classes.abilities.def(
        "add_calculation",
        [](const PyAbilitySystem& self, const std::string& name,
           const nb::typed<nb::callable, void(Records)>& function) {
            addCallback(*self.owner, function, [&](void* context) {
                std::vector<io::NamedFunction>& known = self.owner->home->calculations;
                if (std::ranges::count(known, name, &io::NamedFunction::name) > 0)
                    refuse("there is already a calculation named '" + name + "'");
                return known.emplace_back(io::NamedFunction{name, calculate, context}).context;
            });
        },
        "name"_a, "calculate"_a,
        "Names a function for the rules that are defined from now on. calculate(batch) sets "
        "batch.results.");
    classes.animator.def(
        "add_modifier",
        [](const PyAnimator& self, const nb::typed<nb::callable, void(Records)>& modify) {
            return addCallback(*self.owner, modify, [&](void* context) {
                return self.owner->home->system<Animator>().addModifier({modifyMotion, context});
            });
        },
        "modify"_a,
        "A step calls modify(batch) with those in its custom windows. It sets batch.translation and "
        "batch.turn.");
}

}  // namespace throng::python
