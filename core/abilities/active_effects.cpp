#include "core/abilities/active_effects.hpp"

#include "throng/random.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr std::size_t kSharedRows = simd::kOwnRow + 1;
constexpr std::size_t kWordBytes = 4;
constexpr Time kLongestNearPeriod = 2 * kLongestSlice;
/// An epoch is moved up before it is this old.
constexpr Time kOldestEpoch = 4 * kLongestSlice;
static_assert(kOldestEpoch + kLongestNearPeriod < simd::kNotSoon);
static_assert(sizeof(ActiveRecord) + sizeof(simd::TimerRow) + sizeof(std::int32_t) + 1 + sizeof(float) == 49);

template <class T>
std::uint32_t* write(std::uint32_t* words, std::span<const T> items) {
    if (!items.empty()) std::memcpy(words, items.data(), items.size_bytes());
    return words + items.size_bytes() / kWordBytes;
}

template <class List>
const std::uint32_t* read(const std::uint32_t* words, std::size_t count, List& list) {
    list.resize(count);
    std::memcpy(list.all().data(), words, list.all().size_bytes());
    return words + list.all().size_bytes() / kWordBytes;
}

}  // namespace

struct ActiveEffects::Header {
    Time nextExecution;
    std::uint8_t magnitudes, captures, callers, sourceTags, targetTags;

    static constexpr std::size_t kWords = 4;
    [[nodiscard]] std::size_t firstTag() const {
        return kWords + magnitudes + captures + std::size_t{2} * callers;
    }
    [[nodiscard]] std::size_t words() const { return firstTag() + sourceTags + targetTags; }
};

float stacked(const EffectRule& rule, ModifierOp op, float magnitude, int stacks) {
    if (stacks == 1 || !rule.scalesModifiers || op == ModifierOp::Override) return magnitude;
    if (op == ModifierOp::Add || op == ModifierOp::AddFinal) return saturated(stacks * double{magnitude});
    if (op != ModifierOp::Compound) return saturated(1 + stacks * (double{magnitude} - 1));
    double power = 1;
    for (double square = magnitude; stacks != 0; stacks >>= 1) {
        if ((stacks & 1) != 0) power *= square;
        square *= square;
    }
    return saturated(power);
}

void ActiveEffects::cover(std::size_t idLimit, Time now) {
    const std::size_t shards = shardsFor(idLimit);
    if (shards <= epochs_.size()) return;
    lists_.cover(idLimit);
    details_.cover(idLimit);
    reserveFor(epochs_, shards);
    sharedRows_.resize(shards * kSharedRows, {});
    wakes_.resize(shards * kShardSize, simd::kNotSoon);
    deadlines_.resize(shards * kShardSize, 0);
    // Staggered, so that no step moves them all.
    while (epochs_.size() < shards)
        epochs_.push_back(now - static_cast<Time>(epochs_.size() % 1024) * (kOldestEpoch / 1024));
}

void ActiveEffects::provide(std::size_t shard) {
    // Growing a shard is serial, so it gets more than it needs. While the lists are short, that is cheap.
    constexpr std::size_t kTripledUpTo = 3 * kShardSize + kShardSize / 2;
    const auto provideIn = [&](auto& lists, std::int32_t spare, std::size_t bytes) {
        if (lists.hasRoom(shard, spare)) return;
        const std::size_t size = bytes / kWordBytes;
        const std::size_t wanted = std::max(size + size / 4, std::min(3 * size, kTripledUpTo));
        lists.provide(shard, spare + static_cast<std::int32_t>(wanted - size - size / 10));
    };
    provideIn(lists_, kSpareEffects, lists_.storageBytes<kDues>(shard));
    provideIn(details_, kSpareWords, details_.storageBytes<0>(shard));
}

void ActiveEffects::repay() {
    lists_.repay(memory_);
    details_.repay(memory_);
}

void ActiveEffects::index(Id id) {
    if (lists_.size(id) < kLongList || indexOf(id) != nullptr || memory_.isInTasks()) return;
    Allocator& allocator = indexes_.get_allocator().host();
    reserveFor(indexes_, id + 1);
    if (id >= indexes_.size()) indexes_.resize(id + 1);
    if (!indexes_[id]) indexes_[id] = makeOwned<EffectIndex>(allocator, allocator, book_, *this, id);
    indexes_[id]->build();
}

void ActiveEffects::indexIfRestored() {
    for (Id id = 0; isRestored_ && id < lists_.heads().size(); ++id) index(id);
    isRestored_ = false;
}

