#include "core/abilities/effect_index.hpp"

#include <tuple>

#include "core/abilities/active_effects.hpp"
#include "throng/random.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr int kFractionBits = 52;

int exponentOf(double number) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(number) >> kFractionBits & 0x7FF) - 1023;
}

/// As ActiveEffects::earliest() orders them.
constexpr auto kIsDueLater = [](const auto& a, const auto& b) {
    return std::tuple(a.time, a.expires, a.order) > std::tuple(b.time, b.expires, b.order);
};

constexpr auto kRanksLower = [](const auto& a, const auto& b) { return a.rank > b.rank; };
constexpr auto kChannelOf = [](const auto& item) { return std::pair(item.attribute, item.number); };

/// Its size or the inverse, whichever is less.
double belowOne(double factor) { return std::abs(factor) <= 1 ? std::abs(factor) : 1 / std::abs(factor); }

}  // namespace

bool EffectIndex::Sum::isExact() const { return exponentOf(size) < finestBit + kFractionBits; }

void EffectIndex::Sum::add(const AttributeRule& rule, ModifierOp op, float magnitude) {
    channel.add(rule, op, magnitude);
    const double gain = Channel::gainOf(op, magnitude);
    if (gain == 0 || Channel::competes(rule, op, gain)) return;
    if (op == ModifierOp::Compound) {
        ++roundings;
        leastProduct *= belowOne(magnitude);
        return;
    }
    size += std::abs(gain);
    const int zeros = std::min(std::countr_zero(std::bit_cast<std::uint64_t>(gain)), kFractionBits);
    finestBit = std::min(finestBit, exponentOf(gain) - kFractionBits + zeros);
}

void EffectIndex::Sum::divide(float magnitude) {
    isStale = !isProductInRange();
    if (isStale) return;
    channel = channel.dividedBy(magnitude);
    ++roundings;
    leastProduct /= belowOne(magnitude);
}

std::optional<float> EffectIndex::Sum::applyTo(float base) const {
    if (isProductInOrder) return channel.applyTo(base);
    if (!isProductInRange()) return std::nullopt;
    // This product and that of a pass are each within `roundings` times 2^-53 of the true one. The result is
    // monotonic in the product, so if it is the same float well to either side, a pass gives that too.
    const double error = (roundings + 1) * 0x1p-51;
    const float one = channel.dividedBy(1 + error).applyTo(base);
    const float other = channel.dividedBy(1 - error).applyTo(base);
    if (std::bit_cast<std::uint32_t>(one) != std::bit_cast<std::uint32_t>(other)) return std::nullopt;
    return one;
}

template <class Visit>
void EffectIndex::forEachModifier(Id slot, const Visit& visit) {
    const EffectRule& rule = book_.effects[effects_.of(id_)[slot].effect];
    for (Id i = 0; i < rule.modifiers.count; ++i) {
        const ModifierRule& modifier = book_.modifiers[rule.modifiers.first + i];
        if (rule.aggregated.has(modifier.attribute))
            visit(sums_[placeOfSum(modifier.attribute, modifier.channel)], modifier, i);
    }
}

void EffectIndex::build() {
    const auto records = effects_.of(id_);
    isCurrent_ = false;
    firstSerial_ = records.front().serial;
    traits_ = {};
    sums_.clear();
    for (Id slot = 0; slot < records.size(); ++slot) {
        if (records[slot].serial == 0 ||
            (slot > 0 && records[slot].serial - firstSerial_ <= records[slot - 1].serial - firstSerial_))
            return;
        provideSums(book_.effects[records[slot].effect]);
        countPresence(slot, 1);
        enter(slot);
    }
    reserveFor(timers_, 3 * records.size());
    listTimers();
    listStacks();
    isCurrent_ = true;
}

void EffectIndex::expect(const EffectRule& rule) {
    provideSums(rule);
    // Two for each, and room for those that are out of date, so that listing them afresh is rare.
    reserveFor(timers_, 3 * (effects_.of(id_).size() + 1));
    if (rule.stacking != Stacking::None && 2 * (usedStacks_ + 1) > stacks_.size()) listStacks();
}

