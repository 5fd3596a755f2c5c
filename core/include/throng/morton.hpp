// Morton codes in batches: a cell's bits interleaved, x in bit 0, then y, then z, and so on upward.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "throng/positions.hpp"
#include "throng/runtime.hpp"

namespace throng {

struct MortonGridDef {
    Bounds box;  ///< every side in use must be longer than zero
    /// Each side has 2^depth cells. In 3D, 32-bit codes hold a depth of 10 and 64-bit codes 21; in 2D,
    /// 16 and 30.
    int depth = 10;
    int dimensions = 3;  ///< 2 leaves z out
};

struct MortonCell {
    std::uint32_t x = 0, y = 0, z = 0;

    friend constexpr bool operator==(const MortonCell&, const MortonCell&) = default;
};

/// The root is level 0, and the cells are the nodes at the grid's depth.
struct MortonNode {
    int level = 0;
    std::uint64_t code = 0;

    friend constexpr bool operator==(const MortonNode&, const MortonNode&) = default;
};

/// When MortonGrid::encode() looks for NaN.
enum class NanCheck : std::uint8_t {
    First,         ///< a refused call writes nothing
    WhileWriting,  ///< reads the positions once instead of twice; a refused call leaves the codes unspecified
};

/// A box cut into cells. It is a small value that never changes; any thread may use it.
class MortonGrid {
public:
    static Result<MortonGrid> create(const MortonGridDef& def, const Runtime& runtime = {});

    [[nodiscard]] const MortonGridDef& def() const { return def_; }
    /// In 2D, z is the height of the box.
    [[nodiscard]] Vec3 cellSize() const;

    /// A position's cell is floor((position - box.min) / cellSize()) in float arithmetic; the far faces
    /// belong to the last cells. Returns how many positions lay outside the box and took the nearest cell.
    Result<std::size_t> encode(const Positions& positions, std::span<std::uint32_t> codes,
                               NanCheck check = NanCheck::First) const;
    Result<std::size_t> encode(const Positions& positions, std::span<std::uint64_t> codes,
                               NanCheck check = NanCheck::First) const;
    Status encode(Strided<const MortonCell> cells, std::span<std::uint32_t> codes) const;
    Status encode(Strided<const MortonCell> cells, std::span<std::uint64_t> codes) const;

    Status decode(std::span<const std::uint32_t> codes, Strided<MortonCell> cells) const;
    Status decode(std::span<const std::uint64_t> codes, Strided<MortonCell> cells) const;
    /// Writes the centres of the cells.
    Status decode(std::span<const std::uint32_t> codes, Strided<Vec3> centers) const;
    Status decode(std::span<const std::uint64_t> codes, Strided<Vec3> centers) const;

    Result<MortonNode> parent(MortonNode node) const;
    /// `index` is 0 to 7, or 0 to 3 in 2D.
    Result<MortonNode> child(MortonNode node, int index) const;
    Result<Bounds> box(MortonNode node) const;
    /// The smallest node that holds both cells.
    Result<MortonNode> commonNode(std::uint64_t codeA, std::uint64_t codeB) const;
    /// The smallest node that holds both points, and so the box between them.
    Result<MortonNode> nodeHolding(Vec3 a, Vec3 b) const;

private:
    MortonGrid(const MortonGridDef& def, const Runtime& runtime) : def_(def), runtime_(runtime) {}

    MortonGridDef def_;
    Runtime runtime_;
};

}  // namespace throng
