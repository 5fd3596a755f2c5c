#include "core/net/mailbox.hpp"

#include <cstring>
#include <utility>

namespace throng::detail::net {

template <class Item>
void Mailbox<Item>::add(const Item& item, Bytes more, bool isVital) {
    auto& [items, ends, bytes] = waiting_;
    reserveFor(items, items.size() + 1);
    reserveFor(ends, items.size() + 1);
    reserveFor(bytes, bytes.size() + item.bytes.size() + more.size());
    for (const Bytes part : {item.bytes, more}) put(bytes, part);
    items.push_back(item);
    ends.push_back({bytes.size(), isVital});
}

template <class Item>
bool Mailbox<Item>::findRoom(std::size_t items, std::size_t bytes, Growth growth) {
    items += waiting_.items.size();
    return net::findRoom(waiting_.items, items, growth) && net::findRoom(waiting_.ends, items, growth) &&
           net::findRoom(waiting_.bytes, waiting_.bytes.size() + bytes, growth);
}

template <class Item>
void Mailbox<Item>::moveTo(Mailbox& other) {
    for (std::size_t i = 0, start = 0; i < waiting_.items.size(); start = waiting_.ends[i++].byte) {
        Item item = waiting_.items[i];
        item.bytes = Bytes(waiting_.bytes).subspan(start, waiting_.ends[i].byte - start);
        other.add(item, {}, waiting_.ends[i].isVital);
    }
    waiting_.clear();
}

template <class Item>
std::span<const Item> Mailbox<Item>::take() {
    std::swap(waiting_, taken_);
    waiting_.clear();
    secondsUntaken_ = 0;
    isFull_ = false;
    for (std::size_t i = 0, start = 0; i < taken_.items.size(); start = taken_.ends[i++].byte)
        taken_.items[i].bytes = Bytes(taken_.bytes).subspan(start, taken_.ends[i].byte - start);
    return taken_.items;
}

template <class Item>
void Mailbox<Item>::age(double seconds) {
    const auto isTooMuch = [&] {
        return waiting_.items.size() * sizeof(Item) + waiting_.bytes.size() > kMaxUntakenBytes;
    };
    secondsUntaken_ += seconds;
    if (secondsUntaken_ <= kMaxUntakenSeconds || !isTooMuch()) return;
    auto& [items, ends, bytes] = waiting_;
    std::size_t kept = 0;
    std::size_t keptBytes = 0;
    for (std::size_t i = 0, start = 0; i < items.size(); ++i) {
        const End end = ends[i];
        const std::size_t first = std::exchange(start, end.byte);
        if (!end.isVital) continue;
        if (keptBytes != first)
            std::memmove(bytes.data() + keptBytes, bytes.data() + first, end.byte - first);
        keptBytes += end.byte - first;
        items[kept] = items[i];
        ends[kept++] = {keptBytes, true};
    }
    items.resize(kept);
    ends.resize(kept);
    bytes.resize(keptBytes);
    isFull_ = isTooMuch();
}

template class Mailbox<Message>;
template class Mailbox<NetEvent>;

}  // namespace throng::detail::net