std::size_t EffectIndex::memoryBytes() const {
    std::size_t bytes = sizeof *this + bytesHeld(rankings_);
    for (const Ranking& ranking : rankings_) bytes += bytesHeld(ranking.heap);
    return bytes + bytesHeld(sums_) + bytesHeld(timers_) + bytesHeld(stacks_);
}

void EffectIndex::noteAdded() {
    const auto records = effects_.of(id_);
    const auto slot = static_cast<Id>(records.size() - 1);
    if (records[slot].serial - firstSerial_ <= records[slot - 1].serial - firstSerial_) return invalidate();
    countPresence(slot, 1);
    addStack(slot);
}

void EffectIndex::noteLeaving(Id slot) {
    withdraw(slot);
    countPresence(slot, -1);
}

Id EffectIndex::slotOf(std::uint32_t serial) const {
    const auto records = effects_.of(id_);
    const auto found =
        std::ranges::lower_bound(records, serial - firstSerial_, {},
                                 [&](const ActiveRecord& record) { return record.serial - firstSerial_; });
    return found != records.end() && found->serial == serial ? static_cast<Id>(found - records.begin())
                                                             : kNoId;
}

// Modifiers.

std::size_t EffectIndex::placeOfSum(Id attribute, int number) const {
    return std::ranges::lower_bound(sums_, std::pair(attribute, number), {}, kChannelOf) - sums_.begin();
}

void EffectIndex::provideSums(const EffectRule& rule) {
    for (const ModifierRule& modifier : book_.modifiers[rule.modifiers]) {
        if (!rule.aggregated.has(modifier.attribute)) continue;
        auto place =
            sums_.begin() + static_cast<std::ptrdiff_t>(placeOfSum(modifier.attribute, modifier.channel));
        if (place == sums_.end() || place->attribute != modifier.attribute ||
            place->number != modifier.channel)
            place = sums_.insert(place, {modifier.attribute, modifier.channel});
        // With room for those that are out of date, so that a pass to drop them is rare.
        if (Channel::competes(book_.attributes[modifier.attribute], modifier.op, -1))
            provideRanking(*place, modifier.op,
                           2 * (static_cast<std::size_t>(place->modifiers) + rule.modifiers.count) +
                               effects_.of(id_).size() / 4);
    }
}

void EffectIndex::countPresence(Id slot, int change) {
    const EffectRule& rule = book_.effects[effects_.of(id_)[slot].effect];
    const std::array traits = {!rule.immunities.empty(), !rule.blockedAbilities.empty(),
                               !rule.grants.empty(),     rule.watchesTags,
                               rule.isPeriodic,          rule.followsSource};  // by EffectTrait
    for (std::size_t i = 0; i < traits.size(); ++i) traits_[i] += traits[i] ? change : 0;
    forEachModifier(slot,
                    [&](Sum& sum, const ModifierRule& /*modifier*/, Id /*i*/) { sum.modifiers += change; });
}

bool EffectIndex::passesSourceTest(Id slot, const ModifierRule& modifier) const {
    return modifier.sourceTest == kNoId ||
           book_.passes(modifier.sourceTest,
                        {.listed = effects_.tags(id_, effects_.of(id_)[slot], Side::OfSource)});
}

void EffectIndex::count(Id slot, int change) {
    const auto records = effects_.of(id_);
    if (records[slot].inhibited != 0) return;
    forEachModifier(slot, [&](Sum& sum, const ModifierRule& modifier, Id i) {
        sum.inForce += change;
        sum.dependingOnTags += modifier.targetTest != kNoId ? change : 0;
        sum.isStale |= modifier.targetTest != kNoId;
        if (sum.isStale || !passesSourceTest(slot, modifier)) return;
        const AttributeRule& rule = book_.attributes[modifier.attribute];
        const float magnitude = effects_.magnitude(id_, records[slot], i);
        const double gain = Channel::gainOf(modifier.op, magnitude);
        if (change > 0) addTo(sum, slot, modifier, i, magnitude);
        // A pass would take the last one last too.
        if (change > 0 && slot + 1 == records.size()) return;
        if (Channel::competes(rule, modifier.op, gain)) {
            sum.lacksWinners = true;
        } else if (modifier.op == ModifierOp::Compound) {
            sum.isProductInOrder = false;
            if (change < 0) sum.divide(magnitude);
        } else {
            sum.isStale = !sum.isExact();
            if (change > 0) return;
            sum.channel.subtract(modifier.op, gain);
            sum.size -= std::abs(gain);
        }
    });
}

