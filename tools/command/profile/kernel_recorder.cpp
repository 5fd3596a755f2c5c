#include "tools/command/profile/kernel_recorder.hpp"

#include <algorithm>

namespace throng::command {

KernelRecorder::KernelRecorder(bool keepsTimeline) : keepsSpans_(keepsTimeline) { ownTrack(); }

KernelRecorder::Track& KernelRecorder::ownTrack() {
    thread_local std::uint64_t owner = 0;
    thread_local Track* track = nullptr;
    if (owner != serial_) {
        const std::scoped_lock lock(tracksLock_);
        owner = serial_;
        track = &tracks_.emplace_back();
    }
    return *track;
}

void KernelRecorder::beginTick(std::uint64_t tick) {
    std::size_t spans = 0;
    for (const Track& track : tracks_) spans += track.spans.size();
    isCut_ = spans >= kMostSpans;
    keepsSpans_ = keepsSpans_ && !isCut_;
    inTick_ = true;
    tick_.items = tick;
    begin(tick_);
}

void KernelRecorder::endTick() {
    end(tick_);
    inTick_ = false;
}

void KernelRecorder::begin(const Zone& zone) {
    if (records(zone)) ownTrack().open.push_back({clock_.milliseconds()});
}

void KernelRecorder::end(const Zone& zone) {
    if (!records(zone)) return;
    const double now = clock_.milliseconds();
    Track& track = ownTrack();
    const Open open = track.open.back();
    track.open.pop_back();
    if (keepsSpans_) track.spans.push_back({zone, open.begin, now});
    if (zone.isTask || zone.site == nullptr) return;

    track.open.back().inKernelsMs += now - open.begin;
    auto totals = std::ranges::find(totals_, zone.site, &KernelTotals::site);
    if (totals == totals_.end()) totals = totals_.insert(totals, {zone.site});
    totals->milliseconds += now - open.begin - open.inKernelsMs;
    ++totals->runs;
    totals->items += zone.items;
    totals->slowItems += zone.slowItems;
    totals->truncatedItems += zone.truncatedItems;
}

std::vector<KernelTotals> KernelRecorder::totals() const {
    std::vector<KernelTotals> sorted = totals_;
    std::ranges::stable_sort(sorted, std::greater(), &KernelTotals::milliseconds);
    return sorted;
}

Timeline KernelRecorder::timeline() const {
    Timeline timeline;
    for (const Track& track : tracks_) {
        // They were listed as they ended. Viewers want each before those inside it.
        std::vector<Span>& spans = timeline.emplace_back(track.spans.rbegin(), track.spans.rend());
        std::ranges::stable_sort(spans, {}, &Span::begin);
    }
    return timeline;
}

}  // namespace throng::command
