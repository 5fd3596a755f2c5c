// Prints the figures of docs/pedestrians.md, and draws its curve to the SVG file that is named, if any.
// The exit status is 1 if a figure is out of its range.
#include "tests/support/pedestrians.hpp"

#include <algorithm>
#include <cstdio>
#include <fstream>

namespace throng::bench {
namespace {

using namespace testing;

constexpr int kSeeds = 4;

struct Spread {
    double least = 1e9, greatest = 0, mean = 0;
};

/// Over the seeds, at 30 and 60 Hz.
template <class Measure>
Spread spreadOf(const Measure& measure) {
    Spread spread;
    for (std::uint64_t run = 0; run < std::uint64_t{2} * kSeeds; ++run) {
        const double value = measure(Experiment{run < kSeeds ? 1.0F / 30 : 1.0F / 60, run});
        spread = {std::min(spread.least, value), std::max(spread.greatest, value),
                  spread.mean + value / (2 * kSeeds)};
    }
    return spread;
}

class Report {
public:
    std::vector<double> corridor() {
        std::puts("| People a m² | Throng, m/s | Measured | Weidmann |\n|---|---|---|---|");
        std::vector<double> means;
        for (const CorridorFigure& figure : kCorridorFigures) {
            const Spread speed =
                spreadOf([&](const Experiment& run) { return run.corridorSpeed(figure.density); });
            const auto [low, high] = std::minmax(figure.measured, figure.weidmann);
            std::printf("| %.2f | %.2f to %.2f%s | %.2f | %.2f |\n", figure.density, speed.least / 100,
                        speed.greatest / 100, judge(speed.least >= low - 12 && speed.greatest <= high + 12),
                        figure.measured / 100, figure.weidmann / 100);
            means.push_back(speed.mean);
        }
        return means;
    }

    void doors() {
        std::puts("\n| Door, cm | People a second | For each metre |\n|---|---|---|");
        double before = 0;
        for (const double width : {80, 90, 100, 120, 180, 240}) {
            const Spread flow = spreadOf([&](const Experiment& run) { return run.doorFlow(width); });
            const double least = flow.least / width * 100, greatest = flow.greatest / width * 100;
            std::printf("| %.0f | %.2f%s | %.2f to %.2f%s |\n", width, flow.mean, judge(flow.mean > before),
                        least, greatest,
                        judge(width < 90 || (least >= 0.8 * kDoorFlow && greatest <= 1.2 * kDoorFlow)));
            before = flow.mean;
        }
    }

    void rimea() {
        using enum Experiment::Way;
        const Experiment run = {1.0F / 30};
        std::puts("\n| RiMEA test | Right | Throng |\n|---|---|---|");
        const double alone = run.walkAlone();
        std::printf("| 1. One person walks 40 m | 26 to 34 s | %.1f s%s |\n", alone,
                    judge(alone >= 26 && alone <= 34));
        const bool within = run.walkCorridor(Corner, 20, 200, 1000).keptWithinWalls;
        std::printf("| 6. Twenty round a corner | Nobody crosses a wall | %s%s |\n",
                    within ? "Nobody does" : "Someone does", judge(within));
        const double four = run.leaveRoom(4), two = run.leaveRoom(2);
        std::printf(
            "| 9. A thousand leave a room by four doors, then by two | The time about doubles | %.0f and "
            "%.0f s%s |\n",
            four, two, judge(two > 1.8 * four && two < 2.2 * four));
        const auto timeBy = [&](Experiment::Way way) {
            return run.walkCorridor(way, 500, 2000, 3400).seconds;
        };
        const double inner = timeBy(Inner), corner = timeBy(Corner), outer = timeBy(Outer);
        std::printf(
            "| 15. Five hundred round a corner | Between the inner and the outer straight route | %.0f s, "
            "between %.0f and %.0f%s |\n",
            corner, inner, outer, judge(corner > inner && corner < outer));
    }

    [[nodiscard]] bool passed() const { return passed_; }

private:
    const char* judge(bool isRight) {
        passed_ &= isRight;
        return isRight ? "" : ", **missed**";
    }

    bool passed_ = true;
};

bool drawCurve(const char* path, const std::vector<double>& speeds) {
    const auto xOf = [](double density) { return 60 + density * 160; };
    const auto yOf = [](double speed) { return 320 - speed * 2; };
    std::ofstream svg(path);
    svg << R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 370" font-family="sans-serif" font-size="13">)"
        << R"(<rect width="600" height="370" fill="white"/>)" << '\n';
    const auto label = [&](double x, double y, const char* anchor, const auto& text) {
        svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>" << text << "</text>\n";
    };
    for (int step = 0; step <= 6; ++step) {
        svg << "<path d='M60 " << yOf(step * 25) << "H580M" << xOf(step / 2.0)
            << " 20V320' stroke='#ddd'/>\n";
        label(52, yOf(step * 25) + 4, "end", step / 4.0);
        label(xOf(step / 2.0), 338, "middle", step / 2.0);
    }
    label(320, 360, "middle", "People a square metre");
    label(12, 12, "start", "m/s");
    double row = 40;
    const auto curve = [&](const char* name, const char* style, const auto& speedAt) {
        svg << "<path fill='none' " << style << " d='M400 " << row << "h30";
        for (std::size_t i = 0; i < speeds.size(); ++i)
            svg << (i == 0 ? 'M' : 'L') << xOf(kCorridorFigures[i].density) << ' '
                << static_cast<int>(yOf(speedAt(i)));
        svg << "'/>\n";
        label(438, row + 4, "start", name);
        row += 20;
    };
    curve("Measured at Jülich", "stroke='black' stroke-width='2'",
          [](std::size_t i) { return kCorridorFigures[i].measured; });
    curve("Weidmann", "stroke='#777' stroke-width='2' stroke-dasharray='6 4'",
          [](std::size_t i) { return kCorridorFigures[i].weidmann; });
    curve("Throng", "stroke='#d55e00' stroke-width='3'", [&](std::size_t i) { return speeds[i]; });
    return (svg << "</svg>\n" << std::flush).good();
}

}  // namespace
}  // namespace throng::bench

int main(int count, char** arguments) {
    throng::bench::Report report;
    const std::vector<double> speeds = report.corridor();
    report.doors();
    report.rimea();
    if (count > 1 && !throng::bench::drawCurve(arguments[1], speeds)) {
        std::perror(arguments[1]);
        return 2;
    }
    return report.passed() ? 0 : 1;
}
