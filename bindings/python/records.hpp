// Tables between C++ structs and NumPy: record arrays out, and a column at a time in. These need the GIL.
#pragma once

#include "bindings/python/objects.hpp"

namespace throng::python {

struct Records : nb::object {
    NB_OBJECT_DEFAULT(Records, object, "throng.Records", ArrayOrNone::isAnything)
};

template <class T>
inline constexpr bool kIsHandle = false;
template <class Tag>
inline constexpr bool kIsHandle<Handle<Tag>> = true;

/// Builds a record array from some rows' fields. Numbers, vectors and characters become NumPy's own types.
/// Names, modes and other handles become Python objects, one for each distinct value.
template <class Row>
class Table {
public:
    explicit Table(const std::vector<Row>& rows) : rows_(rows) {}

    /// `get` is a member, or a function of a row.
    template <class Get>
    Table& field(const char* label, Get get) {
        using T = std::remove_cvref_t<std::invoke_result_t<Get, const Row&>>;
        if constexpr (std::is_same_v<T, MovementMode> || std::is_same_v<T, std::string>) {
            addObjects(label, get, [](const T& value) { return nb::cast(value); });
        } else if constexpr (std::is_enum_v<T>) {
            addObjects(label, get, [](T value) { return nb::cast(name(value)); });
        } else if constexpr (kIsHandle<T> && !std::is_same_v<T, Character>) {
            addObjects(
                label, [&](const Row& row) { return std::bit_cast<std::uint64_t>(std::invoke(get, row)); },
                [](std::uint64_t bits) { return nb::cast(std::bit_cast<T>(bits)); });
        } else {
            std::vector<Stored<T>> column(rows_.size());
            for (std::size_t i = 0; i < rows_.size(); ++i) column[i] = {std::invoke(get, rows_[i])};
            columns_[label] = toNumpy(std::move(column));
        }
        return *this;
    }

    /// For an enumeration that has no name() of its own.
    template <class Get>
    Table& field(const char* label, Get get, const Names& names) {
        addObjects(label, get, [&](auto value) { return nb::cast(names[static_cast<std::size_t>(value)]); });
        return *this;
    }

    /// make(value) gives the Python object for what get(row) does.
    template <class Get, class Make>
    Table& addObjects(const char* label, const Get& get, const Make& make) {
        std::map<std::remove_cvref_t<std::invoke_result_t<Get, const Row&>>, nb::object> made;
        nb::list column;
        for (const Row& row : rows_) {
            const auto [entry, isNew] = made.try_emplace(std::invoke(get, row));
            if (isNew) entry->second = make(entry->first);
            column.append(entry->second);
        }
        columns_[label] = column;
        return *this;
    }

    /// A column with `width` numbers in each row.
    Table& addMatrix(const char* label, std::span<const float> numbers, std::size_t width) {
        columns_[label] = toNumpy(std::vector(numbers.begin(), numbers.end()), {rows_.size(), width});
        return *this;
    }

    [[nodiscard]] Records records(const char* rowClass = "Record") const {
        const nb::module_ module = nb::module_::import_("throng._records");
        return nb::borrow<Records>(
            module.attr("from_columns")(module.attr(rowClass), rows_.size(), columns_));
    }

private:
    const std::vector<Row>& rows_;
    nb::dict columns_;
};

/// Sets one field of every row from an argument. None leaves it as it is.
template <class Row, class T>
void fillColumn(std::vector<Row>& rows, T Row::* field, const nb::object& value, const char* name) {
    const Input<T> given(value, name, rows.size());
    const Strided<const T> each = given.each();
    for (std::size_t i = 0; i < each.size(); ++i) rows[i].*field = each[i];
}

/// Active effects or abilities, from their owners and serial numbers.
template <class Active>
std::vector<Active> lastingOf(const ArrayLike& characters, const ArrayLike& serials) {
    std::vector<Active> active(Characters(characters).size());
    fillColumn(active, &Active::owner, characters, "characters");
    fillColumn(active, &Active::serial, serials, "serials");
    return active;
}

/// A place as it is shown in a table: NaN if there is none.
inline Vec3d placeOrNan(const std::optional<Vec3d>& place) {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    return place.value_or(Vec3d{kNan, kNan, kNan});
}

}  // namespace throng::python
