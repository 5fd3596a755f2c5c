#pragma once

#include "core/net/wire.hpp"
#include "throng/network.hpp"

namespace throng::detail::net {

/// Messages or events that wait for the host, with the bytes that they point to.
template <class Item>
class Mailbox {
public:
    explicit Mailbox(Allocator& allocator) : waiting_(allocator), taken_(allocator) {}

    /// Copies the item's bytes, and then `more`. If it throws std::bad_alloc, nothing has changed.
    void add(const Item& item, Bytes more = {});
    /// Valid until the next call.
    std::span<const Item> take();
    /// Drops those that were waiting at the last call too.
    void age();

private:
    struct Batch {
        explicit Batch(Allocator& allocator) : items(allocator), ends(allocator), bytes(allocator) {}

        Array<Item> items;
        Array<std::size_t> ends;  ///< of each item's bytes
        Array<std::byte> bytes;
    };

    Batch waiting_, taken_;
    std::size_t aged_ = 0;
};

extern template class Mailbox<Message>;
extern template class Mailbox<NetEvent>;

}  // namespace throng::detail::net
