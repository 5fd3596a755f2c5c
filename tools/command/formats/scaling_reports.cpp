#include <fmt/core.h>

#include "tools/command/formats/json.hpp"

namespace throng::command {
namespace {

Json costsJson(const TaskCosts& costs) {
    return {
        {"work_ms", costs.workMs()},  {"serial_ms", costs.serialMs}, {"serial_share", costs.serialShare()},
        {"barriers", costs.barriers}, {"tasks", costs.tasks},        {"modelled_ms", costs.modelledMs},
        {"speed_up", costs.speedUp()}};
}

std::string speedUpText(double speedUp) { return fmt::format("{:.2f}", speedUp); }

std::string kernelsText(const ScalingModel& model) {
    TextTable table({"<kernel", "<phase", "ms of work", "serial ms", "serial share", "barriers", "tasks",
                     fmt::format("modelled ms on {}", model.cores())});
    const auto add = [&](const char* label, const char* phase, const TaskCosts& costs) {
        table.add({label, phase, millisecondsText(costs.workMs()), millisecondsText(costs.serialMs),
                   fmt::format("{:.1f}%", 100 * costs.serialShare()), fmt::format("{:.1f}", costs.barriers),
                   fmt::format("{:.0f}", costs.tasks), millisecondsText(costs.modelledMs)});
    };
    for (const TaskCosts& kernel : model.kernels()) {
        const ZoneSite* const site = kernel.site;
        add(site != nullptr ? site->name : "(between)", site != nullptr ? site->phase : "", kernel);
    }
    add("tick", "", model.tick());
    return table.text();
}

std::string coresText(const Scaling& scaling) {
    TextTable table({"cores", "ms of work", "modelled ms", "modelled speed-up", "real ms", "real speed-up"});
    if (scaling.oneThreadMs) table.add({"1", "", "", "", millisecondsText(*scaling.oneThreadMs)});
    const std::optional<double> real = scaling.twoThreadSpeedUp();
    for (const ScalingModel& model : scaling.models) {
        const TaskCosts tick = model.tick();
        std::vector<std::string> cells = {std::to_string(model.cores()), millisecondsText(tick.workMs()),
                                          millisecondsText(tick.modelledMs), speedUpText(tick.speedUp())};
        if (model.cores() == 2 && real)
            cells.insert(cells.end(),
                         {millisecondsText(scaling.twoThreadsMs.value_or(0)), speedUpText(*real)});
        table.add(std::move(cells));
    }
    return table.text();
}

}  // namespace

Json toJson(const Scaling& scaling) {
    Json models = Json::array(), kernels = Json::array();
    for (const ScalingModel& model : scaling.models) {
        Json& entry = models.emplace_back(Json{{"cores", model.cores()}, {"ticks", model.ticks()}});
        entry.update(costsJson(model.tick()));
    }
    const ScalingModel* const shown = scaling.model(Scaling::kShownCores);
    for (const TaskCosts& kernel : shown != nullptr ? shown->kernels() : std::vector<TaskCosts>()) {
        const ZoneSite* const site = kernel.site;
        Json& entry = kernels.emplace_back(Json{{"name", site != nullptr ? Json(site->name) : Json()},
                                                {"phase", site != nullptr ? Json(site->phase) : Json()}});
        entry.update(costsJson(kernel));
    }
    return {{"ticks", scaling.ticks},
            {"serial_share", shown != nullptr ? Json(shown->tick().serialShare()) : Json()},
            {"barriers", shown != nullptr ? Json(shown->tick().barriers) : Json()},
            {"kernels", kernels},
            {"models", models},
            {"real",
             {{"one_thread_ms", orNull(scaling.oneThreadMs)},
              {"two_threads_ms", orNull(scaling.twoThreadsMs)},
              {"speed_up", orNull(scaling.twoThreadSpeedUp())},
              {"barrier_ms", orNull(scaling.barrierMs)}}}};
}

std::string scalingText(const Scaling& scaling) {
    const ScalingModel* const shown = scaling.model(Scaling::kShownCores);
    if (shown == nullptr) return {};
    return fmt::format(
               "\nTimed task by task on one thread, {:.1f}% of the tick is serial: outside any task.\n\n",
               100 * shown->tick().serialShare()) +
           kernelsText(*shown) + '\n' + coresText(scaling) +
           "\nThe model gives each task to the first free core, and assumes that memory keeps up.\n" +
           (scaling.barrierMs
                ? fmt::format(
                      "A barrier took {:.4f} ms on two threads; each doubling of the cores adds as much.\n",
                      *scaling.barrierMs)
                : "Two threads cannot run at once here, so the model is unchecked and its barriers are "
                  "free.\n");
}

std::string jsonReport(const ScalingResults& results) {
    const Scaling& scaling = results.scaling;
    return printed({{"scene", results.title},
                    {"characters", scaling.characters},
                    {"isa", name(scaling.isa)},
                    {"warmup", results.warmup},
                    {"scaling", toJson(scaling)},
                    {"interrupted", scaling.interrupted}});
}

std::string textReport(const ScalingResults& results) {
    const Scaling& scaling = results.scaling;
    return fmt::format("{}: {}, {}{}\n{} after {} to warm up\n", results.title,
                       counted(scaling.characters, "character"), name(scaling.isa),
                       scaling.interrupted ? "; interrupted" : "", counted(scaling.ticks, "tick"),
                       grouped(results.warmup)) +
           scalingText(scaling);
}

}  // namespace throng::command
