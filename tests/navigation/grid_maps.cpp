#include "tests/navigation/grid_maps.hpp"

#include <fstream>
#include <string>

#include "tests/support/levels.hpp"

namespace throng::testing {

GridMap::GridMap(const std::filesystem::path& file, double offset) {
    std::ifstream map(file);
    std::string word;
    int height = 0, width = 0;
    map >> word >> word >> word >> height >> word >> width >> word;
    addSheet(mesh, {}, {width * kCell, 0, 0}, {0, height * kCell, 0});
    for (int y = 0; y < height && map >> word; ++y) {
        for (std::size_t x = word.find_first_not_of('.'); x != std::string::npos;) {
            const std::size_t end = std::min(word.find('.', x), word.size());
            addBlock(mesh, {static_cast<double>(x) * kCell, y * kCell, 0},
                     {static_cast<double>(end) * kCell, (y + 1) * kCell, 300});
            x = word.find_first_not_of('.', end);
        }
    }
    std::ifstream queries(file.string() + ".scen");
    queries >> word >> word;
    Vec3d start, goal;
    for (double length = 0;
         queries >> word >> word >> word >> word >> start.x >> start.y >> goal.x >> goal.y >> length;) {
        from.push_back((start + Vec3d{offset, offset, 0}) * kCell);
        to.push_back((goal + Vec3d{offset, offset, 0}) * kCell);
        lengths.push_back(length * kCell);
    }
}

}  // namespace throng::testing
