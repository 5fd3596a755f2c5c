// soak CHARACTERS TICKS REPLACED_A_TICK THREADS
// Runs the battle on a plain thread pool. It fails on a number that is not finite, on anyone inside or under
// the level, and if the library's memory still grows in the second half, once the battle has settled.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include "examples/job_system.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "tests/support/reference_geometry.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/ability_system.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

constexpr int kInspections = 4;
/// Until then, ever more characters hold effects and abilities at once.
constexpr int kSettlingTicks = 1200;
/// Lists keep room for their busiest tick, which a longer run may still top.
constexpr double kAllowedGrowth = 1.02;
constexpr double kDeepestSinking = 0.05;  ///< cm

void require(bool holds, const std::string& fault) {
    if (!holds) throw std::runtime_error(fault);
}

/// The level's triangles, by the squares of ground that a capsule could touch them from.
class TriangleGrid {
public:
    TriangleGrid(const Mesh& mesh, double radius) {
        for (const Triangle& triangle : trianglesOf(mesh)) {
            const auto [left, right] = std::minmax({triangle[0].x, triangle[1].x, triangle[2].x});
            const auto [near, far] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
            for (int x = squareOf(left - radius); x <= squareOf(right + radius); ++x) {
                for (int y = squareOf(near - radius); y <= squareOf(far + radius); ++y)
                    squares_[{x, y}].push_back(triangle);
            }
        }
    }

    /// Throws outside the level.
    [[nodiscard]] const std::vector<Triangle>& around(Vec3d place) const {
        return squares_.at({squareOf(place.x), squareOf(place.y)});
    }

private:
    static int squareOf(double coordinate) { return static_cast<int>(std::floor(coordinate / 800)); }

    std::map<std::pair<int, int>, std::vector<Triangle>> squares_;
};

class Soak {
public:
    Soak(std::size_t characters, int threads)
        : pool_(threads - 1),
          scene_(battleOf(characters, {&pool_, &allocator_})),
          def_(scene_.crowds[0].character),
          triangles_(must(io::makeLevelMesh(scene_)), def_.radius),
          simulation_(must(io::Simulation::start(scene_))),
          world_(simulation_.world()),
          characters_(simulation_.characters().begin(), simulation_.characters().end()),
          places_(10'000) {
        must(world_.level().scatter(def_, 2, places_));
        for (const io::SceneCrowd& crowd : scene_.crowds)
            types_.push_back(must(world_.addType(crowd.character)));
    }

    void run(int ticks, int replacedATick) {
        const int settled = std::max(ticks / 2, kSettlingTicks);
        std::size_t settledBytes = 0;
        for (int tick = 1; tick <= ticks; ++tick) {
            for (int i = 0; i < replacedATick; ++i) replaceSomeone();
            must(simulation_.tick());
            const StepStats& stats = world_.stats();
            require(std::isfinite(stats.distance), "the distance moved is not finite");
            require(stats.fellOut == 0 && stats.trapped == 0,
                    "someone fell out or was trapped in tick " + std::to_string(tick));
            if (tick == settled) {
                settledBytes = allocator_.liveBytes;
                std::cout << "tick " << tick << ": settled at " << settledBytes << " bytes\n";
            }
            if (tick * kInspections % ticks >= kInspections) continue;
            std::cout << "tick " << tick << ": " << allocator_.liveBytes << " bytes after "
                      << allocator_.allocations << " allocations; least clearance " << inspect() << " cm\n"
                      << std::flush;
        }
        if (ticks <= settled) {
            std::cout << "the run is too short to judge its memory\n";
            return;
        }
        require(
            static_cast<double>(allocator_.liveBytes) <= kAllowedGrowth * static_cast<double>(settledBytes),
            "memory grew after tick " + std::to_string(settled));
    }

private:
    static io::Scene battleOf(std::size_t characters, const Runtime& runtime) {
        io::Scene scene = io::defaultScene();
        must(io::scaleCrowds(scene, characters));
        scene.world.runtime = runtime;
        return scene;
    }

    void replaceSomeone() {
        const int index = dice_.below(static_cast<int>(characters_.size()));
        const std::span one(&characters_[index], 1);
        const Vec3d& place = places_[dice_.below(static_cast<int>(places_.size()))];
        must(world_.remove(one));
        must(world_.spawn({types_[index % 2], {&place, 1}}, one));
        must(world_.wander(one));
        AbilitySystem& abilities = world_.abilities();
        must(abilities.apply(one, {must(abilities.findEffect("breath"))}));
        for (const char* name : {"muster", "hunt", "lunge", "fall"})
            must(abilities.grant(one, must(abilities.findAbility(name))));
    }

    /// Returns the least clearance.
    [[nodiscard]] double inspect() const {
        std::vector<Vec3d> feet(characters_.size());
        std::vector<Vec3> velocities(characters_.size());
        std::vector<float> yaws(characters_.size()), health(characters_.size());
        must(world_.read(characters_, {feet, velocities, yaws}));
        must(
            world_.abilities().read(characters_, must(world_.abilities().findAttribute("Health")), {health}));
        double least = 100;
        for (std::size_t i = 0; i < feet.size(); ++i) {
            require(std::isfinite(feet[i].x + feet[i].y + feet[i].z + velocities[i].x + velocities[i].y +
                                  velocities[i].z + yaws[i] + health[i]),
                    "a character's state is not finite");
            least = std::min(least, clearance(triangles_.around(feet[i]), feet[i], def_));
        }
        require(least >= -kDeepestSinking, "someone is " + std::to_string(-least) + " cm inside the level");
        return least;
    }

    JobSystem pool_;
    CountingAllocator allocator_;
    io::Scene scene_;
    CharacterDef def_;
    TriangleGrid triangles_;
    io::Simulation simulation_;
    World& world_;
    std::vector<Character> characters_;
    std::vector<Vec3d> places_;
    std::vector<CharacterType> types_;
    Dice dice_{1};
};

}  // namespace
}  // namespace throng::testing

int main(int count, char** arguments) try {
    throng::testing::require(count == 5, "usage: soak CHARACTERS TICKS REPLACED_A_TICK THREADS");
    throng::testing::Soak(std::stoul(arguments[1]), std::stoi(arguments[4]))
        .run(std::stoi(arguments[2]), std::stoi(arguments[3]));
    return 0;
} catch (const std::exception& error) {
    std::cerr << "soak: " << error.what() << '\n';
    return 1;
}
