// Which kernel runs, and on how many blocks. Launches go through cudaLaunchKernelEx(), which returns their
// status and is plain C++, so the tests can compile this file for the host.
#include <cuda_runtime.h>

#include "kernels.hpp"
#include "paint.cuh"
#include "scan.cuh"

namespace throng::gpu {
namespace {

template <class Args>
cudaError_t launch(void (*kernel)(Args, Sums*), unsigned blocks, const Args& args, Sums* sums,
                   cudaStream_t stream) {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(blocks);
    config.blockDim = dim3(kBlockThreads);
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, args, sums);
}

int divideUp(int count, int size) { return (count + size - 1) / size; }

std::uintptr_t addressOf(const Surface& surface) { return reinterpret_cast<std::uintptr_t>(surface.pixels); }

Source sourceOf(const Surface& surface, const Scan& scan) {
    const auto step = [](std::uint64_t pixels, std::uint64_t cells) {
        return ((pixels << 31) + cells - 1) / cells;
    };
    const int size = pixelBytes(surface.encoding);
    return {surface, step(surface.width, scan.columns), step(surface.height, scan.rows), size,
            (addressOf(surface) | surface.pitch) % size == 0};
}

bool hasPixelPerCell(const Surface& surface, const Scan& scan) {
    return surface.pixels != nullptr && surface.width == scan.columns && surface.height == scan.rows;
}

bool isPlainBytes(const Surface& surface) {
    return surface.encoding == Encoding::Byte && surface.scale == kLevelsPerByte && surface.bias == 0;
}

bool rowsAlignAlike(const Surface& a, const Surface& b) {
    return ((addressOf(a) ^ addressOf(b)) | (a.pitch ^ b.pitch)) % kChunkBytes == 0;
}

struct ScanKernel {
    void (*function)(ScanArgs, Sums*);
    int segmentCells, bandRows;
};

template <class Policy>
ScanKernel kernelFor() {
    return {scanKernel<Policy>, Policy::kSegmentCells, Policy::kBandRows};
}

template <bool HasRange>
ScanKernel chunkKernelFor(const Surface& mask) {
    if (mask.encoding == Encoding::FourBytes) return kernelFor<ColourChunks<Encoding::FourBytes, HasRange>>();
    if (mask.encoding == Encoding::FourShorts)
        return kernelFor<ColourChunks<Encoding::FourShorts, HasRange>>();
    if (mask.encoding == Encoding::FourHalves)
        return kernelFor<ColourChunks<Encoding::FourHalves, HasRange>>();
    return isPlainBytes(mask) ? kernelFor<ByteChunks<HasRange>>() : kernelFor<AnyCells>();
}

ScanKernel chooseKernel(const Source& mask, const Scan& scan) {
    if (!hasPixelPerCell(mask, scan) || !mask.aligned) return kernelFor<AnyCells>();
    const Surface& range = scan.range;
    if (range.width == 0) return chunkKernelFor<false>(mask);
    const bool inStep = mask.encoding == Encoding::Byte
                            ? rowsAlignAlike(mask, range)
                            : rowsAlignAlike(mask, {}) && rowsAlignAlike(range, {});
    return hasPixelPerCell(range, scan) && isPlainBytes(range) && inStep ? chunkKernelFor<true>(mask)
                                                                         : kernelFor<AnyCells>();
}

}  // namespace

cudaError_t probeKernels() {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, paintKernel);
}

cudaError_t launchScan(const Scan& scan, int multiprocessors, Sums* sums, cudaStream_t stream) {
    const Source mask = sourceOf(scan.mask, scan);
    const ScanKernel kernel = chooseKernel(mask, scan);
    const int segmentsPerBand = divideUp(scan.columns, kernel.segmentCells);
    const ScanArgs args = {mask,
                           sourceOf(scan.range, scan),
                           scan.columns,
                           scan.rows,
                           segmentsPerBand,
                           segmentsPerBand * divideUp(scan.rows, kernel.bandRows),
                           scan.revealLevel};

    int blocksEach = 0;
    const cudaError_t status =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksEach, kernel.function, kBlockThreads, 0);
    if (status != cudaSuccess) return status;
    const int useful = divideUp(args.segments, kBlockWarps);
    const int resident = blocksEach * multiprocessors;
    return launch(kernel.function, useful < resident ? useful : resident, args, sums, stream);
}

cudaError_t launchPaint(const Paint& paint, unsigned tileCount, Sums* sums, cudaStream_t stream) {
    return launch(paintKernel, tileCount, paint, sums, stream);
}

}  // namespace throng::gpu
