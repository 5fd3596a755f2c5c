#include "core/abilities/rules/tags.hpp"

#include "core/base/error.hpp"
#include "throng/spelling.hpp"

namespace throng {

Status checkTagName(std::string_view name) {
    constexpr std::size_t kLongest = 1023;
    if (name.size() > kLongest)
        return invalid("the tag ", quote(name), " is longer than ", kLongest, " bytes");
    if (name.empty() || name.starts_with('.') || name.ends_with('.') ||
        name.find("..") != std::string_view::npos)
        return invalid("the tag ", quote(name), " has an empty part");
    const auto isInvalid = [](char letter) {
        return static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\'' || letter == ',';
    };
    if (std::ranges::any_of(name, isInvalid) || name.starts_with(' ') || name.ends_with(' ')) {
        return invalid(
            "the tag ", quote(name),
            " may hold no quote, apostrophe, comma or control character, nor start or end with a space");
    }
    return {};
}

}  // namespace throng

namespace throng::detail::gameplay {

TagTree::TagTree(Allocator& allocator)
    : names_(allocator, "tag"),
      oldNames_(allocator, "tag"),
      nodes_(allocator),
      newTags_(allocator),
      keptNodes_(allocator) {
    names_.add("");
    nodes_.add({});
}

Id TagTree::add(std::string_view name) {
    if (const Id known = names_.find(name); known != kNoId) return known;
    const std::size_t dot = name.rfind('.');
    const Id parent = dot == std::string_view::npos ? kNoTag : add(name.substr(0, dot));
    change(parent).isLeaf = false;
    nodes_.add({parent});
    return names_.add(name);
}

void TagTree::redirect(std::string_view from, Id to) {
    oldNames_.add(from);
    newTags_.add(to);
}

TagTree::Node& TagTree::change(Id tag) {
    if (tag < keptTags_) keptNodes_.emplace_back(tag, nodes_[tag]);
    return nodes_[tag];
}

void TagTree::beginTransaction() {
    keptTags_ = names_.size();
    keptRedirects_ = oldNames_.size();
}

void TagTree::keep() {
    keptTags_ = 0;
    keptNodes_.clear();
}

void TagTree::undo() {
    for (; !keptNodes_.empty(); keptNodes_.pop_back())
        nodes_[keptNodes_.back().first] = keptNodes_.back().second;
    names_.truncate(keptTags_);
    nodes_.truncate(keptTags_);
    oldNames_.truncate(keptRedirects_);
    newTags_.truncate(keptRedirects_);
    keptTags_ = 0;
}

Id TagTree::find(std::string_view name) const {
    if (const Id old = oldNames_.find(name); old != kNoId) return newTags_[old];
    return name.empty() ? kNoId : names_.find(name);
}

Status TagTests::checkDepth(const TagQuery& query, int depth) {
    constexpr int kDeepest = 32;
    if (depth == kDeepest) return invalid("a tag query nests more than ", kDeepest, " deep");
    if (query.kind > TagQuery::Kind::None) return invalid("a tag query's kind is unknown");
    if (query.kind == TagQuery::Kind::Empty && !(query.tags.empty() && query.queries.empty()))
        return invalid("a tag query has tags or parts, but no kind");
    for (const TagQuery& part : query.queries) THRONG_TRY(checkDepth(part, depth + 1));
    return {};
}

bool TagTests::matches(const Node& node, const TagTree& tree, const TagView& tags) const {
    if (node.kind == TagQuery::Kind::Empty) return false;
    // One miss decides All, and one hit the others.
    const bool decisive = node.kind != TagQuery::Kind::All;
    const bool decided =
        std::ranges::any_of(ids_[node.tags],
                            [&](Id tag) { return (tags.count(tree, tag, node.exact) != 0) == decisive; }) ||
        std::ranges::any_of(ids_[node.parts],
                            [&](Id part) { return matches(nodes_[part], tree, tags) == decisive; });
    return decided == (node.kind == TagQuery::Kind::Any);
}

}  // namespace throng::detail::gameplay