template <class Change>
void ActiveEffects::reenter(Id id, Id slot, const Change& change) {
    EffectIndex* const index = indexOf(id);
    if (index != nullptr) index->withdraw(slot);
    change();
    if (index != nullptr) index->enter(slot);
}

Id ActiveEffects::slotOfStack(Id id, Id effect, Character source) const {
    if (const EffectIndex* const index = indexOf(id)) return index->slotOfStack(effect, source);
    const auto records = of(id);
    const auto found = std::ranges::find_if(
        records, [&](const ActiveRecord& record) { return isStackOf(book_, record, effect, source); });
    return found == records.end() ? kNoId : static_cast<Id>(found - records.begin());
}

Id ActiveEffects::slotOf(Id id, std::uint32_t serial) const {
    if (const EffectIndex* const index = indexOf(id)) return index->slotOf(serial);
    const auto records = of(id);
    // A long list has no index while it is read from a snapshot. Its serials nearly always ascend.
    if (records.size() >= kLongList) {
        std::size_t low = 0;
        for (std::size_t step = std::bit_floor(records.size()); step > 0; step /= 2)
            low += low + step < records.size() && records[low + step].serial <= serial ? step : 0;
        if (records[low].serial == serial) return static_cast<Id>(low);
    }
    const auto found = std::ranges::find(records, serial, &ActiveRecord::serial);
    return found == records.end() ? kNoId : static_cast<Id>(found - records.begin());
}

std::size_t ActiveEffects::count() const {
    std::size_t total = 0;
    for (const simd::ListHead& head : lists_.heads()) total += head.count;
    return total;
}

std::size_t ActiveEffects::memoryBytes() const {
    std::size_t bytes = bytesHeld(packedDetails_) + bytesHeld(indexes_);
    for (const Owned<EffectIndex>& index : indexes_) bytes += index ? index->memoryBytes() : 0;
    return bytes + lists_.memoryBytes() + details_.memoryBytes() + bytesHeld(sharedRows_) +
           bytesHeld(wakes_) + bytesHeld(deadlines_) + bytesHeld(epochs_);
}

ActiveEffects::Header ActiveEffects::headerOf(Id id, const ActiveRecord& record) const {
    static_assert(sizeof(Header) == Header::kWords * sizeof(std::uint32_t));
    Header header = {kForever};
    if (record.details != 0) std::memcpy(&header, &details_.of(id)[record.details - 1], sizeof header);
    return header;
}

std::int32_t ActiveEffects::nearPeriodOf(const Spec& spec) const {
    const EffectRule& rule = book_.effects[spec.effect];
    const Time period = rule.isPeriodic ? periodOf(book_, rule, spec.level) : 0;
    return period < kLongestNearPeriod ? static_cast<std::int32_t>(period) : 0;
}

/// Closes the gaps, and leaves enough room for that to be rare.
void ActiveEffects::packDetails(Id id) {
    reserveFor(packedDetails_, details_.size(id));
    packedDetails_.clear();
    for (ActiveRecord& record : of(id)) {
        if (record.details == 0) continue;
        const auto words = details_.of(id).subspan(record.details - 1, headerOf(id, record).words());
        record.details = (packedDetails_.size() + 1) & ~0U >> 1;
        packedDetails_.insert(packedDetails_.end(), words.begin(), words.end());
    }
    std::ranges::copy(packedDetails_, details_.of(id).begin());
    details_.truncate(id, packedDetails_.size());
    details_.reserve(id, packedDetails_.size() / 8 + lists_.size(id) / 2);
}

std::uint32_t ActiveEffects::store(Id id, const Spec& spec) {
    const EffectRule& rule = book_.effects[spec.effect];
    const auto narrow = [](std::size_t count) { return static_cast<std::uint8_t>(count); };
    const Header header = {kForever,
                           narrow(rule.hasCode ? spec.magnitudes.size() : 0),
                           narrow(rule.hasCode ? spec.captured.size() : 0),
                           narrow(spec.callers.size()),
                           narrow(spec.sourceTags.size()),
                           narrow(spec.targetTags.size())};
    if (header.words() == Header::kWords && (!rule.isPeriodic || nearPeriodOf(spec) != 0)) return 0;
    if (details_.room(id) < header.words() && indexOf(id) != nullptr) packDetails(id);
    details_.reserve(id, header.words());
    const std::uint32_t place = details_.append(id, header.words());
    std::uint32_t* words = write(&details_.of(id)[place], std::span(&header, 1));
    words = write(words, spec.magnitudes.all().first(header.magnitudes));
    words = write(words, spec.captured.all().first(header.captures));
    write(write(write(words, spec.callers.all()), spec.sourceTags.all()), spec.targetTags.all());
    return place + 1;
}

