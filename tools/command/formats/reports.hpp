// Each command's results, for people and for scripts. Each ends in a newline.
#pragma once

#include <string>

#include "tools/command/mask_summary.hpp"
#include "tools/command/profile/profile_results.hpp"
#include "tools/command/replay/replay.hpp"
#include "tools/command/sweep/sweep_results.hpp"
#include "tools/command/verify/verify_results.hpp"

namespace throng::command {

std::string textReport(const RunSummary& summary, const io::Scene& scene);
std::string textReport(const MaskSummary& summary);
std::string textReport(const SweepResults& results);
std::string textReport(const ProfileResults& results);
std::string textReport(const IsolationResults& results);
std::string textReport(const ScalingResults& results);
std::string textReport(const VerifyResults& results);
std::string textReport(const Machine& machine, const Result<std::string>& gpu);

// One JSON object each. The manual lists their keys.
std::string jsonReport(const RunSummary& summary);
std::string jsonReport(const MaskSummary& summary);
std::string jsonReport(const SweepResults& results);
std::string jsonReport(const ProfileResults& results);
std::string jsonReport(const IsolationResults& results);
std::string jsonReport(const ScalingResults& results);
std::string jsonReport(const VerifyResults& results);
std::string jsonReport(const Machine& machine, const Result<std::string>& gpu);

// One page each, which needs no other file.
std::string htmlReport(const RunSummary& summary, const RunRecord& record, const Replay& replay,
                       const io::Scene& scene);
std::string htmlReport(const SweepResults& results);

std::string csvReport(const SweepResults& results);
std::string junitReport(const VerifyResults& results);
/// In Chrome's trace event format.
std::string chromeTrace(const Timeline& timeline);

}  // namespace throng::command
