// The module, its errors, and what its classes share.
#include "bindings/python/files.hpp"
#include "throng/version.hpp"

namespace throng::python {

namespace {

struct Refused : std::runtime_error {
    using std::runtime_error::runtime_error;
};
struct Stale : Refused {
    using Refused::Refused;
};

}  // namespace

void refuse(const std::string& message) { throw Refused(message); }

void check(const Status& status) {
    if (status.code() == ErrorCode::OutOfMemory) throw std::bad_alloc();
    if (status.code() == ErrorCode::StaleHandle) throw Stale(status.message());
    if (!status) refuse(status.message());
}

int choose(const char* what, std::string_view text, const Names& names) {
    std::string known;
    for (const std::string_view& name : names) {
        if (name == text) return static_cast<int>(&name - names.data());
        known.append(known.empty() ? "" : ", ").append(name);
    }
    refuse(std::string(what) + " is '" + std::string(text) + "'; it must be one of: " + known);
}

nb::object packed(const nb::object& value, char kind, std::size_t bytes, const char* name) {
    const nb::module_ numpy = nb::module_::import_("numpy");
    const nb::object given = numpy.attr("asarray")(value);
    const char givenKind = nb::cast<std::string>(given.attr("dtype").attr("kind"))[0];
    const bool fits =
        std::string_view(kind == 'f' ? "fiub" : "iub").find(givenKind) != std::string_view::npos;
    if (!fits && nb::cast<std::size_t>(given.attr("size")) > 0)
        refuse(std::string(name) + " must hold " + (kind == 'f' ? "numbers" : "whole numbers") + ", not " +
               nb::cast<std::string>(given.attr("dtype").attr("name")));
    return numpy.attr("ascontiguousarray")(given, kind + std::to_string(bytes));
}

Home::Home(int threads, std::string_view isa, bool profiles) {
    if (profiles) runtime.profiler = &zones.emplace();
    runtime.isa = static_cast<Isa>(choose("isa", isa, {"auto", "scalar", "sse4", "avx2", "avx512", "neon"}));
    if (threads == 0) return;
    if (threads != 1) pool = check(makeTbbExecutor(threads));
    runtime.executor = pool ? pool.get() : &serialExecutor();
}

void Home::admit(bool isQuery) const {
    if (isInCalculation) refuse("the world is busy with its rules, so a calculation may make no call");
    if (isInCallback && !isQuery)
        refuse("the world is busy with a step, so a callback may not make this call");
}

void Home::rethrowRaised() {
    if (raised) std::rethrow_exception(std::exchange(raised, nullptr));
}

}  // namespace throng::python

NB_MODULE(_core, module) {
    using namespace throng::python;
    const nb::exception<Refused> error(module, "Error", PyExc_ValueError);
    const nb::exception<Stale> stale(module, "StaleHandleError", error);
    module.def("version", [] { return std::string(throng::version()); });
    bindCharacterDef(module);
    bindOctree(module);
    bindCoverage(module);
    bindMasks(module);
    bindFiles(module);
    bindMorton(module);
    bindAvoidance(module);
    bindHandle<throng::Placement>(module, "Placement");
    bindHandle<throng::CustomMode>(module, "CustomMode");
    bindAnimationDefs(module);
    WorldClass world = bindWorld(module);
    bindLevel(module, world);
    Classes classes = {world, bindAnimation(module, world), bindAbilities(module, world),
                       bindNavigation(module, world)};
    bindReports(module, classes);
    bindCallbacks(classes);
    bindGeneratedCalls(classes);
    bindReaders(world);
    bindDrawing(world);
    bindTrails(world);
    bindSnapshots(module, world);
    bindNetwork(module);
}
