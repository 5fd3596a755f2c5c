#include "tools/command/replay/level_picture.hpp"

#include <algorithm>
#include <cmath>

#include "throng/geometry.hpp"

namespace throng::command {
namespace {

constexpr std::uint8_t kWallShade = 255;
constexpr double kSteepestGround = 0.3;  ///< a normal's Z

/// Takes points in pixels, with their heights.
class TopDownRaster {
public:
    explicit TopDownRaster(Picture& picture)
        : picture_(picture), tops_(picture.pixels.size(), -std::numeric_limits<double>::infinity()) {}

    void fill(const std::array<Vec3d, 3>& corners, std::uint8_t shade) {
        const auto& [a, b, c] = corners;
        const double area = cross(b - a, c - a).z;
        const auto [left, right] = pixelsBetween(std::minmax({a.x, b.x, c.x}), picture_.width);
        const auto [top, bottom] = pixelsBetween(std::minmax({a.y, b.y, c.y}), picture_.height);
        for (int y = top; y < bottom; ++y) {
            for (int x = left; x < right; ++x) {
                const Vec3d center = {x + 0.5, y + 0.5, 0};
                const double ofA = cross(b - center, c - center).z / area;
                const double ofB = cross(c - center, a - center).z / area;
                if (std::min({ofA, ofB, 1 - ofA - ofB}) >= -1e-9)
                    plot(x, y, c.z + ofA * (a.z - c.z) + ofB * (b.z - c.z), shade);
            }
        }
    }

    /// A little above where it is, so that it shows along the edge of the ground on top of it.
    void line(Vec3d from, Vec3d to) {
        constexpr double kLift = 5;
        const double mostSteps = 64.0 * (picture_.width + picture_.height);
        const auto steps = static_cast<int>(
            std::min(std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) + 1, mostSteps));
        for (int step = 0; step <= steps; ++step) {
            const Vec3d at = from + (to - from) * (static_cast<double>(step) / steps);
            if (at.x < 0 || at.y < 0 || at.x > picture_.width || at.y > picture_.height) continue;
            plot(std::min(static_cast<int>(at.x), picture_.width - 1),
                 std::min(static_cast<int>(at.y), picture_.height - 1), at.z + kLift, kWallShade);
        }
    }

private:
    static std::pair<int, int> pixelsBetween(std::pair<double, double> ends, int size) {
        return {static_cast<int>(std::clamp<double>(ends.first, 0, size)),
                static_cast<int>(std::clamp<double>(ends.second + 1, 0, size))};
    }

    void plot(int x, int y, double height, std::uint8_t shade) {
        const std::size_t index = static_cast<std::size_t>(y) * picture_.width + x;
        if (height <= tops_[index]) return;
        tops_[index] = height;
        picture_.pixels[index] = shade;
    }

    Picture& picture_;
    std::vector<double> tops_;
};

}  // namespace

Boundsd boundsOf(const Mesh& mesh) {
    Boundsd bounds = kEmptyBounds;
    for (const std::uint32_t index : mesh.indices) include(bounds, mesh.vertices[index]);
    return mesh.indices.empty() ? Boundsd() : bounds;
}

Picture drawFromAbove(const Mesh& mesh, const Boundsd& area, int longerSide) {
    const double scale = longerSide / std::max({area.size().x, area.size().y, 1.0});
    const auto pixelsFor = [&](double cm) {
        return std::clamp(static_cast<int>(std::ceil(cm * scale)), 1, longerSide);
    };
    Picture picture = {area, pixelsFor(area.size().x), pixelsFor(area.size().y)};
    picture.area.max = area.min + Vec3d{picture.width / scale, picture.height / scale, 0};
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);

    const Boundsd whole = boundsOf(mesh);
    TopDownRaster raster(picture);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::array<Vec3d, 3> corners;
        for (std::size_t i = 0; i < 3; ++i) corners[i] = mesh.vertices[mesh.indices[first + i]];
        Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (length(normal) == 0) continue;
        normal = normal * (1 / length(normal));
        const double height =
            ((corners[0] + corners[1] + corners[2]).z / 3 - whole.min.z) / std::max(whole.size().z, 1.0);
        for (Vec3d& corner : corners)
            corner = {(corner.x - area.min.x) * scale, (corner.y - area.min.y) * scale, corner.z};
        if (normal.z >= kSteepestGround) {
            raster.fill(corners, static_cast<std::uint8_t>(
                                     std::clamp(70 + 90 * height - 70 * (normal.x + normal.y), 1.0, 220.0)));
        } else if (normal.z > -kSteepestGround) {
            for (std::size_t i = 0; i < 3; ++i) raster.line(corners[i], corners[(i + 1) % 3]);
        }
    }
    return picture;
}

}  // namespace throng::command
