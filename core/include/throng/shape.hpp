// What a type is made of, as tables that one encoder and one decoder follow. Hosts use notes.hpp.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "throng/arena.hpp"
#include "throng/handle.hpp"
#include "throng/strided.hpp"

namespace throng::detail {

/// Values that lie a fixed distance apart.
struct StridedRange {
    std::byte* first = nullptr;
    std::size_t count = 0, stride = 0;
};

struct Shape {
    enum class Kind : std::uint8_t {
        Integer,
        Real,
        Flag,
        Callback,  ///< only whether there is one is kept
        Blank,     ///< a place for a result; it takes a zero byte
        Skipped,
        Record,
        List,
    };
    using Getter = const Shape& (*)();
    struct Field {
        std::size_t offset;
        Getter shape;
    };

    Kind kind;
    std::size_t size;
    const void* defaults;

    // Of a record.
    std::string_view names;  ///< with ", " between them
    std::span<const Field> fields;

    // Of a list.
    Getter element = nullptr;
    std::size_t most = 0;
    StridedRange (*view)(const void* list) = nullptr;
    /// Gives it that many default elements.
    StridedRange (*refill)(void* list, std::size_t count, Arena& arena) = nullptr;
};

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
/// Declares the function that THRONG_SHAPE defines, so that each struct's fields are compiled once.
template <class T>
struct RecordTag {
    friend const Shape& recordShape(RecordTag);
};
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

/// Names all of a struct's members, in order, so one that gains a member no longer compiles. Files hold these
/// names: they never change, and new ones go last. Use it in throng::detail.
#define THRONG_SHAPE(Type, ...)                                                                           \
    const Shape& recordShape(RecordTag<Type>) {                                                           \
        const auto& [__VA_ARGS__] = defaultOf<Type>();                                                    \
        static const auto kFields = fieldsOf(&defaultOf<Type>(), __VA_ARGS__);                            \
        static const Shape kShape = {Shape::Kind::Record, sizeof(Type), &defaultOf<Type>(), #__VA_ARGS__, \
                                     kFields};                                                            \
        return kShape;                                                                                    \
    }                                                                                                     \
    static_assert(true)

template <class T>
const Shape& shapeOf();

template <class T>
const T& defaultOf() {
    static const T kDefault = {};
    return kDefault;
}

template <class... Members>
auto fieldsOf(const void* record, const Members&... members) {
    const auto* const start = static_cast<const char*>(record);
    return std::array{Shape::Field{static_cast<std::size_t>(reinterpret_cast<const char*>(&members) - start),
                                   shapeOf<Members>}...};
}

template <class T>
StridedRange stridedRangeOf(const T* first, std::size_t count, std::size_t stride = sizeof(T)) {
    return {reinterpret_cast<std::byte*>(const_cast<T*>(first)), count, stride};
}

template <class T>
const Shape& blankShape() {
    static const Shape kShape = {Shape::Kind::Blank, sizeof(T), &defaultOf<T>()};
    return kShape;
}

/// How a kind of list is read and filled.
template <class List>
struct ListTraits;

template <class List>
struct ResizableList {
    static constexpr Shape::Getter kElement = shapeOf<typename List::value_type>;
    static StridedRange view(const List& list) { return stridedRangeOf(list.data(), list.size()); }
    static void refill(List& list, std::size_t count, Arena& /*arena*/) { list.assign(count, {}); }
};
template <class T>
struct ListTraits<std::vector<T>> : ResizableList<std::vector<T>> {};
template <>
struct ListTraits<std::string> : ResizableList<std::string> {};

/// One that may be written to is a place for results, so only its length counts.
template <class List, class T>
struct BorrowedList {
    static const Shape& element() {
        if constexpr (std::is_const_v<T>) {
            return shapeOf<std::remove_const_t<T>>();
        } else {
            return blankShape<T>();
        }
    }
    static constexpr Shape::Getter kElement = element;
    static StridedRange view(const List& list) { return stridedRangeOf(list.data(), list.size()); }
    static void refill(List& list, std::size_t count, Arena& arena) {
        list = List(arena.make<std::remove_const_t<T>>(count).data(), count);
    }
};
template <class T>
struct ListTraits<std::span<T>> : BorrowedList<std::span<T>, T> {};
template <>
struct ListTraits<std::string_view> : BorrowedList<std::string_view, const char> {};
template <class T>
struct ListTraits<Strided<T>> : BorrowedList<Strided<T>, T> {
    static StridedRange view(const Strided<T>& list) {
        return stridedRangeOf(list.first(), list.size(), list.strideBytes());
    }
};

template <class T, std::size_t kCount>
struct ListTraits<std::array<T, kCount>> {
    static constexpr Shape::Getter kElement = shapeOf<T>;
    static constexpr std::size_t kMost = kCount;
    static StridedRange view(const std::array<T, kCount>& list) {
        return stridedRangeOf(list.data(), kCount);
    }
    static void refill(std::array<T, kCount>& list, std::size_t /*count*/, Arena& /*arena*/) { list = {}; }
};

template <class T>
struct ListTraits<std::optional<T>> {
    static constexpr Shape::Getter kElement = shapeOf<T>;
    static constexpr std::size_t kMost = 1;
    static StridedRange view(const std::optional<T>& list) {
        return list ? stridedRangeOf(&*list, 1) : StridedRange();
    }
    static void refill(std::optional<T>& list, std::size_t count, Arena& /*arena*/) {
        list = count == 0 ? std::nullopt : std::optional(defaultOf<T>());
    }
};

/// A variant is a record with a list of none or one for each alternative.
template <class Variant, std::size_t kIndex>
struct Alternative {
    static constexpr Shape::Getter kElement = shapeOf<std::variant_alternative_t<kIndex, Variant>>;
    static constexpr std::size_t kMost = 1;
    static StridedRange view(const Variant& list) {
        return stridedRangeOf(std::get_if<kIndex>(&list), list.index() == kIndex ? 1 : 0);
    }
    static void refill(Variant& list, std::size_t count, Arena& /*arena*/) {
        if (count != 0) list.template emplace<kIndex>();
    }
};

template <class List, class Traits>
const Shape& listShape() {
    static const Shape kShape = [] {
        Shape shape = {Shape::Kind::List, sizeof(List), &defaultOf<List>()};
        shape.element = Traits::kElement;
        shape.most = ~std::uint32_t{0};
        if constexpr (requires { Traits::kMost; }) shape.most = Traits::kMost;
        shape.view = [](const void* list) { return Traits::view(*static_cast<const List*>(list)); };
        shape.refill = [](void* list, std::size_t count, Arena& arena) {
            Traits::refill(*static_cast<List*>(list), count, arena);
            return Traits::view(*static_cast<const List*>(list));
        };
        return shape;
    }();
    return kShape;
}

template <class Variant, std::size_t... kIndices>
const Shape& variantShape(std::index_sequence<kIndices...> /*indices*/) {
    static_assert(sizeof...(kIndices) <= 24);
    static constexpr Shape::Field kFields[] = {{0, listShape<Variant, Alternative<Variant, kIndices>>}...};
    static const Shape kShape = {
        Shape::Kind::Record, sizeof(Variant), &defaultOf<Variant>(),
        "0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23", kFields};
    return kShape;
}

template <class T>
inline constexpr bool kIsHandle = false;
template <class Tag>
inline constexpr bool kIsHandle<Handle<Tag>> = true;
/// Stands for them all.
using AnyHandle = Handle<void>;

template <class T>
const Shape& shapeOf() {
    using Kind = Shape::Kind;
    if constexpr (std::is_scalar_v<T> || std::is_empty_v<T> || std::is_same_v<T, Runtime>) {
        constexpr Kind kKind = std::is_same_v<T, bool>                        ? Kind::Flag
                               : std::is_floating_point_v<T>                  ? Kind::Real
                               : std::is_integral_v<T> || std::is_enum_v<T>   ? Kind::Integer
                               : std::is_function_v<std::remove_pointer_t<T>> ? Kind::Callback
                                                                              : Kind::Skipped;
        static const Shape kShape = {kKind, sizeof(T), static_cast<const void*>(&defaultOf<T>())};
        return kShape;
    } else if constexpr (kIsHandle<T>) {
        return recordShape(RecordTag<AnyHandle>());
    } else if constexpr (requires { ListTraits<T>::kElement; }) {
        return listShape<T, ListTraits<T>>();
    } else if constexpr (requires { std::variant_size<T>::value; }) {
        return variantShape<T>(std::make_index_sequence<std::variant_size_v<T>>());
    } else {
        return recordShape(RecordTag<T>());
    }
}

}  // namespace throng::detail
