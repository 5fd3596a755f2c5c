#include "core/abilities/rules/name_table.hpp"

#include "throng/spelling.hpp"

namespace throng::detail::gameplay {
namespace {

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

}  // namespace

std::size_t NameTable::bucketOf(std::string_view name) const {
    std::uint32_t hash = 2166136261U;  // FNV-1a
    for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(folded(letter))) * 16777619U;
    for (std::size_t bucket = hash ^ hash >> 16;; ++bucket) {
        bucket &= buckets_.size() - 1;
        const Id id = buckets_[bucket];
        if (id == kNoId || std::ranges::equal((*this)[id], name, {}, folded, folded)) return bucket;
    }
}

Id NameTable::add(std::string_view name) {
    if (2 * (std::size_t{size()} + 1) > buckets_.size()) {
        buckets_ = Array<Id>(std::max<std::size_t>(16, 2 * buckets_.size()), kNoId, buckets_.get_allocator());
        for (Id id = 0; id < size(); ++id) buckets_[bucketOf((*this)[id])] = id;
    }
    return buckets_[bucketOf(name)] = names_.add(texts_.add(name));
}

void NameTable::truncate(Id count) {
    // The last first, so that no search for an earlier one passes its bucket.
    for (Id id = size(); id > count; --id) buckets_[bucketOf((*this)[id - 1])] = kNoId;
    names_.truncate(count);
    texts_.truncate(count == 0 ? 0 : names_[count - 1].first + names_[count - 1].count);
}

Id NameTable::find(std::string_view name) const { return size() == 0 ? kNoId : buckets_[bucketOf(name)]; }

std::string NameTable::unknown(std::string_view name) const {
    std::vector<std::string_view> known;
    for (Id id = 0; id < size(); ++id) {
        if (names_[id].count > 0) known.push_back((*this)[id]);
    }
    return "no " + std::string(kind_) + " is named " + quote(name) +
           (known.empty() ? "" : "; the nearest name is " + quote(nearestWord(name, known)));
}

}  // namespace throng::detail::gameplay
