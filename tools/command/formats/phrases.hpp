// Parts of several commands' reports.
#pragma once

#include "tools/command/formats/reports.hpp"
#include "tools/command/formats/text.hpp"

namespace throng::command {

inline constexpr std::string_view kStatisticNames[] = {"median", "p99", "max"};

/// Such as "avx2, 2 threads".
std::string runtimeText(Isa isa, int threads);
std::string_view backendName(bool onDevice);
/// A line that says where the crowd started, if that was chosen for it, and one if it had no room.
std::string startNote(const RunSummary& summary);
/// A line of warning if the crowd is pressed together and the level may be why, and otherwise nothing.
std::string packingNote(const RunSummary& summary);
/// The tables of serial time and of modelled cores, after a blank line; nothing if no tick was timed.
std::string scalingText(const Scaling& scaling);
/// For a recording whose revision is not this release's.
std::string otherRevisionText(std::uint32_t revision);
/// 0 of nothing is 0.
double shareOf(double part, double whole);
/// Such as "tick 3, movement: character 17, velocity.x is 1.5, not 1.4999999".
std::string describe(const Difference& difference);
std::string_view name(VerifyCase::State state);

}  // namespace throng::command
