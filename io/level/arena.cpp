// The ground is a grid of cells, grouped into square lots. Of every 3 x 3 lots, four are levelled for a prop.
#include "throng/io/arena.hpp"

#include <algorithm>
#include <vector>

#include "io/level/arena_props.hpp"
#include "throng/errors.hpp"
#include "throng/random.hpp"
#include "throng/world.hpp"

namespace throng::io {
namespace {

constexpr double kAreaPerCharacter = 5e4;  // cm^2
constexpr double kCellSize = 400;
constexpr int kLotCells = 8;
constexpr int kPlazaCells = 5;
constexpr int kDistrictLots = 3;
constexpr double kFenceHeight = 1000;

enum Stream : std::uint8_t { kHills, kBumps, kLayout, kHeadings };

class ArenaBuilder {
public:
    ArenaBuilder(std::size_t characters, std::uint64_t seed) : seed_(seed) {
        const double area = static_cast<double>(characters) * kAreaPerCharacter;
        while (cells_ * kCellSize * cells_ * kCellSize < area) ++cells_;
    }

    Result<Mesh> build() && {
        rollGround();
        THRONG_TRY(addPlazas());
        const auto samples = static_cast<std::uint32_t>(cells_ + 1);
        THRONG_TRY(mesh_.add(HeightfieldDef{
            {coordinate(0), coordinate(0), 0}, kCellSize, kCellSize, samples, samples, heights_}));
        addFence();
        return std::move(mesh_);
    }

private:
    /// Uniform in [0, 1).
    [[nodiscard]] double random(Stream stream, int column, int row) const {
        return static_cast<double>(randomBits(randomBits(randomBits(seed_, stream), column), row) >> 11) *
               0x1p-53;
    }

    /// Smooth, in [-1, 1], with a random value every `period` cells.
    [[nodiscard]] double noise(Stream stream, int column, int row, int period) const {
        const auto blend = [period](double from, double to, int cell) {
            const double t = static_cast<double>(cell % period) / period;
            return from + (to - from) * t * t * (3 - 2 * t);
        };
        const auto alongRow = [&](int y) {
            return blend(random(stream, column / period, y), random(stream, column / period + 1, y), column);
        };
        return 2 * blend(alongRow(row / period), alongRow(row / period + 1), row) - 1;
    }

    [[nodiscard]] double coordinate(double cell) const { return (cell - cells_ * 0.5) * kCellSize; }
    float& height(int column, int row) {
        return heights_[static_cast<std::size_t>(row) * (cells_ + 1) + column];
    }

    void rollGround() {
        for (int row = 0; row <= cells_; ++row) {
            for (int column = 0; column <= cells_; ++column) {
                heights_.push_back(static_cast<float>(200 * noise(kHills, column, row, 11) +
                                                      35 * noise(kBumps, column, row, 3)));
            }
        }
    }

    Status addPlazas() {
        const Result<ArenaProps> props = makeArenaProps();
        THRONG_TRY(props.status());
        constexpr int kSlots = kDistrictLots * kDistrictLots;
        const int lots = cells_ / kLotCells;
        const int margin = (cells_ % kLotCells + kLotCells - kPlazaCells) / 2;
        for (int y = 0; y < lots; ++y) {
            for (int x = 0; x < lots; ++x) {
                const auto shift =
                    static_cast<int>(random(kLayout, x / kDistrictLots, y / kDistrictLots) * kSlots);
                const std::size_t slot =
                    (y % kDistrictLots * kDistrictLots + x % kDistrictLots + shift) % kSlots;
                if (slot % 2 == 1) {
                    THRONG_TRY(addPlaza(margin + x * kLotCells, margin + y * kLotCells, (*props)[slot / 2]));
                }
            }
        }
        return {};
    }

    Status addPlaza(int column, int row, Mesh prop) {
        const float level = height(column + kPlazaCells / 2, row + kPlazaCells / 2);
        for (int y = row; y <= row + kPlazaCells; ++y)
            std::fill_n(&height(column, y), kPlazaCells + 1, level);

        // A heading from the tangent of its half angle needs no trigonometry.
        const double tangent = 6 * random(kHeadings, column, row) - 3;
        const double cosine = (1 - tangent * tangent) / (1 + tangent * tangent);
        const double sine = 2 * tangent / (1 + tangent * tangent);
        const Vec3d center{coordinate(column + kPlazaCells * 0.5), coordinate(row + kPlazaCells * 0.5),
                           level};
        for (Vec3d& v : prop.vertices)
            v = center + Vec3d{cosine * v.x - sine * v.y, sine * v.x + cosine * v.y, v.z};
        return mesh_.add(prop.triangles());
    }

    /// The fence has no thickness, so nobody is scattered on top of it.
    void addFence() {
        for (int i = 0; i < cells_; ++i) {
            addPanel(ground(i + 1, 0), ground(i, 0));
            addPanel(ground(cells_, i + 1), ground(cells_, i));
            addPanel(ground(i, cells_), ground(i + 1, cells_));
            addPanel(ground(0, i), ground(0, i + 1));
        }
    }

    Vec3d ground(int column, int row) { return {coordinate(column), coordinate(row), height(column, row)}; }

    void addPanel(Vec3d from, Vec3d to) {
        const auto first = static_cast<std::uint32_t>(mesh_.vertices.size());
        mesh_.vertices.insert(mesh_.vertices.end(),
                              {from, to, {to.x, to.y, kFenceHeight}, {from.x, from.y, kFenceHeight}});
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh_.indices.push_back(first + corner);
    }

    std::uint64_t seed_;
    int cells_ = kDistrictLots * kLotCells;  ///< along each side
    std::vector<float> heights_;
    Mesh mesh_;
};

}  // namespace

Result<Mesh> makeArena(std::size_t characters, std::uint64_t seed) {
    return guarded([&]() -> Result<Mesh> {
        THRONG_TRY(checkRange("the arena's crowd", characters, 0, kMaxCharacters));
        return ArenaBuilder(characters, seed).build();
    });
}

}  // namespace throng::io
