#include "tools/command/sweep/size_search.hpp"

#include <algorithm>
#include <cmath>

namespace throng::command {
namespace {

constexpr double kPrecision = 1.04;
/// Guesses assume a cost in proportion to the size. Where that has not closed in by now, bisection takes
/// over.
constexpr int kMostGuesses = 6;

}  // namespace

std::optional<std::size_t> SizeSearch::next() const {
    const auto low = static_cast<double>(fitting_);
    const auto high = static_cast<double>(tooMany_);
    if (high <= std::max(low * kPrecision, low + 1)) return std::nullopt;
    const bool trustsGuess = guess_ > low && guess_ < high && notes_ < kMostGuesses;
    const double size =
        trustsGuess ? guess_ : std::min(std::sqrt(std::max(low, 1.0) * high), std::max(16 * low, guess_));
    const double unit =
        std::pow(10, std::max(std::floor(std::log10(size)) - 2, 0.0));  // three figures are enough
    return static_cast<std::size_t>(std::clamp(std::round(size / unit) * unit, low + 1, high - 1));
}

bool SizeSearch::note(std::size_t size, double milliseconds) {
    if (size <= fitting_ || size >= tooMany_) return false;
    const bool fits = milliseconds <= budgetMs_;
    (fits ? fitting_ : tooMany_) = size;
    // A step of at least most of the precision brackets the answer, and a bounded one keeps trials short.
    const double scale = budgetMs_ / std::max(milliseconds, 1e-9);
    guess_ = static_cast<double>(size) * (fits ? std::clamp(scale, 1.03, 16.0) : std::min(scale, 0.97));
    ++notes_;
    return fits;
}

}  // namespace throng::command
