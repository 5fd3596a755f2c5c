// The tree of tags, and compiled tests of the tags that something holds.
#pragma once

#include <algorithm>

#include "core/abilities/rules/name_table.hpp"
#include "throng/status.hpp"

namespace throng::detail::gameplay {

/// The root of the tree, which stands for no tag.
inline constexpr Id kNoTag = 0;

/// What the rules do with a tag.
enum TagUse : std::uint8_t {
    kAskedOfSource = 1,  ///< so specs capture it, and its children
    kAskedOfTarget = 2,
    kTriggers = 4,
    kChangesMobility = 8,
    kHandlesCues = 16,
    kReportsGains = 32,
    kReportsCounts = 64,
};

/// A tag's id is greater than its parent's.
class TagTree {
public:
    explicit TagTree(Allocator& allocator);

    /// With its parents. The name must have passed checkTagName(), and may be known already.
    Id add(std::string_view name);
    /// `from` must be new to redirects.
    void redirect(std::string_view from, Id to);
    [[nodiscard]] bool redirects(std::string_view name) const { return oldNames_.find(name) != kNoId; }
    /// kNoId if there is none.
    [[nodiscard]] Id find(std::string_view name) const;

    [[nodiscard]] const NameTable& names() const { return names_; }
    [[nodiscard]] Id parentOf(Id tag) const { return nodes_[tag].parent; }
    [[nodiscard]] bool isLeaf(Id tag) const { return nodes_[tag].isLeaf; }
    [[nodiscard]] bool isWithin(Id tag, Id ancestor) const {
        while (tag > ancestor) tag = parentOf(tag);
        return tag == ancestor;
    }

    /// From now until keep() or undo(), it notes what add(), redirect(), addUses() and hide() change.
    void beginTransaction();
    void keep();
    void undo();

    void addUses(Id tag, std::uint8_t more) { change(tag).uses |= more; }
    std::uint8_t& uses(Id tag) { return nodes_[tag].uses; }
    [[nodiscard]] std::uint8_t uses(Id tag) const { return nodes_[tag].uses; }
    void listen(Id tag, TagListening listening) {
        uses(tag) &= static_cast<std::uint8_t>(~(kReportsGains | kReportsCounts));
        if (listening != TagListening::Nothing)
            uses(tag) |= listening == TagListening::EveryCount ? kReportsCounts : kReportsGains;
    }
    /// The tag or its nearest ancestor that has any of these uses; kNoTag if none has.
    [[nodiscard]] Id nearestWith(Id tag, int anyUses) const {
        while (tag != kNoTag && (uses(tag) & anyUses) == 0) tag = parentOf(tag);
        return tag;
    }

    void hide(Id tag, Visibility visibility) {
        change(tag).visibility = std::max(nodes_[tag].visibility, visibility);
        for (; tag != kNoTag; tag = parentOf(tag))
            change(tag).below = std::max(nodes_[tag].below, visibility);
    }
    /// The narrowest of its own and its ancestors'.
    [[nodiscard]] Visibility visibilityOf(Id tag) const {
        Visibility narrowest = Visibility::Everyone;
        for (; tag != kNoTag; tag = parentOf(tag)) narrowest = std::max(narrowest, nodes_[tag].visibility);
        return narrowest;
    }
    /// Of all the tags that would satisfy a test for it.
    [[nodiscard]] Visibility narrowestWithin(Id tag) const {
        return std::max(visibilityOf(tag), nodes_[tag].below);
    }

private:
    struct Node {
        Id parent = kNoTag;
        std::uint8_t uses = 0;
        Visibility below = Visibility::Everyone;  ///< the narrowest of its own and its descendants'
        Visibility visibility = Visibility::Everyone;
        bool isLeaf = true;
    };
    Node& change(Id tag);

