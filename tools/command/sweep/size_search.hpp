#pragma once

#include <cstddef>
#include <optional>

namespace throng::command {

/// Closes in on the largest crowd that fits a budget. Each size is a guess from the last one's cost.
class SizeSearch {
public:
    SizeSearch(double budgetMs, std::size_t limit) : budgetMs_(budgetMs), tooMany_(limit + 1) {}

    /// The size to measure; nothing once the answer is known to 4%.
    [[nodiscard]] std::optional<std::size_t> next() const;
    /// Returns whether this size is now the largest that is known to fit.
    bool note(std::size_t size, double milliseconds);

    [[nodiscard]] std::size_t leastTooMany() const { return tooMany_; }

private:
    double budgetMs_;
    std::size_t fitting_ = 0;
    std::size_t tooMany_;
    double guess_ = 1000;
    int notes_ = 0;
};

}  // namespace throng::command
