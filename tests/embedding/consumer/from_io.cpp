#include <cstdio>
#include <throng/io/scene_file.hpp>
#include <throng/io/simulation.hpp>

int main() {
    const auto scene = throng::io::parseScene("level.builtin = 'arena'\n[[crowd]]\ncount = 100", "scene");
    auto simulation = throng::io::Simulation::start(scene ? *scene : throng::io::Scene());
    while (simulation && simulation->ticksDone() < 3 && simulation->tick()) {
    }
    if (!simulation) return 1;
    std::printf("%zu characters, %d ticks\n", simulation->world().size(),
                static_cast<int>(simulation->ticksDone()));
}
