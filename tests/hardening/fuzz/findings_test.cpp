// Keeps the fuzz targets reaching past their readers' first checks, and past findings mended.
#include <gtest/gtest.h>

#include "tests/hardening/fuzz/targets.hpp"
#include "tests/tools/scratch_folder.hpp"

namespace throng::fuzz {
namespace {

TEST(FuzzTargets, AcceptTheirSeedsAndRefuseNoise) {
    for (const Target& target : allTargets()) {
        const std::vector<std::string> seeds = target.seeds();
        EXPECT_FALSE(seeds.empty()) << target.name;
        for (std::size_t i = 0; i < seeds.size(); ++i) EXPECT_TRUE(target.run(seeds[i])) << target.name << i;
        EXPECT_FALSE(target.run("\x28\xb5\x2f\xfd" + std::string(200, '\xff'))) << target.name;
    }
}

/// A finding is named TARGET.WHAT.accepted or TARGET.WHAT.refused.
TEST(FuzzTargets, SurviveTheirFindings) {
    const std::vector<Target> targets = allTargets();
    for (const auto& file :
         std::filesystem::directory_iterator(sourcePath("tests/hardening/fuzz/findings"))) {
        const std::filesystem::path name = file.path().filename();
        const auto target = std::ranges::find(targets, name.stem().stem().string(), &Target::name);
        ASSERT_NE(target, targets.end()) << name;
        EXPECT_EQ(target->run(testing::readFile(file.path())), name.extension() == ".accepted") << name;
    }
}

}  // namespace
}  // namespace throng::fuzz
