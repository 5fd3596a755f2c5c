// A class lists its state once, in a static visitState(archive). Copying, encoding, decoding, hashing and
// comparing are each a pass over those lists.
#pragma once

#include <functional>

#include "core/base/handle_table.hpp"
#include "core/codec/copier.hpp"
#include "core/codec/stored_fields.hpp"
#include "throng/geometry.hpp"
#include "throng/level.hpp"
#include "throng/state_visitor.hpp"

namespace throng::detail {

/// Far beyond anywhere that a world is used, yet still safe for the kernels, in cm.
inline constexpr float kFarthest = 1e11F;

template <class T>
using Rows = std::span<const T>;

struct ArchivePass {
    enum class Mode : std::uint8_t { Reserve, Copy, Save, Load, Hash };

    Mode mode;
    std::string_view group;  ///< of a file, that names are in

    // Reserve and Copy.
    Copier* copier = nullptr;
    bool isRestoring = false;

    // Save and Load.
    Arena* arena = nullptr;
    FieldWriter* writer = nullptr;
    FieldReader* reader = nullptr;
    std::uint32_t revision = 0;                          ///< of the simulation that wrote the file
    std::span<const Piece> streamed;                     ///< that the file may name, beside the level's own
    const HandleTable<Character>* characters = nullptr;  ///< of the target

    // Hash.
    std::uint64_t hash = 0;
    StateVisitor* visitor = nullptr;  ///< if there is one, it is shown the values instead

    /// These add nothing for a value that is `unset`.
    void hashField(std::string_view name, const Shape& shape, const void* value, const void* unset);
    void hashCharacter(std::uint32_t id, Phase phase, std::string_view name, const Shape& shape,
                       const void* value);
};

/// What a file holds of a value: for an array, a span of it.
template <class T>
T storedForm(const T& value) {
    return value;
}
template <class T>
Rows<T> storedForm(const std::span<T>& rows) {
    return rows;
}
template <class T>
Rows<T> storedForm(const Array<T>& array) {
    return array;
}
template <class T>
void storedForm(Array<T>&&) = delete;  // the span would dangle

struct StoredHandles {
    Rows<std::uint32_t> generations;
    Rows<std::uint32_t> free;  ///< the last is the next to be issued
};

/// One pass at one object. A `member` below is a pointer to one, or a function that takes the object and
/// returns a reference. A stored value is a number, a struct with a THRONG_SHAPE, or an Array of those. Files
/// hold the names, so they never change.
template <class T>
class Archive {
    template <class Member>
    using TypeOf = std::remove_cvref_t<std::invoke_result_t<Member, T&>>;
    template <class Member>
    using StoredAs = decltype(storedForm(std::declval<const TypeOf<Member>&>()));

public:
    Archive(ArchivePass& pass, const T& source, T* target) : pass_(pass), source_(source), target_(target) {}

    /// The first of a copy's two passes. It may throw std::bad_alloc, and must leave every value as it was.
    [[nodiscard]] bool isReserving() const { return pass_.mode == ArchivePass::Mode::Reserve; }
    /// The second, which must not fail.
    [[nodiscard]] bool isCopying() const { return pass_.mode == ArchivePass::Mode::Copy; }
    /// In either, whether the target is a world that will step, and not a snapshot's.
    [[nodiscard]] bool isRestoring() const { return pass_.isRestoring; }
    [[nodiscard]] bool isSaving() const { return pass_.mode == ArchivePass::Mode::Save; }
    /// It must demand() whatever a step takes for granted, and rebuild what is only copied.
    [[nodiscard]] bool isLoading() const { return pass_.mode == ArchivePass::Mode::Load; }
    /// It must not allocate.
    [[nodiscard]] bool isHashing() const { return pass_.mode == ArchivePass::Mode::Hash; }