void EffectIndex::refresh(Sum& sum) {
    sum = {sum.attribute, sum.number, sum.modifiers, sum.inForce, 0, false};
    for (Ranking& ranking : rankingsOf(sum)) ranking.heap.clear();
    const auto records = effects_.of(id_);
    for (Id slot = 0; slot < records.size(); ++slot) {
        const EffectRule& rule = book_.effects[records[slot].effect];
        if (!rule.aggregated.has(sum.attribute) || records[slot].inhibited != 0) continue;
        for (Id i = 0; i < rule.modifiers.count; ++i) {
            const ModifierRule& modifier = book_.modifiers[rule.modifiers.first + i];
            if (modifier.attribute == sum.attribute && modifier.channel == sum.number &&
                passesSourceTest(slot, modifier))
                addTo(sum, slot, modifier, i, effects_.magnitude(id_, records[slot], i));
        }
    }
}

std::span<EffectIndex::Ranking> EffectIndex::rankingsOf(const Sum& sum) {
    return std::ranges::equal_range(rankings_, kChannelOf(sum), {}, kChannelOf);
}

void EffectIndex::provideRanking(const Sum& sum, ModifierOp op, std::size_t room) {
    const auto [first, last] = std::ranges::equal_range(rankings_, kChannelOf(sum), {}, kChannelOf);
    auto ranking = std::ranges::find(first, last, op, &Ranking::op);
    if (ranking == last)
        ranking = rankings_.insert(
            last, {sum.attribute, sum.number, op, Array<Candidate>(rankings_.get_allocator().host())});
    reserveFor(ranking->heap, room);
}

EffectIndex::Candidate EffectIndex::candidateOf(Id slot, const ModifierRule& modifier, Id i,
                                                float magnitude) const {
    const std::uint32_t order = effects_.of(id_)[slot].serial - firstSerial_;
    if (modifier.op != ModifierOp::Override) return {Channel::gainOf(modifier.op, magnitude), order, i};
    const auto turn = static_cast<double>(std::uint64_t{order} << 16 | i);
    return {book_.attributes[modifier.attribute].lastOverrideWins ? -turn : turn, order, i};
}

void EffectIndex::addTo(Sum& sum, Id slot, const ModifierRule& modifier, Id i, float magnitude) {
    const AttributeRule& rule = book_.attributes[sum.attribute];
    sum.add(rule, modifier.op, magnitude);
    if (!Channel::competes(rule, modifier.op, Channel::gainOf(modifier.op, magnitude))) return;
    Array<Candidate>& heap = std::ranges::find(rankingsOf(sum), modifier.op, &Ranking::op)->heap;
    sum.isStale = heap.size() == heap.capacity();
    if (sum.isStale) return;
    heap.push_back(candidateOf(slot, modifier, i, magnitude));
    std::ranges::push_heap(heap, kRanksLower);
}

void EffectIndex::findWinners(Sum& sum) {
    const auto wins = [&](const Candidate& candidate) {
        const Id slot = slotOf(candidate.order + firstSerial_);
        if (slot == kNoId || effects_.of(id_)[slot].inhibited != 0) return false;
        const ActiveRecord& record = effects_.of(id_)[slot];
        const ModifierRule& modifier =
            book_.modifiers[book_.effects[record.effect].modifiers.first + candidate.modifier];
        const float magnitude = effects_.magnitude(id_, record, candidate.modifier);
        if (!passesSourceTest(slot, modifier) ||
            candidateOf(slot, modifier, candidate.modifier, magnitude).rank != candidate.rank)
            return false;
        sum.channel.add(book_.attributes[sum.attribute], modifier.op, magnitude);
        return true;
    };
    for (Ranking& ranking : rankingsOf(sum)) {
        sum.channel.dropWinner(ranking.op);
        for (; !ranking.heap.empty() && !wins(ranking.heap.front()); ranking.heap.pop_back())
            std::ranges::pop_heap(ranking.heap, kRanksLower);
    }
    sum.lacksWinners = false;
}

bool EffectIndex::isAggregated(Id attribute) const {
    for (std::size_t i = placeOfSum(attribute, 0); i < sums_.size() && sums_[i].attribute == attribute; ++i) {
        if (sums_[i].modifiers > 0) return true;
    }
    return false;
}

