// What reports for people have in common.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace throng::command {

/// Such as "50,000".
std::string grouped(std::uint64_t number);
/// Such as "50,000 characters" or "1 tick".
std::string counted(std::uint64_t count, std::string_view noun);
std::string millisecondsText(double milliseconds);
std::string hashText(std::uint64_t hash);
std::string joined(const std::vector<std::string_view>& parts, std::string_view separator);

/// Quoted if need be, and kept from being read as a spreadsheet's formula.
std::string csvCell(std::string_view text);

/// Columns as wide as their cells. One that has no cells under its heading is left out.
class TextTable {
public:
    /// A heading that starts with '<' is of a column that is aligned left.
    explicit TextTable(std::vector<std::string> headings);

    /// Cells that are missing are empty.
    void add(std::vector<std::string> cells);
    [[nodiscard]] std::string text() const;

private:
    std::vector<bool> alignsLeft_;
    std::vector<std::vector<std::string>> rows_;
};

}  // namespace throng::command