void ActiveEffects::eraseDetails(Id id, const ActiveRecord& record) {
    const std::uint32_t erased = record.details;
    if (erased == 0 || indexOf(id) != nullptr) return;
    const auto words = static_cast<std::uint32_t>(headerOf(id, record).words());
    details_.erase(id, erased - 1, words);
    for (ActiveRecord& other : of(id)) {
        if (other.details > erased) other.details = (other.details - words) & ~0U >> 1;
    }
}

Id ActiveEffects::add(Id id, const Spec& spec, std::uint32_t serial, Time now) {
    cover(id + 1, now);
    lists_.reserve(id, 1);
    EffectIndex* const index = indexOf(id);
    if (index != nullptr) index->expect(book_.effects[spec.effect]);
    const std::uint32_t details = store(id, spec);
    const Id slot = lists_.append(id);
    of(id)[slot] = {kForever,
                    spec.source,
                    spec.level,
                    details & ~0U >> 1,
                    1,
                    serial,
                    static_cast<std::uint16_t>(spec.effect),
                    1};
    lists_.of<kRows>(id)[slot] = {nearPeriodOf(spec), 0};
    lists_.of<kAmounts>(id)[slot] = 0;
    lists_.of<kDues>(id)[slot] = simd::kNotSoon;
    lists_.of<kSharedRowOf>(id)[slot] = simd::kOwnRow;
    if (index != nullptr) index->noteAdded();
    return slot;
}

void ActiveEffects::replace(Id id, Id slot, const Spec& spec, Time now) {
    const Time next = nextExecution(id, slot);
    const std::uint32_t details = store(id, spec);
    ActiveRecord& record = of(id)[slot];
    const ActiveRecord earlier = record;
    reenter(id, slot, [&] {
        record.details = details & ~0U >> 1;
        record.source = spec.source;
        record.level = spec.level;
    });
    eraseDetails(id, earlier);
    lists_.of<kRows>(id)[slot].period = nearPeriodOf(spec);
    if (const EffectRule& rule = book_.effects[spec.effect]; rule.isPeriodic)
        setNextExecution(id, slot, std::min(next, now + periodOf(book_, rule, spec.level)));
}

void ActiveEffects::update(Id id, Id slot, const Spec& spec) {
    std::uint32_t* const words = &details_.of(id)[of(id)[slot].details - 1];
    reenter(id, slot,
            [&] { write(write(words + Header::kWords, spec.magnitudes.all()), spec.captured.all()); });
}

void ActiveEffects::setInhibited(Id id, Id slot, bool isInhibited) {
    reenter(id, slot, [&] { of(id)[slot].inhibited = isInhibited ? 1 : 0; });
}

void ActiveEffects::setStacks(Id id, Id slot, int stacks) {
    reenter(id, slot, [&] { of(id)[slot].stacks = static_cast<std::uint16_t>(stacks); });
}

void ActiveEffects::setExpiry(Id id, Id slot, Time time) {
    if (time >= std::exchange(of(id)[slot].expiry, time)) return;
    if (EffectIndex* const index = indexOf(id)) index->noteTimer(slot, true);
}

void ActiveEffects::noteShorter(Id id, EffectIndex* index) {
    if (index != nullptr && lists_.size(id) < kLongList) index->invalidate();
    if (lists_.size(id) == 0) details_.truncate(id, 0);
}

void ActiveEffects::erase(Id id, Id slot) {
    EffectIndex* const index = indexOf(id);
    if (index != nullptr) index->noteLeaving(slot);
    eraseDetails(id, of(id)[slot]);
    lists_.erase(id, slot);
    noteShorter(id, index);
}

void ActiveEffects::retire(Id id, Id slot) {
    indexOf(id)->noteLeaving(slot);
    ++indexOf(id)->retired;
    ActiveRecord& record = of(id)[slot];
    record = {.expiry = kForever, .inhibited = 1, .serial = record.serial, .effect = record.effect};
    lists_.of<kRows>(id)[slot] = {};
}

void ActiveEffects::sweep(Id id) {
    EffectIndex* const index = indexOf(id);
    lists_.eraseIf(id, [](const ActiveRecord& record) { return record.stacks == 0; });
    if (index != nullptr) index->retired = 0;
    noteShorter(id, index);
}

void ActiveEffects::clear(Id id) {
    if (id < indexes_.size()) indexes_[id].reset();
    lists_.truncate(id, 0);
    details_.truncate(id, 0);
    if (id < wakes_.size()) wakes_[id] = simd::kNotSoon;
}