    NameTable names_, oldNames_;
    Pool<Node> nodes_;
    Pool<Id> newTags_;  ///< by old name
    // Before the transaction, if there is one.
    Id keptTags_ = 0, keptRedirects_ = 0;
    Array<std::pair<Id, Node>> keptNodes_;
};

/// A character keeps one for each tag that it has ever held, so that gaining it again cannot fail.
struct HeldTag {
    Id tag;
    std::uint32_t loose, granted;

    [[nodiscard]] std::uint32_t count() const { return loose + granted; }
};

/// A character's tags, or lists of them, or both.
struct TagView {
    std::span<const HeldTag> held;
    std::span<const Id> listed, alsoListed;

    [[nodiscard]] std::uint32_t count(const TagTree& tree, Id tag, bool exact = false) const {
        const auto counts = [&](Id own) { return exact ? own == tag : tree.isWithin(own, tag); };
        std::uint64_t total = 0;
        for (const HeldTag& entry : held)
            total += entry.count() != 0 && counts(entry.tag) ? entry.count() : 0;
        for (const Id own : listed) total += counts(own) ? 1 : 0;
        for (const Id own : alsoListed) total += counts(own) ? 1 : 0;
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(total, ~std::uint32_t{0}));
    }
    /// The first of `tags` that it has, or lacks; kNoTag if there is none.
    [[nodiscard]] Id firstOf(const TagTree& tree, std::span<const Id> tags, bool isHeld) const {
        for (const Id tag : tags) {
            if ((count(tree, tag) != 0) == isHeld) return tag;
        }
        return kNoTag;
    }
    [[nodiscard]] bool hasAny(const TagTree& tree, std::span<const Id> tags) const {
        return firstOf(tree, tags, true) != kNoTag;
    }
};

/// Queries and requirements. A test is an Id, and kNoId passes everything.
class TagTests {
public:
    explicit TagTests(Allocator& allocator) : nodes_(allocator), ids_(allocator) {}

    /// resolve(name) gives a tag's id. The query must have passed checkDepth().
    template <class Resolve>
    Id add(const TagQuery& query, const Resolve& resolve) {
        const Range tags = ids_.addEach(query.tags, resolve);
        const Range parts =
            ids_.addEach(query.queries, [&](const TagQuery& part) { return add(part, resolve); });
        return nodes_.add({query.kind, query.exact, tags, parts});
    }
    template <class Resolve>
    Id add(const TagRequirement& requirement, const Resolve& resolve) {
        std::array<Id, 2> parts = {};
        std::size_t count = 0;
        if (!requirement.forbidden.empty())
            parts[count++] =
                nodes_.add({TagQuery::Kind::None, false, ids_.addEach(requirement.forbidden, resolve)});
        if (requirement.query.kind != TagQuery::Kind::Empty) parts[count++] = add(requirement.query, resolve);
        if (count == 0 && requirement.required.empty()) return kNoId;
        const Range tags = ids_.addEach(requirement.required, resolve);
        return nodes_.add({TagQuery::Kind::All, false, tags,
                           ids_.addEach(std::span(parts).first(count), [](Id part) { return part; })});
    }
    [[nodiscard]] std::pair<Id, Id> size() const { return {nodes_.size(), ids_.size()}; }
    void truncate(std::pair<Id, Id> size) {
        nodes_.truncate(size.first);
        ids_.truncate(size.second);
    }
    static Status checkDepth(const TagQuery& query, int depth = 0);

    [[nodiscard]] bool passes(Id test, const TagTree& tree, const TagView& tags) const {
        return test == kNoId || matches(nodes_[test], tree, tags);
    }

private:
    struct Node {
        TagQuery::Kind kind = TagQuery::Kind::Empty;
        bool exact = false;
        Range tags, parts;
    };
    [[nodiscard]] bool matches(const Node& node, const TagTree& tree, const TagView& tags) const;

    Pool<Node> nodes_;
    Pool<Id> ids_;
};

}  // namespace throng::detail::gameplay
