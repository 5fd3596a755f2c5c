#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "io/base/csv.hpp"
#include "io/base/decimal_marks.hpp"
#include "io/base/files.hpp"
#include "io/base/numbers.hpp"
#include "throng/io/unreal_files.hpp"

namespace throng::io {
namespace {

std::optional<float> toCurveNumber(std::optional<double> number) {
    return number && std::abs(*number) <= kMaxMagnitude ? std::optional(static_cast<float>(*number))
                                                        : std::nullopt;
}

class Table {
public:
    /// In any order of keys.
    Status add(const std::string& name, std::vector<std::pair<float, float>> points) {
        if (name.empty()) return badFile("the row has no name");
        if (points.empty()) return badFile("the row ", quote(name), " has no values");
        if (!names_.insert(lowerCase(name)).second)
            return badFile("another row is already named ", quote(name));
        std::ranges::sort(points);
        CurveDef curve = {name};
        for (const auto& [key, value] : points) {
            if (!curve.keys.empty() && curve.keys.back() == key)
                return badFile("the row ", quote(name), " has two values for the key ", key);
            curve.keys.push_back(key);
            curve.values.push_back(value);
        }
        curves.push_back(std::move(curve));
        return {};
    }

    std::vector<CurveDef> curves;

private:
    std::set<std::string> names_;
};

class CsvCurves {
public:
    CsvCurves(std::string_view text, char separator)
        : rows_(text, separator), marks_(separator, kMaxMagnitude) {}

    /// Goes to the first row with several cells, past any title, and returns how many it has.
    std::size_t findHeader() {
        for (Result<bool> more = rows_.nextRow(); more && *more; more = rows_.nextRow()) {
            if (rows_.cells().size() > 1) return rows_.cells().size();
        }
        return 0;
    }

    Status readKeys() {
        for (const std::string& cell : std::span(rows_.cells()).subspan(1))
            THRONG_TRY(readNumber("key", cell, keys_.emplace_back()));
        return {};
    }

    /// An empty cell leaves its key out of that row.
    Status readRows(Table& table) {
        while (true) {
            const Result<bool> more = rows_.nextRow();
            if (!more || !*more) return more.status();
            const std::vector<std::string>& cells = rows_.cells();
            if (cells.size() > keys_.size() + 1)
                return badFile("the row has ", cells.size() - 1, " values, and the header ", keys_.size(),
                               " keys");
            std::vector<std::pair<float, float>> points;
            for (std::size_t i = 1; i < cells.size(); ++i) {
                if (!cells[i].empty())
                    THRONG_TRY(readNumber("value", cells[i], points.emplace_back(keys_[i - 1], 0).second));
            }
            THRONG_TRY(table.add(cells.front(), std::move(points)));
        }
    }

    /// After the last row.
    [[nodiscard]] Status checkMarks(const std::filesystem::path& path) const { return marks_.check(path); }

    [[nodiscard]] std::size_t line() const { return rows_.line(); }

private:
    Status readNumber(std::string_view what, const std::string& cell, float& number) {
        const std::optional<float> parsed = toCurveNumber(marks_.read(cell, line()));
        if (!parsed)
            return badFile("the ", what, " ", quote(cell), " is not a number within ", kMaxMagnitude);
        number = *parsed;
        return {};
    }

    CsvReader rows_;
    DecimalMarks marks_;
    std::vector<float> keys_;
};

Status readCsv(std::string_view text, const std::filesystem::path& path, Table& table) {
    std::pair<std::size_t, Status> likeliest = {
        0, locate(badFile("there is no header: a label, and then the keys"), path)};
    // Commas come last, since the others may have decimal ones.
    for (const char separator : {';', '\t', ','}) {
        CsvCurves csv(text, separator);
        const std::size_t width = csv.findHeader();
        if (width == 0) continue;
        Status status = csv.readKeys();
        if (status) {
            status = csv.readRows(table);
            return status ? csv.checkMarks(path) : locate(status, path, csv.line());
        }
        if (width > likeliest.first) likeliest = {width, locate(status, path, csv.line())};
    }
    return likeliest.second;
}

Status readJsonRow(const nlohmann::json& row, Table& table) {
    if (!row.is_object()) return badFile("it must be an object with a \"Name\" and a number for each key");
    std::string name;
    std::vector<std::pair<float, float>> points;
    for (const auto& [member, value] : row.items()) {
        if (lowerCase(member) == "name") {
            name = value.is_string() ? value.get<std::string>() : value.is_number() ? value.dump() : "";
            continue;
        }
        const std::optional<float> key = toCurveNumber(parseNumber<double>(member));
        if (!key) return badFile("the member ", quote(member), " is neither \"Name\" nor a number");
        if (value.is_null()) continue;
        const std::optional<float> number =
            toCurveNumber(value.is_number()   ? value.get<double>()
                          : value.is_string() ? parseNumber<double>(value.get<std::string>())
                                              : std::nullopt);
        if (!number)
            return badFile("the value for the key ", *key, " is not a number within ", kMaxMagnitude);
        points.emplace_back(*key, *number);
    }
    return table.add(std::string(trimmed(name)), std::move(points));
}

Status readJson(std::string_view text, Table& table) {
    nlohmann::json rows;
    try {
        rows = nlohmann::json::parse(text, nullptr, true, true);
    } catch (const nlohmann::json::exception& error) {
        const std::string_view cause = error.what();
        return badFile(cause.substr(cause.find("] ") + 2));
    }
    if (!rows.is_array()) return badFile("a curve table in JSON is a list of rows");
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (const Status status = readJsonRow(rows[i], table); !status)
            return badFile("row ", i + 1, ": ", status.message());
    }
    return {};
}

}  // namespace

Result<std::vector<CurveDef>> loadCurveTable(const std::filesystem::path& path, Interpolation interpolation) {
    return guarded([&]() -> Result<std::vector<CurveDef>> {
        const Result<std::string> text = readText(path);
        THRONG_TRY(text.status());
        Table table;
        THRONG_TRY(lowerCaseExtension(path) == ".json" ? locate(readJson(*text, table), path)
                                                       : readCsv(*text, path, table));
        if (table.curves.empty()) return locate(badFile("the table has no rows"), path);
        for (CurveDef& curve : table.curves) curve.interpolation = interpolation;
        return std::move(table.curves);
    });
}

}  // namespace throng::io
