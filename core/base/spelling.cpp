#include "throng/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace throng {
namespace {

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> twoBack(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        twoBack.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] =
                std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], twoBack[j - 2] + 1);
        }
    }
    return row.back();
}

/// In half slips. A part of a long name, such as "speed" of "max_walk_speed", is nearer than two slips.
std::size_t spellingDistance(std::string_view word, std::string_view candidate) {
    const std::size_t slips = 2 * editDistance(word, candidate);
    const bool isPart = word.size() >= 3 && candidate.find(word) != std::string_view::npos;
    return isPart ? std::min<std::size_t>(slips, 3) : slips;
}

}  // namespace

std::string lowerCase(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lowered;
}

std::string quote(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    constexpr std::string_view kHexDigits = "0123456789abcdef";
    std::string quoted = "'";
    for (const char letter : text.substr(0, kLongest)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x20 || byte == 0x7f) {
            quoted += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
        } else {
            quoted += letter;
        }
    }
    return quoted + (text.size() > kLongest ? "...'" : "'");
}

std::string_view nearestWord(std::string_view word, std::span<const std::string_view> candidates) {
    if (candidates.empty()) return {};
    const std::string lowered = lowerCase(word);
    return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
        return spellingDistance(lowered, lowerCase(candidate));
    });
}

}  // namespace throng
