#pragma once

#include "core/net/server/pose_feed.hpp"
#include "throng/query.hpp"

namespace throng::detail::net {

class ServerState;

/// The regions of all views, so that the octree is searched in one batch of each shape.
struct ViewSearch {
    explicit ViewSearch(Allocator& allocator)
        : spheres(allocator), placedSpheres(allocator), boxes(allocator), placedBoxes(allocator) {}

    Array<Sphere> spheres, placedSpheres;  ///< of all views, and of the one that is being added
    Array<Bounds> boxes, placedBoxes;
    HitLists inSpheres, inBoxes;
};

/// The characters that one client is shown. `owned` is always the client's own, ascending.
class View {
public:
    explicit View(Allocator& allocator);

    /// May throw std::bad_alloc, and then changes nothing.
    void setRegions(Strided<const ActiveRegion> regions);
    [[nodiscard]] bool shows(Character character) const;
    [[nodiscard]] std::size_t size() const { return shown_.size(); }
    [[nodiscard]] std::span<Shown> shown() { return shown_; }
    /// Null unless it was shown until this step removed it. The client still hears its last cues and calls.
    [[nodiscard]] const Shown* findRemoved(Character character) const;
    [[nodiscard]] bool hears(Character character) const {
        return shows(character) || findRemoved(character) != nullptr;
    }
    /// Calls visit(item) for each of a list in the order of ids whose character it hears. It goes by the
    /// shorter of the two, or a large world with many clients would cost their product.
    template <class List, class CharacterOf, class Visit>
    void forEachHeard(const List& list, const CharacterOf& characterOf, const Visit& visit) const {
        if (list.size() <= shown_.size()) {
            for (const auto& item : list) {
                if (hears(characterOf(item))) visit(item);
            }
            return;
        }
        const auto idOf = [&](const auto& item) { return characterOf(item).index; };
        const auto visitItemsOf = [&](const Shown& shown) {
            for (const auto& item : std::ranges::equal_range(list, shown.character.index, {}, idOf)) {
                if (characterOf(item) == shown.character) visit(item);
            }
        };
        std::ranges::for_each(shown_, visitItemsOf);
        std::ranges::for_each(removed_, visitItemsOf);
    }

    // The parts of a step, in order. Those that are not for a task may throw std::bad_alloc.

    void addRegions(const ServerState& server, std::span<const Id> owned, ViewSearch& search);
    /// For choose(), once the search has been made.
    void reserve(const ServerState& server, std::span<const Id> owned, const ViewSearch& search);
    /// For a task: decides who comes and goes.
    void choose(const ServerState& server, std::span<const Id> owned, const ViewSearch& search);
    /// Has those who came sampled, and those who went no longer.
    void watchChosen(SampledCharacters& samples);
    /// For a task: the size of what writeNews() would append.
    [[nodiscard]] std::size_t measureNews(ServerState& server);
    /// For a task: adds who has come and gone, and what has changed in the gameplay of the rest, to the
    /// reliable message.
    void writeNews(ServerState& server, Link& link);
    void endStep(SampledCharacters& samples);

    /// For a client that leaves.
    void unwatchAll(SampledCharacters& samples);

private:
    /// What the client has to be told about one character.
    struct Edit {
        enum class Kind : std::uint8_t { Forget, Introduce, Reintroduce };

        Character character;
        std::uint32_t place;  ///< in shown_; one that is forgotten would be before that
        Kind kind;
        bool wasObserved;  ///< shown to it, and not its own
        bool isOwned;
    };

    /// Calls visit(ids) for each ascending list of those that the regions hold.
    template <class Visit>
    void forEachHits(const ViewSearch& search, const Visit& visit) const;
    void findWanted(const ServerState& server, std::span<const Id> owned, const ViewSearch& search);
    void want(std::span<const Id> ids);
    template <class Out>
    void writeNewsTo(Out& out, ServerState& server, std::uint64_t message);

    Array<ActiveRegion> regions_;
    Array<Shown> shown_;  ///< by index

    // Within a step.
    gameplay::Range spheres_, boxes_;  ///< in the search
    Array<Edit> edits_;                ///< by id
    Array<Shown> removed_;             ///< by index
    Array<Id> wanted_, merged_, found_;
};

}  // namespace throng::detail::net
