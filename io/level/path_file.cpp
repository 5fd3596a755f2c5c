#include "throng/io/path_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/base/csv.hpp"
#include "io/base/decimal_marks.hpp"
#include "io/base/files.hpp"
#include "throng/level.hpp"

namespace throng::io {
namespace {

constexpr std::array<std::string_view, 6> kQueryColumns = {"x", "y", "z", "to_x", "to_y", "to_z"};

class QueryReader {
public:
    QueryReader(std::string_view text, char separator)
        : rows(text, separator), marks(separator, kMaxCoordinate) {}

    /// A title may come before it.
    bool findHeader() {
        constexpr int kMostRows = 10;
        for (int row = 0; row < kMostRows; ++row) {
            if (const Result<bool> more = rows.nextRow(); !more || !*more) break;
            if (std::ranges::count(rows.cells(), "x", lowerCase) > 0 && rows.cells().size() > 1) return true;
        }
        return false;
    }

    Status read(PathQueries& queries) {
        const std::vector<std::string> header = rows.cells();
        for (std::size_t i = 0; i < places_.size(); ++i) {
            const auto count = std::ranges::count(header, kQueryColumns[i], lowerCase);
            if (count != 1)
                return badFile(count == 0 ? "there is no column '" : "there are two columns named '",
                               kQueryColumns[i], "'; the header must have x,y,z,to_x,to_y,to_z");
            places_[i] = std::ranges::find(header, kQueryColumns[i], lowerCase) - header.begin();
        }
        while (true) {
            const Result<bool> more = rows.nextRow();
            if (!more || !*more) return more.status();
            if (rows.cells().size() > header.size())
                return badFile("the row has ", rows.cells().size(), " cells, and the header ", header.size());
            THRONG_TRY(readPoint(0, queries.from.emplace_back()));
            THRONG_TRY(readPoint(3, queries.to.emplace_back()));
        }
    }

    CsvReader rows;
    DecimalMarks marks;

private:
    Status readPoint(std::size_t firstColumn, Vec3d& point) {
        for (int axis = 0; axis < 3; ++axis) {
            const std::size_t place = places_[firstColumn + axis];
            const std::string_view cell =
                place < rows.cells().size() ? rows.cells()[place] : std::string_view();
            const std::optional<double> number = marks.read(cell, rows.line());
            if (!number || !(std::abs(*number) <= kMaxCoordinate)) {
                return badFile(kQueryColumns[firstColumn + axis], " is ",
                               cell.empty() ? "missing" : quote(cell),
                               "; it must be a number of centimetres, within ", kMaxCoordinate, " of zero");
            }
            point[axis] = *number;
        }
        return {};
    }

    std::array<std::size_t, kQueryColumns.size()> places_ = {};
};

}  // namespace

Result<PathQueries> loadPathQueries(const std::filesystem::path& path) {
    return guarded([&]() -> Result<PathQueries> {
        const Result<std::string> text = readText(path);
        THRONG_TRY(text.status());
        for (const char separator : {',', ';', '\t', '|'}) {
            QueryReader reader(*text, separator);
            if (!reader.findHeader()) continue;
            PathQueries queries;
            if (const Status status = reader.read(queries); !status)
                return locate(status, path, reader.rows.line());
            THRONG_TRY(reader.marks.check(path));
            return queries;
        }
        return locate(badFile("there is no header row that names the columns: x,y,z,to_x,to_y,to_z"), path);
    });
}

}  // namespace throng::io
