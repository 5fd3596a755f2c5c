#include "core/spatial/buckets.hpp"

#include <bit>
#include <numeric>

#include "core/spatial/id_sort.hpp"
#include "core/spatial/key_sort.hpp"

namespace throng::detail {
namespace {

/// Below this many objects, waking other threads costs more than it saves.
constexpr std::size_t kFewestToSplit = 4096;
constexpr std::size_t kMostChunks = 64;
constexpr std::size_t kSamplesABucket = 8;

std::size_t chunksFor(std::size_t objects) { return std::min(Buckets::mostFor(objects), kMostChunks); }

/// Of the keys above `low` and up to `high`, the one that starts the largest cell.
std::uint32_t roundestBetween(std::uint32_t low, std::uint32_t high) {
    return high & ~(std::bit_floor(low ^ high) - 1);
}

}  // namespace

/// A bucket has 512 objects until there are enough for many cores, and then 2,048.
std::size_t Buckets::mostFor(std::size_t objects) {
    if (objects < kFewestToSplit) return 1;
    return std::clamp<std::size_t>(objects / 2048, std::min<std::size_t>(objects / 512, 48),
                                   simd::kMostBuckets);
}

std::size_t Buckets::sampleWords(std::size_t objects) { return 4 * kSamplesABucket * mostFor(objects); }
std::size_t Buckets::segmentCount(std::size_t objects) { return chunksFor(objects) * (mostFor(objects) + 1); }
std::size_t Buckets::splitWords(std::size_t objects) {
    return objects < kFewestToSplit ? 0 : objects + chunksFor(objects) * simd::kMaxWidth;
}

Buckets::Buckets(const Context& context, const BuildScratch& scratch, std::size_t objects)
    : context_(context),
      kernels_(simd::buildKernels(context.target)),
      scratch_(scratch),
      objects_(objects),
      wanted_(mostFor(objects)),
      chunkSize_((objects / chunksFor(objects) / simd::kMaxWidth + 1) * simd::kMaxWidth),
      chunks_((objects + chunkSize_ - 1) / chunkSize_) {}

void Buckets::sample(std::size_t begin, std::size_t end) {
    if (wanted_ == 1) return;
    constexpr std::size_t kBlock = 2048;
    const auto odds = static_cast<std::int32_t>((std::uint64_t{kSamplesABucket * wanted_} << 31) / objects_);
    std::uint32_t found[kBlock + simd::kMaxWidth];
    for (std::size_t first = begin; first < end; first += kBlock) {
        const auto count = static_cast<std::size_t>(kernels_.sampleKeys(
            scratch_.keys + first, static_cast<int>(std::min(kBlock, end - first)), odds, found));
        const std::size_t place = sampled_.fetch_add(count, std::memory_order_relaxed);
        if (place + count <= sampleWords(objects_)) std::copy_n(found, count, scratch_.samples + place);
    }
}

void Buckets::chooseSplitters() {
    count_ = 1;
    // The sample overflows only if a key in it is shared by a large part of the crowd. One task then does it
    // all.
    const std::size_t sampled = sampled_;
    if (sampled < 2 * wanted_ || sampled > sampleWords(objects_)) return;
    std::uint32_t* const samples = scratch_.samples;
    sortIds(samples, sampled, scratch_.splitKeys);

    // Each is taken from the middle half of the way between its neighbours. A large cell ends there, so the
    // tree would have been cut near it anyway.
    std::uint32_t* const firstKeys = splitters_.firstKeys;
    firstKeys[0] = 0;
    for (std::size_t bucket = 1; bucket < wanted_; ++bucket) {
        const std::uint32_t low = samples[(4 * bucket - 1) * sampled / (4 * wanted_)];
        const std::uint32_t high = samples[(4 * bucket + 1) * sampled / (4 * wanted_)];
        if (low != high) firstKeys[count_++] = roundestBetween(low, high);
    }
    firstKeys[count_] = 1U << simd::kKeyBits;
    splitters_.count = static_cast<int>(count_);
    if (count_ == 1) return;

    constexpr std::uint32_t kGuesses = simd::Splitters::kGuesses;
    splitters_.shift = static_cast<int>(std::bit_width(firstKeys[count_ - 1] / kGuesses));
    std::uint8_t* next = splitters_.guesses;
    for (std::size_t bucket = 1; bucket <= count_; ++bucket) {
        std::uint8_t* const end =
            splitters_.guesses + std::min(((firstKeys[bucket] - 1) >> splitters_.shift) + 1, kGuesses);
        std::fill(std::exchange(next, end), end, bucket - 1);
    }
    std::fill(next, std::end(splitters_.guesses), count_ - 1);
}

simd::Segment* Buckets::segmentsOf(std::size_t chunk) const {
    return scratch_.segments + chunk * (count_ + 1);
}

void Buckets::split(std::uint32_t* spare, std::uint32_t* anotherSpare) {
    chooseSplitters();
    if (count_ == 1) return;
    context_.forEachRange(objects_, chunkSize_, [&](std::size_t begin, std::size_t end) {
        const std::size_t chunk = begin / chunkSize_;
        kernels_.splitChunk(splitters_, {.keys = scratch_.keys + begin,
                                         .spare = {spare + begin, anotherSpare + begin},
                                         .count = static_cast<int>(end - begin),
                                         .firstIndex = static_cast<int>(begin),
                                         .keysOut = scratch_.splitKeys,
                                         .indicesOut = scratch_.splitIndices,
                                         .firstPlace = static_cast<int>(begin + chunk * simd::kMaxWidth),
                                         .segments = segmentsOf(chunk)});
    });
}

std::uint32_t Buckets::objectsBefore(std::size_t bucket) const {
    if (count_ == 1) return static_cast<std::uint32_t>(bucket * objects_);
    std::uint32_t sum = 0;
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) sum += segmentsOf(chunk)[bucket].before;
    return sum;
}

void Buckets::collect(std::size_t bucket, std::uint32_t* keys, std::uint32_t* indices) const {
    if (count_ == 1) {
        std::copy_n(scratch_.keys, objects_, keys);
        std::iota(indices, indices + objects_, 0);
        return;
    }
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
        const simd::Segment* const segment = segmentsOf(chunk) + bucket;
        const std::uint32_t count = segment[1].before - segment->before;
        if (count == 0) continue;
        keys = std::copy_n(scratch_.splitKeys + segment->place, count, keys);
        indices = std::copy_n(scratch_.splitIndices + segment->place, count, indices);
    }
}

simd::Seam Buckets::seamBefore(std::size_t bucket) const {
    return bucket == 0 ? 0 : seamAtBit(std::countr_zero(splitters_.firstKeys[bucket]));
}

}  // namespace throng::detail
