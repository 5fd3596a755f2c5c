#include "tools/command/trace_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "core/base/error.hpp"

namespace throng::command {
namespace {

constexpr std::size_t kBatchRows = 2048;
constexpr std::size_t kLongestField = 32;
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

}  // namespace

TraceWriter::TraceWriter(OutputFile file)
    : file_(std::move(file)), rows_(kBatchRows), text_(kBatchRows * kFields * kLongestField) {}

Result<TraceWriter> TraceWriter::create(const std::filesystem::path& path) {
    Result<OutputFile> file = OutputFile::create(path);
    THRONG_TRY(file.status());
    THRONG_TRY(file->write("tick,id,x,y,z,vx,vy,vz,yaw,mode\n"));
    return TraceWriter(*std::move(file));
}

Status TraceWriter::read(const World& world, std::span<const Character> characters) {
    Row& first = rows_.front();
    const std::size_t count = characters.size();
    return world.read(characters, {.feet = {&first.feet, count, sizeof(Row)},
                                   .velocities = {&first.velocity, count, sizeof(Row)},
                                   .yaws = {&first.yaw, count, sizeof(Row)},
                                   .modes = {&first.mode, count, sizeof(Row)}});
}

Status TraceWriter::record(const io::Simulation& simulation) {
    const std::span<const Character> characters = simulation.characters();
    for (std::size_t id = 0; id < characters.size();) {
        const std::size_t count = std::min(kBatchRows, characters.size() - id);
        THRONG_TRY(read(simulation.world(), characters.subspan(id, count)));
        char* out = text_.data();
        for (const Row& row : std::span(rows_).first(count)) {
            out = putInteger(out, simulation.ticksDone(), ',');
            out = putInteger(out, id++, ',');
            for (int axis = 0; axis < 3; ++axis) out = putThousandths(out, thousandths(row.feet[axis]));
            for (int axis = 0; axis < 3; ++axis) out = putThousandths(out, thousandths(row.velocity[axis]));
            const std::int64_t yaw = thousandths(row.yaw);
            out = putThousandths(out, yaw == -180'000 ? -yaw : yaw);  // stays in (-180, 180] once rounded
            out = std::ranges::copy(name(row.mode), out).out;
            *out++ = '\n';
        }
        THRONG_TRY(file_.write({text_.data(), out}));
    }
    return {};
}

}  // namespace throng::command
