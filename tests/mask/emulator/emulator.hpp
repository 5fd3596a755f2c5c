// A CUDA device on the host, for tests, on one thread. Work waits in its stream until something waits for
// it, and fresh memory holds rubbish. A bad copy, __ldg(), texture fetch or barrier fails the next wait;
// other bad accesses are left to AddressSanitizer.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace throng::emulator {

struct Machine {
    bool hasDriver = true;
    int currentDevice = 0;          ///< of two; a stream works only while its own is current
    std::uint64_t calls = 0;        ///< to the runtime so far, but for those that release things
    std::uint64_t failingCall = 0;  ///< the value of `calls` at which one fails
    int liveObjects = 0;            ///< allocations, streams, events and textures
    std::uint64_t bytesToHost = 0;
};

inline Machine machine;

// The rest joins the emulator's own parts.

/// Counts a call, and says whether it is the one to fail.
cudaError_t enter();
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);
void reportFault(cudaError_t fault);

/// Runs `thread` for each thread of each block, in shuffled order.
void runGrid(unsigned blocks, unsigned blockSize, const std::function<void()>& thread);
void waitForBlock();
/// Offers a value to the warp, and returns the one that `lane` offered.
std::uint64_t exchangeInWarp(std::uint64_t value, unsigned lane);

/// Both report a fault if they return false.
bool isOnDevice(const void* address, std::size_t bytes);
bool isReadable(const void* address, std::size_t bytes);
void fetchTexel(cudaTextureObject_t texture, float x, float y, void* texel, std::size_t bytes);

}  // namespace throng::emulator