    /// What is read. In a load it is the host's object, which has the definitions.
    [[nodiscard]] const T& source() const { return source_; }
    /// What a copy or a load writes. In a load it is new and has no definitions, and is then copied.
    [[nodiscard]] T& target() const { return *target_; }
    [[nodiscard]] ArchivePass& pass() const { return pass_; }
    /// In a save or a load.
    [[nodiscard]] Arena& arena() const { return *pass_.arena; }

    /// Copied, stored and hashed. While it is `unset` it adds nothing to a hash or a file, and a file that
    /// lacks it gives it that value.
    template <class Member>
    void field(std::string_view name, Member member, const StoredAs<Member>& unset = {}) const {
        unhashed(name, member, unset);
        if (!isHashing()) return;
        const StoredAs<Member> value = storedForm(std::invoke(member, source_));
        pass_.hashField(name, shapeOf<StoredAs<Member>>(), &value, &unset);
    }

    /// A field that is an Array by character index, which `throng verify` can then name the character of. An
    /// index that is not in use must have the default element. A load leaves the array empty if all have, and
    /// otherwise with an element for each index.
    template <class Member>
    void byCharacter(Phase phase, std::string_view name, Member member) const {
        using Element = typename TypeOf<Member>::value_type;
        const auto isSet = [](const Element& own) {
            return !areAlike(shapeOf<Element>(), &own, &defaultOf<Element>());
        };
        copied(member);
        const Rows<Element> all = std::invoke(member, source_);
        for (std::uint32_t id = 0; isHashing() && id < all.size(); ++id)
            hashCharacter(id, phase, name, all[id]);
        const Rows<Element> loaded = stored(
            name, [&] { return all.first(all.rend() - std::find_if(all.rbegin(), all.rend(), isSet)); });
        if (loaded.empty()) return;
        for (std::uint32_t id = 0; id < loaded.size(); ++id) {
            if (id >= pass_.characters->indexLimit() || (isSet(loaded[id]) && !pass_.characters->at(id)))
                damaged("the field ", name, " has an unknown character");
        }
        std::invoke(member, *target_).assign(loaded.begin(), loaded.end());
        std::invoke(member, *target_).resize(pass_.characters->indexLimit(), Element());
    }

    /// Copied and stored.
    template <class Member>
    void unhashed(std::string_view name, Member member, const StoredAs<Member>& unset = {}) const {
        copied(member);
        const StoredAs<Member> loaded =
            stored(name, [&] { return storedForm(std::invoke(member, source_)); }, unset);
        if (!isLoading()) return;
        if constexpr (std::is_same_v<StoredAs<Member>, TypeOf<Member>>) {
            std::invoke(member, *target_) = loaded;
        } else {
            std::invoke(member, *target_).assign(loaded.begin(), loaded.end());
        }
    }

    /// Only copied: caches, and whatever is stored in another form.
    template <class... Members>
    void copied(Members... members) const {
        if (pass_.copier != nullptr)
            ((*pass_.copier)(std::invoke(members, source_), std::invoke(members, *target_)), ...);
    }

    /// Only stored: a save writes describe(). Returns what a load has read, and otherwise `unset`.
    template <class Describe, class Value = decltype(storedForm(std::declval<Describe>()()))>
    Value stored(std::string_view name, const Describe& describe,
                 const std::type_identity_t<Value>& unset = {}) const {
        Value value = {};
        if (isSaving()) {
            value = storedForm(describe());
            if (!areAlike(shapeOf<Value>(), &value, &unset))
                pass_.writer->write(pass_.group, name, shapeOf<Value>(), &value);
        }
        return isLoading() && pass_.reader->read(pass_.group, name, shapeOf<Value>(), &value) ? value : unset;
    }

    /// Only hashed, while isHashing(): one character's value or span, unless that is the default or empty.
    /// Call it in the order of the ids.
    template <class Value>
    void hashCharacter(std::uint32_t id, Phase phase, std::string_view name, const Value& value) const {
        const auto form = storedForm(value);
        pass_.hashCharacter(id, phase, name, shapeOf<std::remove_const_t<decltype(form)>>(), &form);
    }

