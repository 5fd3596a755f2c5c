#include "tools/command/trace_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "tools/command/formats/text.hpp"

namespace throng::command {
namespace {

constexpr std::size_t kBatchRows = 2048;
constexpr std::size_t kLongestField = 40;
constexpr std::size_t kFields = 10;

char* putInteger(char* out, std::uint64_t value, char separator) {
    out = std::to_chars(out, out + kLongestField, value).ptr;
    *out++ = separator;
    return out;
}

/// Rounding to an integer first is quicker than formatting a double, and leaves no "-0.000".
std::int64_t thousandths(double value) { return std::llround(value * 1000); }

char* putThousandths(char* out, std::int64_t value) {
    if (value < 0) *out++ = '-';
    const auto magnitude = static_cast<std::uint64_t>(std::abs(value));
    out = putInteger(out, magnitude / 1000, '.');
    for (const std::uint64_t place : {100, 10, 1}) *out++ = static_cast<char>('0' + magnitude / place % 10);
    *out++ = ',';
    return out;
}

char* putAttribute(char* out, float value) {
    if (std::abs(value) < 1e12F) return putThousandths(out, thousandths(value));
    out = std::to_chars(out, out + kLongestField, value, std::chars_format::fixed, 3).ptr;
    *out++ = ',';
    return out;
}

}  // namespace

TraceWriter::TraceWriter(OutputFile& file, std::size_t attributes)
    : file_(file),
      rows_(kBatchRows),
      attributes_(kBatchRows * attributes),
      text_(kBatchRows * (kFields + attributes) * kLongestField) {}

Result<TraceWriter> TraceWriter::create(OutputFile& file, const World& world) {
    const AbilitySystem& abilities = world.abilities();
    std::string header = "tick,id,x,y,z,vx,vy,vz,yaw,mode";
    for (std::uint32_t i = 0; i < abilities.attributeCount(); ++i)
        header += ',' + csvCell(abilities.nameOf(Attribute{i, 1}));
    THRONG_TRY(file.write(header + '\n'));
    return TraceWriter(file, abilities.attributeCount());
}

Status TraceWriter::read(const World& world, std::span<const Character> characters) {
    Row& first = rows_.front();
    const std::size_t count = characters.size();
    const std::size_t width = attributes_.size() / kBatchRows;
    for (std::uint32_t i = 0; i < width; ++i)
        THRONG_TRY(
            world.abilities().read(characters, {i, 1}, {{&attributes_[i], count, width * sizeof(float)}}));
    return world.read(characters, {.feet = {&first.feet, count, sizeof(Row)},
                                   .velocities = {&first.velocity, count, sizeof(Row)},
                                   .yaws = {&first.yaw, count, sizeof(Row)},
                                   .modes = {&first.mode, count, sizeof(Row)}});
}

Status TraceWriter::record(const io::Simulation& simulation) {
    const std::span<const Character> characters = simulation.characters();
    for (std::size_t next = 0; next < characters.size();) {
        const std::size_t count = std::min(kBatchRows, characters.size() - next);
        THRONG_TRY(read(simulation.world(), characters.subspan(next, count)));
        char* out = text_.data();
        const float* attribute = attributes_.data();
        for (const Row& row : std::span(rows_).first(count)) {
            out = putInteger(out, simulation.ticksDone(), ',');
            out = putInteger(out, *simulation.idOf(characters[next++]), ',');
            for (int axis = 0; axis < 3; ++axis) out = putThousandths(out, thousandths(row.feet[axis]));
            for (int axis = 0; axis < 3; ++axis) out = putThousandths(out, thousandths(row.velocity[axis]));
            const std::int64_t yaw = thousandths(row.yaw);
            out = putThousandths(out, yaw == -180'000 ? -yaw : yaw);  // stays in (-180, 180] once rounded
            out = std::ranges::copy(name(row.mode), out).out;
            *out++ = ',';
            for (std::size_t i = 0; i < attributes_.size() / kBatchRows; ++i)
                out = putAttribute(out, *attribute++);
            out[-1] = '\n';
        }
        THRONG_TRY(file_.write({text_.data(), out}));
    }
    return {};
}

}  // namespace throng::command