void ActiveEffects::load(Id id, Id slot, Spec& spec) const {
    const ActiveRecord& record = of(id)[slot];
    spec.effect = record.effect;
    spec.level = record.level;
    spec.source = record.source;
    if (record.details != 0) {
        const Header header = headerOf(id, record);
        const std::uint32_t* words = &details_.of(id)[record.details - 1] + Header::kWords;
        words = read(read(words, header.magnitudes, spec.magnitudes), header.captures, spec.captured);
        words = read(words, header.callers, spec.callers);
        read(read(words, header.sourceTags, spec.sourceTags), header.targetTags, spec.targetTags);
    }
    const EffectRule& rule = book_.effects[record.effect];
    if (rule.hasCode) return;
    for (const ModifierRule& modifier : book_.modifiers[rule.modifiers])
        spec.magnitudes.add(book_.scaled(modifier.magnitude, record.level));
    spec.magnitudes.add(book_.scaled(rule.duration, record.level));
}

float ActiveEffects::magnitude(Id id, const ActiveRecord& record, Id modifier) const {
    const EffectRule& rule = book_.effects[record.effect];
    const ModifierRule& own = book_.modifiers[rule.modifiers.first + modifier];
    return stacked(rule, own.op,
                   rule.hasCode
                       ? std::bit_cast<float>(details_.of(id)[record.details - 1 + Header::kWords + modifier])
                       : book_.scaled(own.magnitude, record.level),
                   record.stacks);
}

std::span<const Id> ActiveEffects::tags(Id id, const ActiveRecord& record, Side side) const {
    if (record.details == 0) return {};
    const Header header = headerOf(id, record);
    const auto all = details_.of(id).subspan(record.details - 1 + header.firstTag());
    return side == Side::OfSource ? all.first(header.sourceTags)
                                  : all.subspan(header.sourceTags, header.targetTags);
}

Time ActiveEffects::nextExecution(Id id, Id slot) const {
    if (lists_.of<kRows>(id)[slot].period == 0) return headerOf(id, of(id)[slot]).nextExecution;
    return epochs_[id / kShardSize] + lists_.of<kDues>(id)[slot];
}

void ActiveEffects::setNextExecution(Id id, Id slot, Time time) {
    EffectIndex* const index = indexOf(id);
    const bool isSooner = index != nullptr && time < nextExecution(id, slot);
    lists_.of<kDues>(id)[slot] = sinceEpoch(id, time);
    if (lists_.of<kRows>(id)[slot].period == 0)
        std::memcpy(&details_.of(id)[of(id)[slot].details - 1], &time, sizeof time);
    if (isSooner) index->noteTimer(slot, false);
}

void ActiveEffects::plan(Id id, Id slot) {
    const ActiveRecord& record = of(id)[slot];
    const EffectRule& rule = book_.effects[record.effect];
    simd::TimerRow& row = lists_.of<kRows>(id)[slot];
    row.action = 0;
    lists_.of<kSharedRowOf>(id)[slot] = simd::kOwnRow;
    if (row.period == 0 || !rule.executesQuietly || rule.modifiers.count != 1 || record.inhibited != 0)
        return;
    const ModifierRule& modifier = book_.modifiers[rule.modifiers.first];
    const float amount = lists_.of<kAmounts>(id)[slot] = magnitude(id, record, 0);
    if ((modifier.sourceTest & modifier.targetTest) != kNoId) return;
    if (modifier.op == ModifierOp::Divide && isAboutZero(amount)) return;
    constexpr std::int32_t kActions[] = {
        0, simd::kTimerMultiplies, simd::kTimerDivides, simd::kTimerOverrides, simd::kTimerMultiplies,
        0};  // by ModifierOp
    row.action = static_cast<std::int32_t>(modifier.attribute) | kActions[static_cast<int>(modifier.op)] |
                 simd::kTimerIsPlain | (rule.cues.empty() ? 0 : simd::kTimerIsNoted);
    // Computed amounts would fill the table with rows that nobody else has.
    const simd::TimerRow ofOwnAmount = {row.period, row.action | simd::kTimerHasOwnAmount};
    lists_.of<kSharedRowOf>(id)[slot] =
        share(id, rule.hasCode ? simd::SharedRow{ofOwnAmount, 0} : simd::SharedRow{row, amount});
    row = ofOwnAmount;
}

std::uint8_t ActiveEffects::share(Id id, const simd::SharedRow& row) {
    const auto words = std::bit_cast<std::array<std::uint32_t, 3>>(row);
    const std::uint64_t place =
        randomBits(std::uint64_t{words[0]} << 32 | words[1], words[2]) % simd::kOwnRow;
    simd::SharedRow& shared = sharedRows_[id / kShardSize * kSharedRows + place];
    if (shared.row.action == 0) shared = row;
    return std::bit_cast<std::array<std::uint32_t, 3>>(shared) == words ? static_cast<std::uint8_t>(place)
                                                                        : simd::kOwnRow;
}

