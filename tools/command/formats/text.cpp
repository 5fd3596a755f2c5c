#include "tools/command/formats/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace throng::command {

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string millisecondsText(double milliseconds) { return fmt::format("{:.3f}", milliseconds); }

std::string hashText(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string joined(const std::vector<std::string_view>& parts, std::string_view separator) {
    std::string text;
    for (const std::string_view part : parts) text.append(text.empty() ? "" : separator).append(part);
    return text;
}

std::string csvCell(std::string_view text) {
    const bool isFormula = text.find_first_of("=+-@\t\r") == 0;
    if (!isFormula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string(text);
    std::string cell = isFormula ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

TextTable::TextTable(std::vector<std::string> headings) {
    for (std::string& heading : headings) {
        alignsLeft_.push_back(heading.starts_with('<'));
        if (alignsLeft_.back()) heading.erase(0, 1);
    }
    rows_.push_back(std::move(headings));
}

void TextTable::add(std::vector<std::string> cells) {
    cells.resize(alignsLeft_.size());
    rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
    std::vector<std::size_t> widths(alignsLeft_.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (std::size_t row = 1; row < rows_.size(); ++row) {
            if (!rows_[row][column].empty())
                widths[column] =
                    std::max({widths[column], rows_[row][column].size(), rows_[0][column].size()});
        }
    }
    std::string text;
    for (const std::vector<std::string>& cells : rows_) {
        for (std::size_t column = 0; column < widths.size(); ++column) {
            if (widths[column] == 0) continue;
            const std::string padding(widths[column] - cells[column].size(), ' ');
            text += (alignsLeft_[column] ? cells[column] + padding : padding + cells[column]) + "  ";
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

}  // namespace throng::command
