// What follows from a visitState(), shown on a system made for the purpose.
#include <gtest/gtest.h>

#include "core/codec/lane_fields.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "throng/notes.hpp"
#include "throng/version.hpp"
#include "throng/world.hpp"

namespace throng::testing {

struct Goal {
    Vec3d place;
    float radius = 50;
    std::array<std::uint32_t, 2> passed = {};
};

}  // namespace throng::testing

THRONG_FIELDS(throng::testing::Goal, place, radius, passed);

namespace throng::testing {
namespace {

using detail::Archive;
using detail::ArchivePass;
using detail::ByteArray;
using Mode = ArchivePass::Mode;

Allocator& heap() { return allocatorOrHeap(nullptr); }

struct Guide {
    static void visitState(const Archive<Guide>& archive) {
        archive.field("budget", &Guide::budget, 8);
        archive.field("queue", &Guide::queue);
        archive.byCharacter(Phase::Drive, "goals", &Guide::goals);
        archive.copied(&Guide::cache);
    }

    std::uint32_t budget = 8;
    Array<std::uint32_t> queue{heap()};
    Array<Goal> goals{heap()};
    int cache = 0;
};

Guide busyGuide() {
    Guide guide = {.budget = 0, .cache = 7};
    guide.queue = {2, 0};
    guide.goals.resize(3, Goal());
    guide.goals[1] = {{1, 2, 3}, 0, {4, 5}};
    return guide;
}

std::uint64_t hashOf(const Guide& guide, StateVisitor* visitor = nullptr) {
    ArchivePass pass = {.mode = Mode::Hash, .hash = 99, .visitor = visitor};
    Guide::visitState({pass, guide, nullptr});
    return pass.hash;
}

ByteArray saved(const Guide& guide) {
    Arena arena(heap());
    detail::FieldWriter writer(heap());
    ArchivePass pass = {.mode = Mode::Save, .group = "guide", .arena = &arena, .writer = &writer};
    Guide::visitState({pass, guide, nullptr});
    ByteArray bytes(heap());
    writer.appendTo(bytes);
    return bytes;
}

Result<Guide> loaded(const ByteArray& bytes, int characters) {
    return detail::reading("snapshot", [&]() -> Result<Guide> {
        detail::HandleTable<Character> handles(heap());
        for (int i = 0; i < characters; ++i) handles.issue();
        Arena arena(heap());
        detail::FieldReader reader(detail::Decoder(bytes).section(), arena);
        ArchivePass pass = {
            .mode = Mode::Load, .group = "guide", .arena = &arena, .reader = &reader, .characters = &handles};
        Guide made;
        Guide::visitState({pass, Guide(), &made});
        reader.finish();
        return made;
    });
}

TEST(Archive, AnUnusedSystemAddsNothingToAHashOrAFile) {
    Guide unused = {.cache = 7};
    unused.goals.resize(3, Goal());
    EXPECT_EQ(hashOf(unused), 99U);
    EXPECT_EQ(saved(unused).size(), sizeof(std::uint64_t));  // the length of an empty record
    EXPECT_EQ(must(loaded(saved(unused), 3)).budget, 8U);
}

TEST(Archive, EveryFieldChangesTheHash) {
    const std::function<void(Guide&)> changes[] = {
        [](Guide& guide) { guide.budget = 1; },
        [](Guide& guide) { guide.queue = {0, 2}; },
        [](Guide& guide) { guide.queue.push_back(0); },
        [](Guide& guide) { guide.goals[1].place = {2, 1, 3}; },
        [](Guide& guide) { guide.goals[1].radius = 50; },
        [](Guide& guide) { guide.goals[1].passed[1] = 0; },
        [](Guide& guide) { std::swap(guide.goals[1], guide.goals[2]); }};
    for (const auto& change : changes) {
        Guide changed = busyGuide();
        change(changed);
        EXPECT_NE(hashOf(changed), hashOf(busyGuide())) << &change - changes;
    }
}

TEST(Archive, AVisitorIsToldWhoseStateItIs) {
    struct Lister : StateVisitor {
        void visit(std::uint32_t id, const StateField& field, std::uint32_t /*bits*/) override {
            seen.emplace_back(id, field.name);
        }
        std::vector<std::pair<std::uint32_t, std::string_view>> seen;
    } lister;
    hashOf(busyGuide(), &lister);
    EXPECT_EQ(lister.seen, (decltype(lister.seen){{1, "goals"}}));
}

TEST(Archive, AFileHoldsTheFieldsAndACopyTheCachesToo) {
    const Guide guide = busyGuide();
    const Guide read = must(loaded(saved(guide), 4));
    EXPECT_EQ(std::tuple(read.budget, read.queue, read.goals.size(), read.cache),
              std::tuple(0U, guide.queue, 4U, 0));
    EXPECT_EQ(std::tuple(read.goals[1].place.z, read.goals[1].radius, read.goals[1].passed[1],
                         read.goals[3].radius),
              std::tuple(3.0, 0.0F, 5U, 50.0F));
    EXPECT_EQ(hashOf(read), hashOf(guide));
    EXPECT_TRUE(
        isRefused(loaded(saved(guide), 1).status(), "goals has an unknown character", ErrorCode::BadFile));

    const detail::Context context = must(detail::Context::resolve({}));
    detail::Copier copier(context);
    Guide copy;
    ArchivePass pass = {.mode = Mode::Reserve, .copier = &copier};
    Guide::visitState({pass, guide, &copy});
    EXPECT_EQ(hashOf(copy), 99U);
    copier.startCopying();
    pass.mode = Mode::Copy;
    Guide::visitState({pass, guide, &copy});
    copier.finish();
    EXPECT_EQ(std::pair(hashOf(copy), copy.cache), std::pair(hashOf(guide), 7));
}

struct Block {
    float kept[simd::kMaxWidth], added[simd::kMaxWidth];
};

TEST(LaneFields, ANewOneIsHashedOnceItIsUsed) {
    const auto hashWith = [](const detail::LaneField& field, float value) {
        Block block = {};
        block.added[3] = value;
        HashedWords words;
        detail::hashLane(words, field, block.added, 3, detail::Hashed::UnlessZero);
        return words.hash(0);
    };
    EXPECT_EQ(hashWith({"added"}, 0), HashedWords().hash(0));
    EXPECT_NE(hashWith({"added"}, 1), hashWith({"added"}, 2));
    EXPECT_NE(hashWith({"added"}, 1), hashWith({"other"}, 1));
}

TEST(LaneFields, AnOlderFileMayLackOneOrHaveADroppedOne) {
    Arena arena(heap());
    Block block = {};
    detail::LaneLayout layout(arena, block);
    layout.add({"kept", 10}, block.kept);
    layout.add({"added", 10}, block.added);
    const std::uint32_t five[] = {std::bit_cast<std::uint32_t>(5.0F)};
    const detail::StoredWords stored[] = {{"dropped", five}, {"kept", five}};
    const detail::LanePlace places[] = {detail::placeOf(3, &block)};
    const auto load = [&](std::uint32_t revision) {
        return detail::reading("snapshot", [&] {
            layout.scatter(stored, revision, places);
            return Status();
        });
    };
    EXPECT_TRUE(isRefused(load(kSimulationRevision), "no field 'dropped'", ErrorCode::Unsupported));
    must(load(kSimulationRevision - 1));
    EXPECT_EQ(std::pair(block.kept[3], block.added[3]), std::pair(5.0F, 0.0F));
}

TEST(Notes, HoldAHostsOwnStruct) {
    Array<std::uint8_t> notes = must(encodeNotes(Goal{{1, 2, 3}, 4, {5, 6}}));
    const Goal goal = must(decodeNotes<Goal>(notes));
    EXPECT_EQ(std::tuple(goal.place, goal.radius, goal.passed[1]), std::tuple(Vec3d{1, 2, 3}, 4.0F, 6U));
    EXPECT_TRUE(isRefused(decodeNotes<Vec3>(notes).status(), "no field 'place'", ErrorCode::Unsupported));
    notes.pop_back();
    EXPECT_TRUE(isRefused(decodeNotes<Goal>(notes).status(), "runs past its end", ErrorCode::BadFile));
}

}  // namespace
}  // namespace throng::testing
