// Chooses a level's nodes by the patterns of ImportDef::nodes.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace throng::io {

enum class NodeChoice : std::uint8_t { Undecided, Taken, LeftOut };

class NodeFilter {
public:
    /// It views the patterns.
    explicit NodeFilter(std::span<const std::string> patterns) : patterns_(patterns) {}

    /// For what lies above all nodes.
    [[nodiscard]] NodeChoice top() const;
    /// For a node with this name, given the choice for its parent.
    NodeChoice choose(NodeChoice above, std::string_view name);
    /// Those that it has been asked about.
    [[nodiscard]] const std::set<std::string, std::less<>>& names() const { return names_; }

private:
    std::span<const std::string> patterns_;
    std::set<std::string, std::less<>> names_;
};

}  // namespace throng::io
