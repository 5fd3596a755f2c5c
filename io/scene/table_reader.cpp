#include "io/scene/table_reader.hpp"

#include <algorithm>
#include <cmath>

#include "io/base/files.hpp"
#include "throng/spelling.hpp"

namespace throng::io {
namespace {

std::string describe(const toml::node& node) {
    std::string text;
    if (const auto* string = node.as_string()) return "the text " + quote(string->get());
    if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
    if (const auto* array = node.as_array()) return "a list of " + std::to_string(array->size());
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) {
        appendText(text, real->get());
        return text;
    }
    return node.is_table() ? "a table" : "a date or time";
}

}  // namespace

std::optional<bool> TableReader::boolean(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    return node->is_boolean() ? node->value<bool>() : mistyped(*node, key, "true or false");
}

std::optional<std::string> TableReader::text(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    return node->is_string() ? node->value<std::string>() : mistyped(*node, key, "text in quotes");
}

std::optional<std::int64_t> TableReader::integer(std::string_view key, std::int64_t low, std::int64_t high) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    std::int64_t value = 0;
    if (const auto* exact = node->as_integer()) {
        value = exact->get();
    } else if (const auto* real = node->as_floating_point();
               real != nullptr && std::abs(real->get()) < 0x1p53 && std::trunc(real->get()) == real->get()) {
        value = static_cast<std::int64_t>(real->get());  // such as 1e6
    } else {
        return mistyped(*node, key, "a whole number");
    }
    const Status inRange = checkRange(key, value, low, high);
    record(inRange, line(key));
    return inRange ? std::optional(value) : std::nullopt;
}

std::optional<double> TableReader::number(std::string_view key, double low, double high) {
    const toml::node* node = find(key);
    return node != nullptr ? toNumber(*node, key, low, high) : std::nullopt;
}

std::optional<Vec3d> TableReader::vector(std::string_view key, double limit) {
    const toml::node* node = find(key);
    return node != nullptr ? toVector(*node, key, limit) : std::nullopt;
}

std::vector<Vec3d> TableReader::vectors(std::string_view key, double limit) {
    std::vector<Vec3d> result;
    const toml::node* node = find(key);
    if (node == nullptr) return result;
    if (!node->is_array() || node->as_array()->empty() || !node->as_array()->front().is_array()) {
        mistyped(*node, key, "[[x, y, z], ...]");
        return result;
    }
    for (const toml::node& element : *node->as_array()) {
        const std::string what = std::string(key) + "[" + std::to_string(result.size()) + "]";
        result.push_back(toVector(element, what, limit).value_or(Vec3d()));
    }
    return result;
}

std::vector<float> TableReader::numbers(std::string_view key, double limit) {
    std::vector<float> result;
    const toml::node* node = find(key);
    if (node == nullptr) return result;
    if (!node->is_array() || node->as_array()->empty()) {
        mistyped(*node, key, "a list of numbers");
        return result;
    }
    for (const toml::node& element : *node->as_array()) {
        const std::string what = std::string(key) + "[" + std::to_string(result.size()) + "]";
        result.push_back(static_cast<float>(toNumber(element, what, -limit, limit).value_or(0)));
    }
    return result;
}

std::vector<std::string_view> TableReader::keys() const {
    std::vector<std::string_view> names;
    for (const auto& [key, value] : table_) names.push_back(key.str());
    std::ranges::sort(names, std::less(),
                      [&](std::string_view name) { return table_.find(name)->first.source().begin; });
    return names;
}

std::optional<TableReader> TableReader::table(std::string_view key) {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const std::string title = "[" + std::string(key) + "]";
    if (!node->is_table()) return mistyped(*node, key, "one table, written " + title);
    return TableReader(*node->as_table(), *this, title);
}

std::vector<TableReader> TableReader::tables(std::string_view key) {
    std::vector<TableReader> result;
    const toml::node* node = find(key);
    if (node == nullptr) return result;
    const std::string title = parent_ == nullptr ? "[[" + std::string(key) + "]]" : std::string(key);
    const toml::array* array = node->as_array();
    if (array == nullptr || !(array->empty() || array->is_array_of_tables())) {
        mistyped(*node, key, "a list of tables, written " + (parent_ == nullptr ? title : "[{ ... }, ...]"));
        return result;
    }
    for (const toml::node& element : *array) result.push_back(TableReader(*element.as_table(), *this, title));
    return result;
}

std::vector<std::string> TableReader::texts(std::string_view key) {
    std::vector<std::string> result;
    each(key, [&](const std::string& text) { result.push_back(text); }, {});
    return result;
}

void TableReader::readInner(const toml::table& table, std::string_view key, const ReadTable& read) {
    TableReader inner(table, *this, std::string(key));
    inner.isValue_ = true;
    read(inner);
    if (fault_) fault_ = inner.finish();
}

