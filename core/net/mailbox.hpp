#pragma once

#include "core/net/room.hpp"
#include "core/net/wire.hpp"
#include "throng/network.hpp"

namespace throng::detail::net {

/// Messages or events that wait for the host, with the bytes that they point to.
template <class Item>
class Mailbox {
public:
    explicit Mailbox(Allocator& allocator) : waiting_(allocator), taken_(allocator) {}

    /// Copies the item's bytes, and then `more`. If it throws std::bad_alloc, nothing has changed.
    void add(const Item& item, Bytes more = {}, bool isVital = false);
    /// For this many more items, with this many bytes in all.
    [[nodiscard]] bool findRoom(std::size_t items, std::size_t bytes, Growth growth);
    /// Adds all that wait here to another's. May throw std::bad_alloc.
    void moveTo(Mailbox& other);
    /// Valid until the next call.
    std::span<const Item> take();
    /// For a host that takes nothing: past kMaxUntakenBytes and kMaxUntakenSeconds, only the vital are kept.
    void age(double seconds);
    /// Whether the vital alone were too many at the last age().
    [[nodiscard]] bool isFull() const { return isFull_; }

private:
    struct End {
        std::size_t byte;  ///< past the item's last
        bool isVital;
    };
    struct Batch {
        explicit Batch(Allocator& allocator) : items(allocator), ends(allocator), bytes(allocator) {}

        void clear() {
            items.clear();
            ends.clear();
            bytes.clear();
        }

        Array<Item> items;
        Array<End> ends;
        Array<std::byte> bytes;
    };

    Batch waiting_, taken_;
    double secondsUntaken_ = 0;
    bool isFull_ = false;
};

extern template class Mailbox<Message>;
extern template class Mailbox<NetEvent>;

}  // namespace throng::detail::net
