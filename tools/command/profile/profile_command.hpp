// throng profile
#pragma once

#include "throng/profiler.hpp"
#include "tools/command/exit_status.hpp"
#include "tools/command/run_record.hpp"
#include "tools/command/scene_options.hpp"

namespace throng::command {

struct ProfileOptions {
    SceneOptions scene;
    std::uint64_t ticks = 240, warmup = kDefaultWarmup;
    std::optional<int> threads;
    Isa isa = Isa::Auto;
    bool json = false;
    bool onlyScaling = false;
    std::optional<std::filesystem::path> timeline;
    const ZoneSite* kernel = nullptr;  ///< to isolate
    std::uint64_t repeats = 1000;
};

/// A failure lists them all.
Result<const ZoneSite*> findKernel(std::string_view name);

Result<ExitStatus> profile(const ProfileOptions& options);

}  // namespace throng::command
