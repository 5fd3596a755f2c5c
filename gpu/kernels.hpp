// Launches the kernels on the current device. Each adds to sums in device memory.
#pragma once

#include <cuda_runtime_api.h>

#include "mask_data.hpp"

namespace throng::gpu {

/// Fails if the build holds no code that this device can run.
cudaError_t probeKernels();

cudaError_t launchScan(const Scan& scan, int multiprocessors, Sums* sums, cudaStream_t stream);

/// Adds the fall in the hidden sum, in bytes, to sums->hidden.
cudaError_t launchPaint(const Paint& paint, unsigned tileCount, Sums* sums, cudaStream_t stream);

inline int pixelBytes(Encoding encoding) {
    if (encoding == Encoding::Byte) return 1;
    if (encoding == Encoding::Short) return 2;
    return encoding == Encoding::FourBytes ? 4 : 8;
}

}  // namespace throng::gpu
