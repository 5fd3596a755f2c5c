// The CUDA runtime's objects with owners, and its statuses as Outcomes.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "device.hpp"

/// Returns from the calling function unless the Outcome, or the CUDA call, succeeded.
#define THRONG_GPU_TRY(expression)                                                              \
    do {                                                                                        \
        const ::throng::gpu::Outcome tried = ::throng::gpu::outcomeOf(expression, #expression); \
        if (!tried.ok()) return tried;                                                          \
    } while (false)

namespace throng::gpu {

inline Outcome outcomeOf(Outcome outcome, const char* /*call*/) { return outcome; }

inline Outcome outcomeOf(cudaError_t status, const char* call) {
    if (status == cudaSuccess) return {};
    const auto kind =
        status == cudaErrorMemoryAllocation ? Outcome::Kind::OutOfMemory : Outcome::Kind::Failed;
    return {kind, call, cudaGetErrorString(status)};
}

/// A destructor has nobody to report to, and a broken device fails the next call too.
template <class Pointer, cudaError_t (*Destroy)(Pointer)>
struct Release {
    void operator()(Pointer object) const { static_cast<void>(Destroy(object)); }
};

template <class T>
using DeviceMemory = std::unique_ptr<T, Release<void*, cudaFree>>;
template <class T>
using PinnedMemory = std::unique_ptr<T, Release<void*, cudaFreeHost>>;
using Stream = std::unique_ptr<CUstream_st, Release<cudaStream_t, cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEvent_t, cudaEventDestroy>>;

template <class T>
Outcome allocate(DeviceMemory<T>& owner, std::size_t count) {
    void* memory = nullptr;
    THRONG_GPU_TRY(cudaMalloc(&memory, count * sizeof(T)));
    owner.reset(static_cast<T*>(memory));
    return {};
}

template <class T>
Outcome allocate(PinnedMemory<T>& owner, std::size_t count) {
    void* memory = nullptr;
    THRONG_GPU_TRY(cudaMallocHost(&memory, count * sizeof(T)));
    owner.reset(static_cast<T*>(memory));
    return {};
}

inline Outcome create(Event& owner, unsigned flags) {
    cudaEvent_t event = nullptr;
    THRONG_GPU_TRY(cudaEventCreateWithFlags(&event, flags));
    owner.reset(event);
    return {};
}

/// The device that an object was opened on.
struct Device {
    int ordinal = 0;
    int multiprocessors = 0;

    /// Takes the current one, if Throng's kernels can run on it.
    Outcome open();

    /// Calls `work` with this device current, and leaves the thread's choice as it was.
    template <class Work>
    Outcome run(const Work& work) const {
        int callers = 0;
        THRONG_GPU_TRY(cudaGetDevice(&callers));
        if (callers == ordinal) return work();
        THRONG_GPU_TRY(cudaSetDevice(ordinal));
        const Outcome outcome = work();
        THRONG_GPU_TRY(cudaSetDevice(callers));
        return outcome;
    }
};

/// Sums that kernels add to, and the pinned copy of them that comes back.
class SumsChannel {
public:
    Outcome open() {
        THRONG_GPU_TRY(allocate(device_, 1));
        return allocate(host_, 1);
    }

    Outcome queueClear(cudaStream_t stream) {
        THRONG_GPU_TRY(cudaMemsetAsync(device_.get(), 0, sizeof(Sums), stream));
        return {};
    }
    Outcome queueReturn(cudaStream_t stream) {
        THRONG_GPU_TRY(
            cudaMemcpyAsync(host_.get(), device_.get(), sizeof(Sums), cudaMemcpyDeviceToHost, stream));
        return {};
    }

    [[nodiscard]] Sums* onDevice() const { return device_.get(); }
    /// Valid once the stream has passed queueReturn().
    [[nodiscard]] const Sums& returned() const { return *host_; }

private:
    DeviceMemory<Sums> device_;
    PinnedMemory<Sums> host_;
};

}  // namespace throng::gpu
