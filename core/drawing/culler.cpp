#include "core/drawing/culler.hpp"

#include "core/base/block_lanes.hpp"
#include "core/drawing/gaits.hpp"

namespace throng::detail {
namespace {

static_assert(sizeof(Instance) == simd::kInstanceBytes && kMaxDrawBands == simd::kMostBands &&
              kMaxCullPlanes + 4 == simd::kMostCullPlanes);

constexpr float kLargestFloat = std::numeric_limits<float>::max();

Status takeSpace(const CullDef& def, simd::CullArgs& args) {
    const HostSpace& space = def.space;
    THRONG_TRY(checkRange("the space's centimetres", space.centimetres, 1e-6, 1e6));
    const int given[] = {static_cast<int>(space.forward), static_cast<int>(space.right),
                         static_cast<int>(space.up)};
    for (int k = 0; k < 3; ++k) args.axes[k] = std::abs(given[k]) - 1;
    if (!std::ranges::is_permutation(args.axes, std::array{0, 1, 2}))
        return invalid("the space's axes must be X, Y and Z in some order, each with or without a minus");

    // A mirror reverses the way that an axis turns.
    const bool swaps = args.axes[1] != (args.axes[0] + 1) % 3;
    const bool mirrors = swaps != (given[0] * given[1] * given[2] < 0);
    args.unitsPerCm = static_cast<float>(1 / space.centimetres);
    Vec3d origin;
    for (int k = 0; k < 3; ++k) {
        const float sign = given[k] < 0 ? -1 : 1;
        args.factors[k] = sign * args.unitsPerCm;
        args.turnSigns[k] = mirrors ? -sign : sign;
        origin[k] = def.origin[args.axes[k]] * sign * space.centimetres;
    }
    THRONG_TRY(checkPosition(origin, "the origin"));
    const AnchoredPosition split(origin);
    std::ranges::copy(split.anchor, args.origin.anchor);
    std::ranges::copy(split.offset, args.origin.offset);
    return {};
}

/// Returns false if it is not finite, or has no normal.
bool takePlane(Vec3d normal, double offset, float margin, simd::CullArgs& args) {
    const double size = length(normal);
    if (!(size > 0 && std::isfinite(size) && std::abs(offset / size + margin) <= kLargestFloat)) return false;
    float* const plane = args.planes[args.planeCount++];
    for (int k = 0; k < 3; ++k) plane[k] = static_cast<float>(normal[k] / size);
    plane[3] = static_cast<float>(offset / size + margin);
    return true;
}

Status takeFrustum(const CullDef& def, simd::CullArgs& args) {
    THRONG_TRY(checkRange("the margin", def.margin, 0, 1e9F));
    THRONG_TRY(checkRange("the number of planes", def.planes.size(), 0, kMaxCullPlanes));
    for (std::size_t i = 0; i < def.planes.size(); ++i) {
        const auto [normal, offset] = def.planes[i];
        if (!takePlane(widened(normal), offset, def.margin, args))
            return invalid("plane ", i, " has the normal ", normal, " and the offset ", offset,
                           "; both must be finite, and the normal not zero");
    }
    const Strided<const float> matrix = def.viewProjection;
    if (matrix.empty()) return {};
    if (matrix.size() != 16)
        return invalid("the view-projection has ", matrix.size(), " numbers; it needs 16");
    for (const int side : {0, 1, 2, 3}) {
        // Inside it, clip space's w is at least x, -x, y or -y.
        const auto part = [&](int column) {
            return matrix[4 * column + 3] + matrix[4 * column + side / 2] * (side % 2 == 0 ? 1.0 : -1.0);
        };
        if (!takePlane({part(0), part(1), part(2)}, part(3), def.margin, args))
            return invalid("the view-projection is not finite, or bounds no frustum");
    }
    return {};
}

Status takeBands(const CullDef& def, simd::CullArgs& args) {
    if (!isWithin(def.eye, kLargestFloat)) return invalid("the eye is ", def.eye, "; it must be finite");
    for (int k = 0; k < 3; ++k) args.eye[k] = def.eye[k];
    THRONG_TRY(checkRange("the number of bands", def.bandEnds.size(), 0, kMaxDrawBands));
    args.bandCount = std::max(static_cast<int>(def.bandEnds.size()), 1);
    args.squaredBandEnds[0] = std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < def.bandEnds.size(); ++i) {
        const float end = def.bandEnds[i], start = i == 0 ? 0 : def.bandEnds[i - 1];
        if (!(end > start)) return invalid("band ", i, " ends at ", end, "; it must end beyond ", start);
        args.squaredBandEnds[i] = end * end;
    }
    return {};
}

}  // namespace

