#include "tools/command/verify/frame.hpp"

#include <map>
#include <numeric>

#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "throng/hash.hpp"

namespace throng::command {
namespace {

/// Calls visit(character, field, hash) for each of the last tick's events.
template <class Visit>
void forEachEvent(const World& world, const Visit& visit) {
    const auto word = [](auto enumerator) { return static_cast<std::uint32_t>(enumerator); };
    for (const Event& event : world.events()) {
        HashedWords words;
        words.addAll(word(event.kind), event.waypoint, event.other.index, event.normal, event.speed,
                     event.placement.index, word(event.previousMode), word(event.mode), event.clip.index,
                     event.window, event.source.index);
        visit(event.character, "world_events", words);
    }
    for (const AbilityEvent& event : world.abilities().events()) {
        HashedWords words;
        words.addAll(word(event.kind), word(event.refusal), word(event.ending), event.serial,
                     event.other.index, event.tag.index, event.attribute.index, event.effect.index,
                     event.ability.index, event.value, event.previous, event.place.value_or(Vec3d()));
        visit(event.character, "ability_events", words);
    }
}

class FrameFiller final : public StateVisitor {
public:
    explicit FrameFiller(Frame& frame) : frame_(frame) {}

    void visit(std::uint32_t index, const StateField& field, std::uint32_t bits) override {
        const auto [known, isNew] = columns_.try_emplace({field.name.data(), field.part.data()});
        if (isNew) {
            const std::string label =
                std::string(field.name).append(field.part.empty() ? "" : ".").append(field.part);
            known->second = columnOf(name(field.phase), label, field.type);
        }
        cell(known->second, index) += bits;
    }

    std::size_t columnOf(std::string_view system, std::string_view field, StateField::Type type) {
        if (const Column* column = frame_.find(system, field)) return column - frame_.columns.data();
        frame_.columns.push_back(
            {std::string(system), std::string(field), type, std::vector<std::uint32_t>(frame_.characters)});
        return frame_.columns.size() - 1;
    }

    std::uint32_t& cell(std::size_t column, std::uint32_t index) {
        return frame_.columns[column].bits[index];
    }

private:
    Frame& frame_;
    std::map<std::pair<const char*, const char*>, std::size_t>
        columns_;  ///< by the addresses of a field's texts
};

}  // namespace

const Column* Frame::find(std::string_view system, std::string_view field) const {
    for (const Column& column : columns) {
        if (column.field == field && column.system == system) return &column;
    }
    return nullptr;
}

std::uint64_t hashOfTick(const io::Simulation& simulation) {
    const World& world = simulation.world();
    std::uint64_t hash = world.stateHash();
    forEachEvent(world, [&](Character character, const char* /*field*/, const HashedWords& words) {
        hash = words.hash(hash + character.index);
    });
    if (world.mask() == nullptr) return hash;
    const Coverage coverage = world.mask()->coverage();
    HashedWords sums;
    sums.addAll(coverage.rangeSum, coverage.hiddenSum);
    return sums.hash(hash);
}

Result<Frame> captureFrame(const io::Simulation& simulation) {
    const World& world = simulation.world();
    Frame frame = {hashOfTick(simulation), simulation.indexLimit()};
    frame.ids.resize(frame.characters);
    std::iota(frame.ids.begin(), frame.ids.end(), std::uint64_t{0});
    for (const Character character : simulation.characters())
        frame.ids[character.index] = *simulation.idOf(character);
    FrameFiller filler(frame);
    world.visitState(filler);
    forEachEvent(world, [&](Character character, const char* field, const HashedWords& words) {
        std::uint32_t& digest =
            filler.cell(filler.columnOf("events", field, StateField::Type::Digest), character.index);
        digest = static_cast<std::uint32_t>(words.hash(digest));
    });
    if (const Mask* mask = world.mask()) {
        frame.maskWidth = mask->width();
        frame.maskHeight = mask->height();
        frame.pixels.resize(static_cast<std::size_t>(mask->width()) * mask->height());
        THRONG_TRY(mask->read({frame.pixels, mask->width(), mask->height()}));
    }
    return frame;
}

}  // namespace throng::command
