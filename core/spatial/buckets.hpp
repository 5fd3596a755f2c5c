// Splits a rebuild's keys into buckets: stretches of the Morton curve that one task each can finish alone.
//
// This is the first half of a sample sort. The sample is chosen by a hash of the key, so the buckets follow
// the crowd however it is spread, and depend on neither the order of the input nor the executor.
#pragma once

#include <atomic>

#include "core/base/context.hpp"
#include "simd/spatial/build.hpp"

namespace throng::detail {

/// A rebuild's memory besides the tree's.
struct BuildScratch {
    /// Words that each bucket has in `keys` beyond its objects' count.
    static constexpr std::size_t kBucketSlack = 64;

    std::uint32_t* keys;      ///< by input index; later each bucket's seams and runs
    std::uint32_t* samples;   ///< Buckets::sampleWords() long
    simd::Segment* segments;  ///< Buckets::segmentCount() long
    /// Each chunk of the input, grouped by bucket. Both are Buckets::splitWords() long, and lie where the
    /// nodes will.
    std::uint32_t *splitKeys, *splitIndices;
};

class Buckets {
public:
    static std::size_t mostFor(std::size_t objects);
    static std::size_t sampleWords(std::size_t objects);
    static std::size_t segmentCount(std::size_t objects);
    static std::size_t splitWords(std::size_t objects);

    Buckets(const Context& context, const BuildScratch& scratch, std::size_t objects);

    /// The input is read in chunks of this many.
    [[nodiscard]] std::size_t chunkSize() const { return chunkSize_; }

    void clearSample() { sampled_ = 0; }
    /// For keys that have just been made; tasks may call it at once.
    void sample(std::size_t begin, std::size_t end);
    /// Chooses the buckets and groups each chunk by them, in tasks. It overwrites the keys and both spare
    /// columns, unless there is one bucket.
    void split(std::uint32_t* spare, std::uint32_t* anotherSpare);

    /// None is empty.
    [[nodiscard]] std::size_t size() const { return count_; }
    /// How many objects the buckets before this one hold. It may be size().
    [[nodiscard]] std::uint32_t objectsBefore(std::size_t bucket) const;
    /// Writes a bucket's keys and their input indices, in the order of those.
    void collect(std::size_t bucket, std::uint32_t* keys, std::uint32_t* indices) const;
    [[nodiscard]] simd::Seam seamBefore(std::size_t bucket) const;

private:
    void chooseSplitters();
    [[nodiscard]] simd::Segment* segmentsOf(std::size_t chunk) const;

    const Context& context_;
    const simd::BuildKernels& kernels_;
    const BuildScratch& scratch_;
    std::size_t objects_, wanted_, chunkSize_, chunks_;
    std::atomic<std::size_t> sampled_ = 0;
    std::size_t count_ = 1;
    simd::Splitters splitters_;
};

}  // namespace throng::detail