Status Culler::cull(const CrowdState& crowd, const CullDef& def, Strided<Instance> instances,
                    Strided<DrawBand> bands) {
    simd::CullArgs args = {
        .types = crowd.types.data(),
        .groups = static_cast<std::int32_t>(def.groups),
        .instances = reinterpret_cast<std::byte*>(instances.first()),
        .stride = instances.strideBytes(),
        .capacity = static_cast<std::uint32_t>(std::min<std::size_t>(instances.size(), kMaxCharacters))};
    THRONG_TRY(checkRange("rewind", def.rewind, 0, 1));
    THRONG_TRY(takeSpace(def, args));
    THRONG_TRY(takeFrustum(def, args));
    THRONG_TRY(takeBands(def, args));
    if (bands.size() != static_cast<std::size_t>(args.bandCount))
        return invalid("there is room for ", bands.size(), " bands; it needs ", args.bandCount);
    for (const simd::MotionType& type : crowd.types)
        args.largestReach = std::max(args.largestReach, type.figure.reach);

    const std::lock_guard turn(mutex_);
    const CharacterStore& store = crowd.characters;
    const auto fit = [](auto& array, std::size_t size) {
        reserveFor(array, size);
        array.resize(size);
    };
    args.wordsInBand = static_cast<std::uint32_t>(store.handles().indexLimit() / 32 + 1);
    fit(ranks_, std::size_t{args.wordsInBand} * args.bandCount);
    fit(blocks_, store.size() / simd::kBlockSize + 2);
    fit(columns_, blocks_.size());
    fit(places_, store.size() + std::size_t{2} * simd::kSeenPadding);
    std::ranges::fill(ranks_, simd::RankWord{});
    args.ranks = ranks_.data();

    const simd::DrawingKernels& kernels = simd::drawingKernels(crowd.context.target);
    simd::FigureView awake = figuresOf(crowd, store.awake, def.rewind);
    simd::FigureView asleep = figuresOf(crowd, store.asleep, def.rewind);
    if (crowd.replicas != nullptr) {
        fit(lags_, blocks_.size());
        std::ranges::fill(lags_, simd::LagBlock{});
        simd::LagBlock* const sleepers = lags_.data() + blocksFor(store.awake.size());
        crowd.replicas->writeLags(def.rewind, lags_.data(), sleepers);
        awake.lags = lags_.data();
        asleep.lags = sleepers;
    }
    simd::Seen seenAwake = {blocks_.data(), columns_.data(), places_.data()};
    kernels.findVisible(args, awake, seenAwake);
    simd::Seen seenAsleep = {blocks_.data() + seenAwake.blockCount, columns_.data() + seenAwake.blockCount,
                             places_.data() + seenAwake.count + simd::kSeenPadding};
    if (!def.skipsSleepers) kernels.findVisible(args, asleep, seenAsleep);

    std::uint32_t counts[simd::kMostBands];
    kernels.countVisible(args, counts);
    std::uint32_t first = 0;
    for (int band = 0; band < args.bandCount; ++band) {
        const std::uint32_t count = std::min(counts[band], args.capacity - first);
        bands.set(band, {first, count, counts[band] - count});
        first += count;
    }
    if (first == 0) return {};
    kernels.writeInstances(args, awake, seenAwake);
    kernels.writeInstances(args, asleep, seenAsleep);
    return {};
}

}  // namespace throng::detail