void ActiveEffects::armFor(Id id, Id firstSlot) {
    constexpr std::size_t kMostForTheKernel =
        384;  // up to this many, its scan is quicker than the index's heap
    EffectIndex* const index = indexOf(id);
    if (index != nullptr && (lists_.size(id) > kMostForTheKernel || !index->has(EffectTrait::IsPeriodic))) {
        deadlines_[id] = index->has(EffectTrait::FollowsSource) ? kFollowsAnother : kIsIndexed;
        wakes_[id] = sinceEpoch(id, index->earliest().time);
        return;
    }
    std::int32_t deadline = firstSlot == 0 ? simd::kNotSoon : deadlines_[id];
    std::int32_t wake = firstSlot == 0 ? simd::kNotSoon : wakes_[id];
    const auto records = of(id);
    const auto dues = lists_.of<kDues>(id);
    for (Id slot = firstSlot; slot < records.size(); ++slot) {
        const std::int32_t expiry = sinceEpoch(id, records[slot].expiry);
        wake = std::min({wake, expiry, dues[slot]});
        deadline =
            std::min(deadline, book_.effects[records[slot].effect].followsSource ? kFollowsAnother : expiry);
    }
    deadlines_[id] = deadline;
    wakes_[id] = wake;
}

void ActiveEffects::arm(Id id) { armFor(id, 0); }
void ActiveEffects::armNewest(Id id) { armFor(id, lists_.size(id) - 1); }

Timer ActiveEffects::earliest(Id id) const {
    if (EffectIndex* const index = indexOf(id)) return index->earliest();
    const auto records = of(id);
    if (records.empty()) return {};
    const auto dues = lists_.of<kDues>(id);
    const auto execution = static_cast<Id>(std::ranges::min_element(dues) - dues.begin());
    const auto expiry =
        static_cast<Id>(std::ranges::min_element(records, {}, &ActiveRecord::expiry) - records.begin());
    const Time due =
        dues[execution] == simd::kNotSoon ? kForever : epochs_[id / kShardSize] + dues[execution];
    return due <= records[expiry].expiry ? Timer{due, execution}
                                         : Timer{records[expiry].expiry, expiry, true};
}

void ActiveEffects::aim(std::size_t shard, Time now, Time until, bool looksAhead, simd::TickArgs& args) {
    const auto firstId = static_cast<Id>(shard * kShardSize);
    if (until - epochs_[shard] >= kOldestEpoch) {
        const auto shift = static_cast<std::int32_t>(now - std::exchange(epochs_[shard], now));
        for (Id id = firstId; id < firstId + kShardSize; ++id) {
            const auto dues = lists_.of<kDues>(id);
            for (Id slot = 0; slot < dues.size(); ++slot) {
                dues[slot] = lists_.of<kRows>(id)[slot].period != 0 ? dues[slot] - shift
                                                                    : sinceEpoch(id, nextExecution(id, slot));
            }
            arm(id);
        }
    }
    args.wakes = &wakes_[firstId];
    args.deadlines = &deadlines_[firstId];
    args.heads = &lists_.heads()[firstId];
    args.dues = lists_.storage<kDues>(shard);
    args.rows = lists_.storage<kRows>(shard);
    args.amounts = lists_.storage<kAmounts>(shard);
    args.sharedRowOf = lists_.storage<kSharedRowOf>(shard);
    args.sharedRows = &sharedRows_[shard * kSharedRows];
    args.firstId = static_cast<std::int32_t>(firstId);
    args.until = sinceEpoch(firstId, until);
    if (!looksAhead) return;
    const std::size_t next = shard + 1;
    args.wakesAhead = {args.wakes + kShardSize, kShardSize * sizeof *args.wakes};
    args.deadlinesAhead = {args.deadlines + kShardSize, kShardSize * sizeof *args.deadlines};
    args.headsAhead = {args.heads + kShardSize, kShardSize * sizeof *args.heads};
    args.duesAhead = {lists_.storage<kDues>(next), lists_.storageBytes<kDues>(next)};
    args.sharedRowOfAhead = {lists_.storage<kSharedRowOf>(next), lists_.storageBytes<kSharedRowOf>(next)};
    args.amountsAhead = {lists_.storage<kAmounts>(next), lists_.storageBytes<kAmounts>(next)};
}

}  // namespace throng::detail::gameplay
