#include "throng/io/stroke_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "io/base/csv.hpp"
#include "io/base/decimal_marks.hpp"
#include "io/base/files.hpp"
#include "throng/image.hpp"
#include "throng/spelling.hpp"

namespace throng::io {
namespace {

enum Column : std::uint8_t { kX, kY, kStrokeName, kSize, kStrength };

constexpr std::array<std::string_view, 5> kColumnNames = {"x", "y", "stroke", "size", "strength"};
constexpr std::size_t kAbsent = std::numeric_limits<std::size_t>::max();
/// A title may come before the header.
constexpr int kMaxRowsToHeader = 10;

bool hasCell(const CsvReader& rows, std::string_view name) {
    return std::ranges::any_of(rows.cells(),
                               [&](const std::string& cell) { return lowerCase(cell) == name; });
}

class StrokeReader {
public:
    StrokeReader(std::string_view text, char separator)
        : rows_(text, separator), marks_(separator, kMaxImageSide) {}

    bool findHeader() {
        for (int row = 0; row < kMaxRowsToHeader; ++row) {
            if (const Result<bool> more = rows_.nextRow(); !more || !*more) break;
            if (hasCell(rows_, "x") && hasCell(rows_, "y")) return true;
        }
        return false;
    }

    Status read(std::vector<PointerSample>& samples) {
        THRONG_TRY(readHeader());
        while (true) {
            const Result<bool> more = rows_.nextRow();
            if (!more || !*more) return more.status();
            THRONG_TRY(readSample(samples.emplace_back()));
        }
    }

    /// After the last row.
    [[nodiscard]] Status checkMarks(const std::filesystem::path& path) const { return marks_.check(path); }

    [[nodiscard]] std::size_t line() const { return rows_.line(); }

private:
    Status readHeader() {
        places_.fill(kAbsent);
        width_ = rows_.cells().size();
        for (std::size_t place = 0; place < width_; ++place) {
            const std::string& cell = rows_.cells()[place];
            const auto known = std::ranges::find(kColumnNames, lowerCase(cell));
            if (known == kColumnNames.end()) {
                // Other columns, such as times, are passed over, unless one looks like a slip.
                const std::string_view nearest = nearestWord(cell, kColumnNames);
                if (hasCell(rows_, nearest) || lowerCase(cell).substr(0, 3) != nearest.substr(0, 3)) continue;
                return badFile("unknown column ", quote(cell), "; the nearest known column is '", nearest,
                               "'");
            }
            if (std::exchange(places_[known - kColumnNames.begin()], place) != kAbsent) {
                return badFile("there are two columns named ", quote(cell));
            }
        }
        if (places_[kStrokeName] != kAbsent) return {};
        return badFile("there is no column 'stroke' to say which rows belong together");
    }

    Status readSample(PointerSample& sample) {
        if (rows_.cells().size() > width_) {
            return badFile("the row has ", rows_.cells().size(), " cells, and the header ", width_);
        }
        constexpr float kLargest = std::numeric_limits<float>::max();
        sample.line = line();
        THRONG_TRY(readNumber(kX, -kLargest, kLargest, sample.point.x));
        THRONG_TRY(readNumber(kY, -kLargest, kLargest, sample.point.y));
        if (!cellOf(kSize).empty())
            THRONG_TRY(readNumber(kSize, 1, kMaxStrokeBrushSize, sample.size.emplace()));
        if (!cellOf(kStrength).empty()) {
            THRONG_TRY(readNumber(kStrength, kMinBrushStrength, 1, sample.strength.emplace()));
        }
        // An empty name repeats the one above.
        const std::string_view name = cellOf(kStrokeName);
        sample.startsStroke = !stroke_ || (!name.empty() && name != *stroke_);
        if (sample.startsStroke) stroke_ = name;
        return {};
    }

    [[nodiscard]] std::string_view cellOf(Column column) const {
        return places_[column] < rows_.cells().size() ? rows_.cells()[places_[column]] : std::string_view();
    }

    Status readNumber(Column column, float low, float high, float& number) {
        const std::string_view cell = cellOf(column);
        const std::string_view name = kColumnNames[column];
        if (const std::optional<double> parsed = marks_.read(cell, line());
            parsed && std::abs(*parsed) <= std::numeric_limits<float>::max()) {
            number = static_cast<float>(*parsed);
            return number >= low && number <= high
                       ? Status()
                       : badFile(name, " is ", quote(cell), "; it must be from ", low, " to ", high);
        }
        return badFile(name, " is ", cell.empty() ? "missing" : quote(cell),
                       "; it must be a number such as 1024.5");
    }

    CsvReader rows_;
    DecimalMarks marks_;
    std::array<std::size_t, kColumnNames.size()> places_ = {};
    std::size_t width_ = 0;
    std::optional<std::string> stroke_;
};

}  // namespace

Result<std::vector<PointerSample>> loadStrokes(const std::filesystem::path& path) {
    return guarded([&]() -> Result<std::vector<PointerSample>> {
        const Result<std::string> text = readText(path);
        THRONG_TRY(text.status());
        for (const char separator : {',', ';', '\t', '|'}) {
            StrokeReader reader(*text, separator);
            if (!reader.findHeader()) continue;
            std::vector<PointerSample> samples;
            if (const Status status = reader.read(samples); !status)
                return locate(status, path, reader.line());
            THRONG_TRY(reader.checkMarks(path));
            return samples;
        }
        return locate(badFile("there is no header row that names the columns, such as 'stroke,x,y'"), path);
    });
}

}  // namespace throng::io