void TableReader::within(std::string_view key, const ReadTable& read) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    if (node->is_table()) return readInner(*node->as_table(), key, read);
    mistyped(*node, key, "a table, written { ... }");
}

void TableReader::each(std::string_view key, const std::function<void(const std::string&)>& readText,
                       const ReadTable& readTable) {
    const auto read = [&](const toml::node& node, const std::string& what) {
        if (node.is_string() && readText) return readText(node.as_string()->get());
        if (node.is_table() && readTable) return readInner(*node.as_table(), key, readTable);
        mistyped(node, what,
                 !readTable  ? "text in quotes"
                 : !readText ? "a table, written { ... }"
                             : "text in quotes or a table");
    };
    const toml::node* node = find(key);
    if (node == nullptr) return;
    if (!node->is_array()) return read(*node, std::string(key));
    for (std::size_t i = 0; i < node->as_array()->size(); ++i)
        read((*node->as_array())[i], std::string(key) + "[" + std::to_string(i) + "]");
}

void TableReader::refuseIfUnread(std::string_view key, const std::string& cause) {
    if (!knows(key) && find(key) != nullptr) refuse(key, cause);
}

void TableReader::refuse(std::string_view key, const std::string& cause) {
    record(badFile(cause), line(key));
}

void TableReader::require(std::string_view key) {
    if (!has(key)) refuse(key, title_ + " needs " + quote(key));
}

std::size_t TableReader::line(std::string_view key) const {
    if (const auto entry = table_.find(key); entry != table_.end()) return entry->first.source().begin.line;
    return parent_ != nullptr ? table_.source().begin.line : 0;
}

Status TableReader::finish() const {
    // The table is sorted by name, and the first in the file is the one to report.
    std::optional<std::string_view> unknown;
    std::vector<std::string_view> known = knownKeys_;  // as many as there are, if they are names
    std::ranges::sort(known);
    for (const auto& [key, value] : table_) {
        if (!std::ranges::binary_search(known, key.str()) && (!unknown || line(key.str()) < line(*unknown)))
            unknown = key.str();
    }
    if (!unknown) return fault_;
    const bool misplaced = parent_ != nullptr && !isValue_ && parent_->knows(*unknown);
    return locate(
        badFile("unknown key ", quote(*unknown), " in ", title_, "; the nearest known key is ",
                quote(nearestWord(*unknown, knownKeys_)), misplaced ? ", or move it above this table" : ""),
        file_, line(*unknown));
}

const toml::node* TableReader::find(std::string_view key) {
    knownKeys_.push_back(key);
    return table_.get(key);
}

bool TableReader::knows(std::string_view key) const { return std::ranges::count(knownKeys_, key) > 0; }

std::optional<std::size_t> TableReader::choose(std::string_view key,
                                               std::span<const std::string_view> names) {
    const std::optional<std::string> value = text(key);
    if (!value) return std::nullopt;
    if (const auto found = std::ranges::find(names, *value); found != names.end())
        return found - names.begin();
    std::string options;
    for (std::size_t i = 0; i < names.size(); ++i) {
        options.append(i == 0 ? "" : i + 1 < names.size() ? ", " : " or ").append(quote(names[i]));
    }
    record(badFile(key, " is ", quote(*value), "; it must be ", options), line(key));
    return std::nullopt;
}

std::optional<double> TableReader::toNumber(const toml::node& node, std::string_view what, double low,
                                            double high) {
    if (!node.is_number()) return mistyped(node, what, "a number");
    const double value =
        node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.as_floating_point()->get();
    if (std::isnan(value)) return mistyped(node, what, "a number");
    const Status inRange = checkRange(what, value, low, high);
    record(inRange, node.source().begin.line);
    return inRange ? std::optional(value) : std::nullopt;
}

std::optional<Vec3d> TableReader::toVector(const toml::node& node, std::string_view what, double limit) {
    const toml::array* array = node.as_array();
    if (array == nullptr || array->size() != 3) return mistyped(node, what, "[x, y, z]");
    Vec3d result;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> part =
            toNumber((*array)[axis], std::string(what) + '.' + "xyz"[axis], -limit, limit);
        if (!part) return std::nullopt;
        result[axis] = *part;
    }
    return result;
}

std::nullopt_t TableReader::mistyped(const toml::node& node, std::string_view what, std::string_view wanted) {
    record(badFile(what, " is ", describe(node), "; it must be ", wanted), node.source().begin.line);
    return std::nullopt;
}

void TableReader::record(const Status& fault, std::size_t line) {
    if (fault_) fault_ = locate(fault, file_, line);
}

}  // namespace throng::io
