#include "core/net/server/views.hpp"

#include "core/activation/regions.hpp"
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {
namespace {

/// More regions than this have their lists sorted together, not merged one by one.
constexpr std::size_t kMostMerges = 16;

template <class Shape>
gameplay::Range appendShapes(Array<Shape>& all, const Array<Shape>& more) {
    const gameplay::Range range = {static_cast<std::uint32_t>(all.size()),
                                   static_cast<std::uint32_t>(more.size())};
    all.insert(all.end(), more.begin(), more.end());
    return range;
}

const Shown* findAmong(std::span<const Shown> all, Character character) {
    const std::size_t place = placeAmong(all, character.index);
    return place < all.size() && all[place].character == character ? &all[place] : nullptr;
}

/// Returns the row of the traits that the client then has.
template <class Out>
std::int32_t writeIntroduction(Out& out, const ServerState& server, const Shown& shown) {
    const WorldState& world = server.world;
    const Id id = shown.character.index;
    const SampledCharacter& sampled = server.samples[id];
    const Id type = world.traits.of(id).type.index;
    writeRecord<ToClient>(
        out, Introduce{shown.character, type, server.samples.defOf(shown.character).label,
                       static_cast<std::uint8_t>(sampled.version % kPoseHistory),
                       PoseChange(Pose(), sampled.pose(sampled.version)),
                       shown.isOwned ? std::optional(captureState(world, world.characters.lane(id)))
                                     : std::nullopt});
    if (!shown.isOwned) writeChanges(out, id, {}, server.samples.propertiesOf(id), server.abilities.now);
    return shown.introducedIn == 0 ? world.typeRows[type] : shown.row;
}

}  // namespace

View::View(Allocator& allocator)
    : regions_(allocator),
      shown_(allocator),
      edits_(allocator),
      removed_(allocator),
      wanted_(allocator),
      merged_(allocator),
      found_(allocator) {}

void View::setRegions(Strided<const ActiveRegion> regions) {
    regions_.resize(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) regions_[i] = regions[i];
}

bool View::shows(Character character) const { return findAmong(shown_, character) != nullptr; }

const Shown* View::findRemoved(Character character) const { return findAmong(removed_, character); }

void View::addRegions(const ServerState& server, std::span<const Id> owned, ViewSearch& search) {
    const WorldState& world = server.world;
    const auto grid = gridFor(world, {.regions = regions_, .gridBox = world.levelWithHeadroom()});
    expectRoom(grid.status());
    placeRegions(world, regions_, *grid, search.placedSpheres, search.placedBoxes);
    if (regions_.empty()) {
        for (const Id id : owned)
            search.placedSpheres.push_back(
                {world.centerOf(world.characters.lane(id)), server.def.viewRadius});
    }
    spheres_ = appendShapes(search.spheres, search.placedSpheres);
    boxes_ = appendShapes(search.boxes, search.placedBoxes);
}

template <class Visit>
void View::forEachHits(const ViewSearch& search, const Visit& visit) const {
    for (std::size_t shape = 0; shape < spheres_.count; ++shape)
        visit(search.inSpheres[spheres_.first + shape]);
    for (std::size_t shape = 0; shape < boxes_.count; ++shape) visit(search.inBoxes[boxes_.first + shape]);
}

void View::reserve(const ServerState& server, std::span<const Id> owned, const ViewSearch& search) {
    std::size_t hits = 0;
    forEachHits(search, [&](std::span<const Id> ids) { hits += ids.size(); });
    const std::size_t wanted = owned.size() + server.samples.alwaysRelevant().size() + hits;
    const std::size_t kept =
        shown_.size() +
        std::min(wanted, owned.size() + static_cast<std::size_t>(server.def.introductionsPerStep));
    if (spheres_.count + boxes_.count > kMostMerges) reserveFor(found_, hits);
    reserveFor(wanted_, wanted);
    reserveFor(merged_, wanted);
    reserveFor(edits_, shown_.size() + kept);
    reserveFor(shown_, kept);
    reserveFor(removed_, shown_.size());
}

void View::want(std::span<const Id> ids) {
    if (ids.empty()) return;
    merged_.resize(wanted_.size() + ids.size());
    merged_.erase(std::ranges::set_union(wanted_, ids, merged_.begin()).out, merged_.end());
    wanted_.swap(merged_);
}

void View::findWanted(const ServerState& server, std::span<const Id> owned, const ViewSearch& search) {
    wanted_.assign(owned.begin(), owned.end());
    want(server.samples.alwaysRelevant());
    if (spheres_.count + boxes_.count <= kMostMerges)
        return forEachHits(search, [&](std::span<const Id> ids) { want(ids); });
    found_.clear();
    forEachHits(search,
                [&](std::span<const Id> ids) { found_.insert(found_.end(), ids.begin(), ids.end()); });
    std::ranges::sort(found_);
    found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
    want(found_);
}

void View::choose(const ServerState& server, std::span<const Id> owned, const ViewSearch& search) {
    findWanted(server, owned, search);
    const HandleTable<Character>& live = server.world.characters.handles();
    const double now = server.now;
    int introductions = server.def.introductionsPerStep;
    edits_.clear();
    removed_.clear();
    // Those who stay close up, and the newcomers are put among them afterwards.
    std::size_t kept = 0, newcomers = 0;
    auto old = shown_.begin();
    auto own = owned.begin();  // all are wanted, so none is passed over
    for (auto wanted = wanted_.begin(); old != shown_.end() || wanted != wanted_.end();) {
        const Id oldId = old != shown_.end() ? old->character.index : kNoId;
        const Id wantedId = wanted != wanted_.end() ? *wanted : kNoId;
        const Id id = std::min(oldId, wantedId);
        const Character character = id < live.indexLimit() ? live.at(id) : Character();
        const bool isWanted = wantedId == id;
        wanted += isWanted ? 1 : 0;
        const bool isOwned = own != owned.end() && *own == id;
        own += isOwned ? 1 : 0;
        const bool mayBeShown = character && (isOwned || !server.samples.isNeverRelevant(character));
        const auto edit = [&](Edit::Kind kind, Character who, bool wasObserved) {
            edits_.push_back({who, static_cast<std::uint32_t>(kept + newcomers), kind, wasObserved, isOwned});
        };
        if (oldId == id) {
            Shown& shown = *old++;
            shown.wantedAt = isWanted ? now : shown.wantedAt;
            const bool lingers = now - shown.wantedAt < server.def.lingerSeconds;
            if (shown.character == character && mayBeShown && (lingers || isWanted)) {
                if (shown.isOwned != isOwned || (isOwned && !server.owned.at(id).isIntroduced))
                    edit(Edit::Kind::Reintroduce, character, !std::exchange(shown.isOwned, isOwned));
                if (&shown_[kept] != &shown) shown_[kept] = shown;
                ++kept;
                continue;
            }
            edit(Edit::Kind::Forget, shown.character, !shown.isOwned);
            if (shown.character != character &&
                (shown.isOwned || !server.samples.isNeverRelevant(shown.character)))
                removed_.push_back(shown);
        }
        if (isWanted && mayBeShown && (isOwned || introductions-- > 0)) {
            edit(Edit::Kind::Introduce, character, false);
            ++newcomers;
        }
    }
    shown_.resize(kept + newcomers);
    Shown* end = shown_.data() + shown_.size();
    for (auto edit = edits_.rbegin(); newcomers > 0; ++edit) {
        if (edit->kind != Edit::Kind::Introduce) continue;
        Shown* const place = shown_.data() + edit->place;
        std::copy_backward(place + 1 - newcomers, end - newcomers, end);
        *place = {.character = edit->character, .wantedAt = now, .isOwned = edit->isOwned};
        end = place;
        --newcomers;
    }
}

/// An owner needs a sample only for the introduction, so endStep() lets go of its own.
void View::watchChosen(SampledCharacters& samples) {
    for (const Edit& edit : edits_) {
        if (edit.wasObserved) samples.unwatch(edit.character.index);
        if (edit.kind != Edit::Kind::Forget) samples.watch(edit.character);
    }
}

void View::endStep(SampledCharacters& samples) {
    for (const Edit& edit : edits_) {
        if (edit.kind != Edit::Kind::Forget && edit.isOwned) samples.unwatch(edit.character.index);
    }
}

void View::unwatchAll(SampledCharacters& samples) {
    for (const Shown& shown : shown_) {
        if (!shown.isOwned) samples.unwatch(shown.character.index);
    }
}

/// Counting the bytes changes nothing. Writing them also notes what the client will know.
template <class Out>
void View::writeNewsTo(Out& out, ServerState& server, std::uint64_t message) {
    constexpr bool kIsTold = !std::is_same_v<Out, ByteCount>;
    const WorldState& world = server.world;
    const auto writeTraits = [&](Shown& shown, std::int32_t row) {
        const Id id = shown.character.index;
        if (shown.isOwned || server.samples[id].row != row) {
            if (const std::int32_t had = std::exchange(row, standingRowOf(world.characters.lane(id)));
                had != row)
                writeRecord<ToClient>(out, TraitsChanged{id, world.traits.of(id)});
        }
        if (kIsTold) shown.row = row;
    };
    std::size_t place = 0;
    const auto writeUpTo = [&](std::size_t end) {
        for (Shown& shown : std::span(shown_).subspan(place, end - place)) {
            const SampledCharacter& sampled = server.samples[shown.character.index];
            if (sampled.hasChanges && !shown.isOwned)
                put(out, server.samples.changesOf(shown.character.index));
            if (shown.isOwned || sampled.row != shown.row) writeTraits(shown, shown.row);
        }
        place = end;
    };
    for (const Edit& edit : edits_) {
        const Id id = edit.character.index;
        writeUpTo(edit.place);
        if (edit.kind == Edit::Kind::Forget) {
            writeRecord<ToClient>(out, Forget{id});
            continue;
        }
        Shown& shown = shown_[place++];
        writeTraits(shown, writeIntroduction(out, server, shown));
        if (!kIsTold) continue;
        shown.knownVersion = shown.sentVersion = server.samples[id].version;
        shown.introducedIn = message;
        if (shown.isOwned) server.owned.at(id).isIntroduced = true;
    }
    writeUpTo(shown_.size());
}

std::size_t View::measureNews(ServerState& server) {
    ByteCount count;
    writeNewsTo(count, server, 0);
    return count.bytes;
}

void View::writeNews(ServerState& server, Link& link) {
    writeNewsTo(link.reliable, server, link.reliablesSent + 1);
}

}  // namespace throng::detail::net
