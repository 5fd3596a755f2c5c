#include "core/net/mailbox.hpp"

namespace throng::detail::net {

template <class Item>
void Mailbox<Item>::add(const Item& item, Bytes more) {
    auto& [items, ends, bytes] = waiting_;
    reserveFor(items, items.size() + 1);
    reserveFor(ends, items.size() + 1);
    reserveFor(bytes, bytes.size() + item.bytes.size() + more.size());
    for (const Bytes part : {item.bytes, more}) bytes.insert(bytes.end(), part.begin(), part.end());
    items.push_back(item);
    ends.push_back(bytes.size());
}

template <class Item>
std::span<const Item> Mailbox<Item>::take() {
    std::swap(waiting_, taken_);
    waiting_.items.clear();
    waiting_.ends.clear();
    waiting_.bytes.clear();
    aged_ = 0;
    for (std::size_t i = 0, start = 0; i < taken_.items.size(); start = taken_.ends[i++])
        taken_.items[i].bytes = Bytes(taken_.bytes).subspan(start, taken_.ends[i] - start);
    return taken_.items;
}

template <class Item>
void Mailbox<Item>::age() {
    const auto dropFirst = [](auto& array, std::size_t count) {
        array.erase(array.begin(), array.begin() + static_cast<std::ptrdiff_t>(count));
    };
    const std::size_t dropped = aged_ == 0 ? 0 : waiting_.ends[aged_ - 1];
    dropFirst(waiting_.items, aged_);
    dropFirst(waiting_.ends, aged_);
    dropFirst(waiting_.bytes, dropped);
    for (std::size_t& end : waiting_.ends) end -= dropped;
    aged_ = waiting_.items.size();
}

template class Mailbox<Message>;
template class Mailbox<NetEvent>;

}  // namespace throng::detail::net
