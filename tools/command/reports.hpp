// Each command's summary, for people and for scripts. Each ends in a newline.
#pragma once

#include <string>

#include "tools/command/mask_summary.hpp"
#include "tools/command/run_record.hpp"

namespace throng::command {

std::string textReport(const RunSummary& summary, const io::Scene& scene);
std::string textReport(const MaskSummary& summary);

/// One JSON object. docs/command.md lists its keys.
std::string jsonReport(const RunSummary& summary);
std::string jsonReport(const MaskSummary& summary);

}  // namespace throng::command
