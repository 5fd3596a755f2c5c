#include "io/level/node_filter.hpp"

#include <algorithm>

namespace throng::io {
namespace {

/// After a mismatch, only the last star need take more.
bool matchesPattern(std::string_view name, std::string_view pattern) {
    std::size_t at = 0, next = 0, star = std::string_view::npos, starEnd = 0;
    while (at < name.size()) {
        if (next < pattern.size() && pattern[next] == '*') {
            star = next++;
            starEnd = at;
        } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == name[at])) {
            ++next;
            ++at;
        } else if (star != std::string_view::npos) {
            next = star + 1;
            at = ++starEnd;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

bool leavesOut(std::string_view pattern) { return pattern.starts_with('!'); }

}  // namespace

NodeChoice NodeFilter::top() const {
    return std::ranges::all_of(patterns_, leavesOut) ? NodeChoice::Taken : NodeChoice::Undecided;
}

NodeChoice NodeFilter::choose(NodeChoice above, std::string_view name) {
    if (name.empty()) return above;
    names_.emplace(name);
    NodeChoice choice = above;
    for (const std::string_view pattern : patterns_) {
        if (choice != NodeChoice::LeftOut && matchesPattern(name, pattern.substr(leavesOut(pattern) ? 1 : 0)))
            choice = leavesOut(pattern) ? NodeChoice::LeftOut : NodeChoice::Taken;
    }
    return choice;
}

}  // namespace throng::io
