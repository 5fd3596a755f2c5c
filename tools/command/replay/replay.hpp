// A run as seen from above, cut down to what a page can hold. X runs right and Y down, in centimetres.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "throng/navigation.hpp"

namespace throng::command {

/// Bytes stretched over an area, whose heights mean nothing.
struct Picture {
    Boundsd area;
    int width = 0, height = 0;
    std::vector<std::uint8_t> pixels;
};

/// The tight box of one of the octree's nodes.
struct Cell {
    Boundsd box;
    int depth = 0;
};

/// A frame has `width` slots, each for one sampled character after another. Lists with an element for each
/// slot hold one whole frame after another.
struct Replay {
    struct Occupant {
        std::int64_t id = -1;  ///< -1 for nobody
        std::uint32_t crowd = 0;
    };
    struct Attribute {
        std::string name;
        std::vector<float> values;  ///< NaN for one who lacks it
    };
    struct Piece {
        Picture picture;  ///< in its own frame
        /// By frame: where its X and Y axes point and its origin lies; nothing while it is unloaded.
        std::vector<std::optional<std::array<double, 6>>> poses;
    };
    struct MaskFrame {
        std::uint64_t tick = 0;
        Picture picture;
    };

    std::vector<std::uint64_t> ticks;  ///< of the frames
    std::size_t width = 0;
    std::optional<Boundsd> focus;  ///< if they are a sample: where nobody was left out at the spawn

    std::vector<Occupant> occupants;
    std::vector<Vec3d> feet;
    std::vector<float> yaws;  ///< about the world's Z
    std::vector<std::uint8_t> upsideDown;
    std::vector<std::uint8_t> modes;  ///< a MovementMode, or kAsleep
    std::vector<Attribute> attributes;
    std::vector<NavProgress> ways;
    std::vector<NavPolygon> navMesh;  ///< as it is at the end

    std::vector<Picture> level;  ///< all of it, and then any close-up; 0 is no ground
    std::vector<Piece> pieces;
    std::vector<MaskFrame> masks;
    std::vector<std::vector<Cell>> cells;  ///< by frame

    static constexpr std::uint8_t kAsleep = static_cast<std::uint8_t>(MovementMode::None) + 1;
};

}  // namespace throng::command
