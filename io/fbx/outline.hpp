// What the binary and ASCII forms of FBX have in common: a tree of named records with values.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "io/gltf/document.hpp"

namespace throng::io {

/// Is told of the records in the file's order.
class FbxOutline {
public:
    explicit FbxOutline(GltfPart part) : part_(part) {}

    /// Begins a record, and renames it in place if it is not needed. The name must outlast this.
    Status open(std::span<char> name, std::size_t depth);
    /// Whether Assimp will read the record in hand.
    [[nodiscard]] bool isRead() const { return path_.size() <= readDepth_; }
    [[nodiscard]] std::string_view name() const { return path_.empty() ? "" : path_.back(); }
    /// Whether its array holds the times or values of a curve that is read.
    [[nodiscard]] bool holdsKeys() const;
    /// Whether it is an object or a connection.
    [[nodiscard]] bool holdsIds() const {
        return path_.size() == 2 && (path_[0] == "Objects" || path_[0] == "Connections");
    }

    // Values of the record in hand.

    void takeInteger(std::int64_t value);
    void takeText(std::string_view text);
    /// If holdsKeys().
    void takeKey(double number);

    /// Refuses what Assimp would expand without end.
    [[nodiscard]] Status finish() const;

private:
    struct Curve {
        double leastGap = std::numeric_limits<double>::infinity();  ///< between times, in FBX's ticks
        double largestChange = 0, totalChange = 0;  ///< between values; the first counts from 0
    };

    [[nodiscard]] bool needs(std::string_view name) const;
    [[nodiscard]] Status checkNodes() const;
    [[nodiscard]] Status checkRotations() const;

    GltfPart part_;
    std::vector<std::string_view> path_;
    std::size_t readDepth_ = 0;           ///< how many of the path's records are read
    std::vector<std::int64_t> integers_;  ///< the first two of the object or connection in hand
    std::optional<double> lastKey_;
    std::set<std::int64_t> models_;
    std::set<std::int64_t> rotations_;  ///< the nodes whose curves drive a rotation
    std::map<std::int64_t, Curve> curves_;
    std::multimap<std::int64_t, std::int64_t> children_;
};

}  // namespace throng::io
