// Typed, range-checked access to one TOML table.
#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "throng/math.hpp"
#include "throng/status.hpp"

namespace throng::io {

struct NamedFunction;

/// A failure's message starts with the source and line.
Result<toml::table> parseToml(std::string_view text, const std::filesystem::path& source);

/// Each getter returns nothing for a key that is absent or wrong, and remembers the first fault, so that
/// callers read as a list of keys. The keys asked for are the known ones: ask for all, every time.
class TableReader {
public:
    /// The table and path must outlive the reader, and the reader those of its inner tables.
    TableReader(const toml::table& root, const std::filesystem::path& file,
                const std::vector<NamedFunction>* functions = nullptr)
        : table_(root), file_(file), functions_(functions) {}

    std::optional<bool> boolean(std::string_view key);
    std::optional<std::string> text(std::string_view key);
    std::optional<std::int64_t> integer(std::string_view key, std::int64_t low, std::int64_t high);
    std::optional<double> number(std::string_view key, double low, double high);
    /// [x, y, z], each no further from zero than `limit`.
    std::optional<Vec3d> vector(std::string_view key, double limit);
    std::vector<Vec3d> vectors(std::string_view key, double limit);
    std::vector<float> numbers(std::string_view key, double limit);
    std::optional<TableReader> table(std::string_view key);
    std::vector<TableReader> tables(std::string_view key);

    /// One text, or a list of them.
    std::vector<std::string> texts(std::string_view key);

    // These two finish the inner tables, whose faults become this one's.
    using ReadTable = std::function<void(TableReader&)>;
    void within(std::string_view key, const ReadTable& read);
    /// Reads a list, or a lone element, in order. Texts or tables are refused if their function is empty.
    void each(std::string_view key, const std::function<void(const std::string&)>& readText,
              const ReadTable& readTable);

    /// One of the named values.
    template <class T>
    std::optional<T> choice(std::string_view key,
                            std::initializer_list<std::pair<std::string_view, T>> options) {
        std::vector<std::string_view> names;
        for (const auto& option : options) names.push_back(option.first);
        const std::optional<std::size_t> index = choose(key, names);
        return index ? std::optional(options.begin()[*index].second) : std::nullopt;
    }

    /// Knows a key that has not been asked for, and refuses it with this cause.
    void refuseIfUnread(std::string_view key, const std::string& cause);

    /// Records a fault at the key's line, or at the table's if the key is absent.
    void refuse(std::string_view key, const std::string& cause);
    void require(std::string_view key);

    [[nodiscard]] bool has(std::string_view key) const { return table_.contains(key); }
    [[nodiscard]] bool hasTable(std::string_view key) const { return table_[key].is_table(); }
    [[nodiscard]] bool hasText(std::string_view key) const { return table_[key].is_string(); }
    /// For a table whose keys are names, in the file's order. They last as long as it does.
    [[nodiscard]] std::vector<std::string_view> keys() const;
    /// The key's line, or the table's if the key is absent; 0 for the root table.
    [[nodiscard]] std::size_t line(std::string_view key = {}) const;

    /// Those that the text may call. Null for a scene, which has none.
    [[nodiscard]] const std::vector<NamedFunction>* functions() const { return functions_; }

    /// The place of the first that has this name. The list is indexed as it grows, for as long as the root
    /// reader lives.
    template <class Named>
    [[nodiscard]] std::optional<std::size_t> findNamed(const std::vector<Named>& all,
                                                       std::string_view name) const {
        if (parent_ != nullptr) return parent_->findNamed(all, name);
        NameIndex& index = indices_[&all];
        for (; index.count < all.size(); ++index.count)
            index.places.try_emplace(all[index.count].name, index.count);
        const auto found = index.places.find(name);
        return name.empty() || found == index.places.end() ? std::nullopt : std::optional(found->second);
    }

    /// An unknown key, since a misspelling causes other faults, or else the first fault.
    [[nodiscard]] Status finish() const;

private:
    struct NameIndex {
        std::map<std::string, std::size_t, std::less<>> places;
        std::size_t count = 0;
    };

    TableReader(const toml::table& table, const TableReader& parent, std::string title)
        : table_(table),
          file_(parent.file_),
          functions_(parent.functions_),
          parent_(&parent),
          title_(std::move(title)) {}

    const toml::node* find(std::string_view key);
    std::optional<std::size_t> choose(std::string_view key, std::span<const std::string_view> names);
    void readInner(const toml::table& table, std::string_view key, const ReadTable& read);
    std::optional<double> toNumber(const toml::node& node, std::string_view what, double low, double high);
    std::optional<Vec3d> toVector(const toml::node& node, std::string_view what, double limit);
    std::nullopt_t mistyped(const toml::node& node, std::string_view what, std::string_view wanted);
    void record(const Status& fault, std::size_t line);
    [[nodiscard]] bool knows(std::string_view key) const;

    const toml::table& table_;
    const std::filesystem::path& file_;
    const std::vector<NamedFunction>* functions_;
    const TableReader* parent_ = nullptr;
    bool isValue_ = false;  ///< so no key of its parent's can have slipped under its heading
    std::string title_ = "the scene";
    std::vector<std::string_view> knownKeys_;  ///< string literals, or the table's own
    Status fault_;
    mutable std::map<const void*, NameIndex> indices_;  ///< the root's, by the address of the list
};

/// Zero if the key is absent.
inline Vec3 readVec3(TableReader& table, std::string_view key, double limit) {
    const Vec3d v = table.vector(key, limit).value_or(Vec3d());
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline void readFlag(TableReader& table, std::string_view key, bool& value) {
    value = table.boolean(key).value_or(value);
}

inline std::vector<Vec3> readVec3s(TableReader& table, std::string_view key, double limit) {
    std::vector<Vec3> result;
    for (const Vec3d v : table.vectors(key, limit))
        result.push_back({static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)});
    return result;
}

/// [pitch, yaw, roll].
inline std::optional<Rotator> readRotator(TableReader& table, std::string_view key, double limit) {
    const Vec3 angles = readVec3(table, key, limit);
    return table.has(key) ? std::optional(Rotator{angles.x, angles.y, angles.z}) : std::nullopt;
}

inline void readInt(TableReader& table, std::string_view key, int& value, int low, int high) {
    value = static_cast<int>(table.integer(key, low, high).value_or(value));
}

template <class T>
void readChoice(TableReader& table, std::string_view key, T& value,
                std::initializer_list<std::pair<std::string_view, T>> options) {
    value = table.choice<T>(key, options).value_or(value);
}

/// One bit a layer or a group, or any other 32-bit word. Leaves the value alone if the key is absent.
inline void readWord(TableReader& table, std::string_view key, std::uint32_t& value) {
    value = static_cast<std::uint32_t>(table.integer(key, 0, ~std::uint32_t{0}).value_or(value));
}

/// Leaves the value alone if the key is absent.
inline void readFloat(TableReader& table, std::string_view key, float& value, double low, double high) {
    value = static_cast<float>(table.number(key, low, high).value_or(value));
}

}  // namespace throng::io
