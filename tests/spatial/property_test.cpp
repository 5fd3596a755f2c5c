// Every query against brute force, on scenes that RapidCheck draws and shrinks. CTest fixes the seed
// through RC_PARAMS; run by itself, the program tries new scenes each time.
#include <rapidcheck.h>

#include "tests/spatial/brute_force.hpp"
#include "tests/spatial/helpers.hpp"

namespace throng::testing {
namespace {

void expectAuditPasses(Audit audit) {
    const auto property = [audit] {
        const Layout layout =
            kLayouts[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, std::size(kLayouts)))];
        const auto count = *rc::gen::inRange<std::size_t>(0, 1500);
        const bool withExtents = *rc::gen::arbitrary<bool>();
        const Isa isa = *rc::gen::elementOf(supportedIsas());
        Dice dice(*rc::gen::arbitrary<std::uint32_t>());
        const Scene scene(layout, count, withExtents, dice);
        const std::string fault = audit(scene, treeOf(scene.objects(), {.isa = isa}), dice);
        if (!fault.empty()) RC_FAIL(fault);
    };
    EXPECT_TRUE(rc::check(property));
}

TEST(QueryProperty, Spheres) { expectAuditPasses(auditSpheres); }
TEST(QueryProperty, Boxes) { expectAuditPasses(auditBoxes); }
TEST(QueryProperty, Cones) { expectAuditPasses(auditCones); }
TEST(QueryProperty, Pairs) { expectAuditPasses(auditPairs); }
TEST(QueryProperty, Nearest) { expectAuditPasses(auditNearest); }
TEST(QueryProperty, Neighbors) { expectAuditPasses(auditNeighbors); }
TEST(QueryProperty, Casts) { expectAuditPasses(auditCasts); }

}  // namespace
}  // namespace throng::testing