std::optional<float> EffectIndex::aggregate(const Capture& capture, float base) {
    if (!capture.sourceFilter.empty() || !capture.targetFilter.empty()) return std::nullopt;
    const std::size_t first = placeOfSum(capture.attribute, 0);
    const std::span<Sum> sums =
        std::span(sums_).subspan(first, placeOfSum(capture.attribute, capture.lastChannel + 1) - first);
    // The first channel always acts, and the others only if they are in use.
    float value = sums.empty() || sums.front().number > 0 ? Channel().applyTo(base) : base;
    for (Sum& sum : sums) {
        if (sum.dependingOnTags > 0) return std::nullopt;
        if (sum.isStale) refresh(sum);
        if (sum.lacksWinners) findWinners(sum);
        if (sum.number > 0 && sum.inForce == 0) continue;
        const std::optional<float> known = sum.applyTo(value);
        if (!known) refresh(sum);
        value = known ? *known : sum.channel.applyTo(value);
    }
    return value;
}

// Timers.

Time EffectIndex::timeOf(Id slot, bool expires) const {
    return expires ? effects_.of(id_)[slot].expiry : effects_.nextExecution(id_, slot);
}

void EffectIndex::listTimers() {
    const auto records = effects_.of(id_);
    timers_.clear();
    for (Id slot = 0; slot < records.size(); ++slot) {
        for (const bool expires : {false, true}) {
            if (const Time time = timeOf(slot, expires); time != kForever)
                timers_.push_back({time, records[slot].serial - firstSerial_, expires});
        }
    }
    std::ranges::make_heap(timers_, kIsDueLater);
}

void EffectIndex::noteTimer(Id slot, bool expires) {
    if (timers_.size() == timers_.capacity()) return listTimers();
    timers_.push_back({timeOf(slot, expires), effects_.of(id_)[slot].serial - firstSerial_, expires});
    std::ranges::push_heap(timers_, kIsDueLater);
}

Timer EffectIndex::earliest() {
    while (!timers_.empty()) {
        const Due due = timers_.front();
        const Id slot = slotOf(due.order + firstSerial_);
        const Time time = slot == kNoId ? kForever : timeOf(slot, due.expires);
        if (time == due.time) return {time, slot, due.expires};
        std::ranges::pop_heap(timers_, kIsDueLater);
        timers_.back().time = time;
        if (time == kForever) {
            timers_.pop_back();
        } else {
            std::ranges::push_heap(timers_, kIsDueLater);
        }
    }
    return {};
}

// Stacks.

std::size_t EffectIndex::firstBucketOf(Id effect, Character source) const {
    return randomBits(effect, book_.effects[effect].stacking == Stacking::BySource ? source.index : 0);
}

void EffectIndex::listStacks() {
    const auto records = effects_.of(id_);
    const auto stacks = [&](const ActiveRecord& record) {
        return book_.effects[record.effect].stacking != Stacking::None;
    };
    const std::size_t size = std::bit_ceil(
        3 * static_cast<std::size_t>(std::ranges::count_if(records, stacks)) + records.size() / 4 + 2);
    reserveFor(stacks_, size);
    stacks_.assign(size, 0);
    usedStacks_ = 0;
    for (Id slot = 0; slot < records.size(); ++slot) addStack(slot);
}

void EffectIndex::addStack(Id slot) {
    const ActiveRecord& record = effects_.of(id_)[slot];
    if (book_.effects[record.effect].stacking == Stacking::None) return;
    std::size_t bucket = firstBucketOf(record.effect, record.source);
    while (stacks_[bucket & (stacks_.size() - 1)] != 0) ++bucket;
    stacks_[bucket & (stacks_.size() - 1)] = record.serial;
    ++usedStacks_;
}

Id EffectIndex::slotOfStack(Id effect, Character source) const {
    for (std::size_t bucket = firstBucketOf(effect, source);; ++bucket) {
        const std::uint32_t serial = stacks_[bucket & (stacks_.size() - 1)];
        if (serial == 0) return kNoId;
        const Id slot = slotOf(serial);
        if (slot != kNoId && isStackOf(book_, effects_.of(id_)[slot], effect, source)) return slot;
    }
}

}  // namespace throng::detail::gameplay
