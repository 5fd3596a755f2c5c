#pragma once

#include <memory>
#include <optional>

#include "throng/executor.hpp"

namespace throng::command {

/// An executor with exactly this many threads, even on fewer cores; by default, one for each core.
Result<std::unique_ptr<Executor>> startWorkers(std::optional<int> threads);

}  // namespace throng::command
