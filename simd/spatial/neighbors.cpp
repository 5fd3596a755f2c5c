#include "simd/spatial/neighbors.hpp"

#include "simd/lanes/rows.hpp"
#include "simd/spatial/capsule_search.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

template <int Count>
void listNeighbors(const NeighborArgs& args, int first) {
    const NeighborLists& lists = args.lists;
    const ObjectColumns& objects = args.tree.objects;
    const Mask live = firstLanes(args.size - first);
    const Spilled kinds(select(live, load(args.kinds + first), kHidden));
    const void* rows[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args.queries + kinds[lane];
    const auto query = loadRows<NeighborQueryOf<Float, Int>>(rows);
    const Int places = laneIndex() + first;
    std::int32_t* const list = lists.places + firstNeighborOf(first, lists.length);
    if (none(query.range > 0.0F)) {
        for (int k = 0; k < lists.length; ++k) store(list + std::ptrdiff_t{k} * kMaxWidth, places);
        store(lists.clearances + first, Float(0.0F));
        return;
    }

    const auto column = [&](const float* values, float spare) {
        return select(live, load(values + first), spare);
    };
    const Float radius = column(objects.radius, 1);
    Float halfAxis = column(objects.halfSize[2], 0);
    if (args.ups.blocks != nullptr)
        halfAxis = length(Float3{column(objects.halfSize[0], 0), column(objects.halfSize[1], 0), halfAxis});
    const CapsuleLanes own = {
        {column(objects.position[0], 0), column(objects.position[1], 0), column(objects.position[2], 0)},
        radius,
        halfAxis + radius,
        select(live, load(objects.id + first), static_cast<std::int32_t>(objects.id[first]))};
    CapsuleSearch<Count> search(args.tree, args.kinds, own, query, args.ups);
    search.runAround(first + kWidth / 2, args.size);

    const Mask heaped = search.heaped();
    for (int k = 0; k < lists.length; ++k) {
        const Int key = search.found.keys[k];
        const Spilled ids(select(heaped | (key == kNoKey), own.id, idOf(key)));
        std::int32_t* const found = list + std::ptrdiff_t{k} * kMaxWidth;
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane)
            found[lane] = static_cast<std::int32_t>(args.placeOf[ids[lane]]);
    }
    const Float clearance = search.leastGapAfter(search.found.keys[lists.length - 1]);
    store(lists.clearances + first, select(query.range > 0.0F, select(heaped, kInHeap, clearance), 0.0F));
}

void findNeighbors(const NeighborArgs& args, int first, int end) {
    for (int place = first; place < end; place += kWidth) {
        args.lists.length <= kHeapSize ? listNeighbors<kHeapSize>(args, place)
                                       : listNeighbors<kMostNeighbors>(args, place);
    }
}

}  // namespace

const NeighborKernels neighborKernels = {findNeighbors};

}  // namespace throng::simd::THRONG_ISA
