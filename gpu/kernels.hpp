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

inline std::size_t rowBytes(const Surface& surface) {
    return static_cast<std::size_t>(surface.width) * pixelBytes(surface.encoding);
}

inline cudaChannelFormatDesc channelsOf(Encoding encoding) {
    const int bits = 8 * pixelBytes(encoding);
    if (bits <= 16) return {bits, 0, 0, 0, cudaChannelFormatKindUnsigned};
    return {bits / 4, bits / 4, bits / 4, bits / 4,
            encoding == Encoding::FourHalves ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

}  // namespace throng::gpu