    /// A HandleTable, copied and stored. A file may have `most` indices.
    template <class Member>
    void handles(std::string_view name, Member member, std::size_t most) const {
        using Table = TypeOf<Member>;
        const Archive<Table> table = part(member);
        if (isReserving()) reserveFor(table.target().free_, table.source().indexLimit());
        table.copied(&Table::generations_, &Table::free_);
        const StoredHandles loaded =
            stored(name, [&] { return StoredHandles{table.source().generations_, table.source().free_}; });
        if (isLoading()) loadHandles(loaded, most, table.target().generations_, table.target().free_);
    }

    template <class Member>
    [[nodiscard]] Archive<TypeOf<Member>> part(Member member) const {
        return {pass_, std::invoke(member, source_),
                target_ != nullptr ? &std::invoke(member, *target_) : nullptr};
    }
    /// The same object, as a base or a derived class.
    template <class Other>
    [[nodiscard]] Archive<Other> as() const {
        return {pass_, static_cast<const Other&>(source_), static_cast<Other*>(target_)};
    }
    /// Members that have a visitState() of their own.
    template <class... Members>
    void visit(Members... members) const {
        (TypeOf<Members>::visitState(part(members)), ...);
    }

    /// Copies an Array whose elements own memory: make() gives an empty one, and visitElement(archive) lists
    /// what is in it.
    template <class Member, class Make, class Visit>
    void copiedEach(Member member, const Make& make, const Visit& visitElement) const {
        using Element = typename TypeOf<Member>::value_type;
        if (pass_.copier == nullptr) return;
        pass_.copier->nested(
            std::invoke(member, source_), std::invoke(member, *target_), make,
            [&](const Element& from, Element& to) { visitElement(Archive<Element>(pass_, from, &to)); });
    }

private:
    ArchivePass& pass_;
    const T& source_;
    T* target_;  ///< null in a save or a hash
};

/// Throws Unreadable.
void loadHandles(const StoredHandles& stored, std::size_t most, Array<std::uint32_t>& generations,
                 Array<std::uint32_t>& free);

/// The indices that are in use, ascending.
template <class HandleType>
Rows<std::uint32_t> liveIndices(const HandleTable<HandleType>& table, Arena& arena) {
    const std::span<std::uint32_t> indices = arena.allocate<std::uint32_t>(table.liveCount());
    for (std::uint32_t index = 0, count = 0; index < table.indexLimit(); ++index) {
        if (table.at(index)) indices[count++] = index;
    }
    return indices;
}

template <class HandleType>
bool isInUse(const HandleTable<HandleType>& table, std::uint32_t index) {
    return index < table.indexLimit() && table.at(index);
}

inline bool isNear(const Boundsd& box, double limit) {
    return isWithin(box.min, limit) && isWithin(box.max, limit);
}

/// Shows a visitor one character's values, in words.
struct FieldSplitter {
    StateVisitor& visitor;
    std::uint32_t id;

    template <class T>
    void operator()(Phase phase, std::string_view name, const Vector3<T>& vector) const {
        (*this)(phase, name, vector.x, "x");
        (*this)(phase, name, vector.y, "y");
        (*this)(phase, name, vector.z, "z");
    }

    template <class Number>
    void operator()(Phase phase, std::string_view name, Number number, std::string_view part = {}) const {
        using Type = StateField::Type;
        number += Number{0};  // makes the two zeros one
        if constexpr (sizeof number == sizeof(std::uint64_t)) {
            const auto bits = std::bit_cast<std::uint64_t>(number);
            visitor.visit(id, {phase, name, part, Type::Digest},
                          static_cast<std::uint32_t>(bits ^ bits >> 32));
        } else {
            visitor.visit(id, {phase, name, part, std::is_integral_v<Number> ? Type::Integer : Type::Float},
                          std::bit_cast<std::uint32_t>(number));
        }
    }
};

}  // namespace throng::detail
