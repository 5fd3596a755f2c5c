// Finding a device, and scanning the caller's surfaces on it.
#include <cstring>
#include <initializer_list>

#include "kernels.hpp"
#include "resources.hpp"

namespace throng::gpu {
namespace {

Outcome unavailable(const char* cause) { return {Outcome::Kind::Unavailable, "", cause}; }

/// Returns what is wrong, or null.
const char* faultOf(const cudaTextureDesc& sampling) {
    if (sampling.filterMode != cudaFilterModePoint) return "its texture must use cudaFilterModePoint";
    if (sampling.readMode != cudaReadModeElementType) return "its texture must use cudaReadModeElementType";
    if (sampling.normalizedCoords != 0) return "its texture must not use normalizedCoords";
    return sampling.sRGB != 0 ? "its texture must not convert from sRGB" : nullptr;
}

bool holds(const cudaChannelFormatDesc& format, Encoding encoding) {
    const cudaChannelFormatDesc wanted = channelsOf(encoding);
    return format.f == wanted.f && format.x == wanted.x && format.y == wanted.y && format.z == wanted.z &&
           format.w == wanted.w;
}

Outcome checkTexture(const Surface& surface, const char* subject) {
    const auto refuse = [subject](const char* cause) {
        return Outcome{Outcome::Kind::BadImage, subject, cause};
    };
    cudaTextureDesc sampling = {};
    THRONG_GPU_TRY(cudaGetTextureObjectTextureDesc(&sampling, surface.texture));
    if (const char* fault = faultOf(sampling)) return refuse(fault);

    cudaResourceDesc resource = {};
    THRONG_GPU_TRY(cudaGetTextureObjectResourceDesc(&resource, surface.texture));
    cudaChannelFormatDesc format = {};
    cudaExtent extent = {};
    if (resource.resType == cudaResourceTypeArray) {
        THRONG_GPU_TRY(cudaArrayGetInfo(&format, &extent, nullptr, resource.res.array.array));
    } else if (resource.resType == cudaResourceTypePitch2D) {
        format = resource.res.pitch2D.desc;
        extent = {resource.res.pitch2D.width, resource.res.pitch2D.height, 0};
    } else {
        return refuse(
            "its texture must be over a 2D array or pitched memory; see cudaGetMipmappedArrayLevel");
    }
    if (extent.width != static_cast<std::size_t>(surface.width) ||
        extent.height != static_cast<std::size_t>(surface.height) || extent.depth != 0) {
        return refuse("its texture is not of the size given");
    }
    return holds(format, surface.encoding) ? Outcome() : refuse("its texture is not of the format given");
}

/// A kernel that reads a bad address breaks the host's whole context, so look first.
Outcome checkSurface(const Surface& surface, const char* subject) {
    if (surface.width == 0) return {};
    if (surface.pixels == nullptr) return checkTexture(surface, subject);
    const std::uint8_t* last = surface.pixels + (surface.height - 1) * surface.pitch + rowBytes(surface) - 1;
    for (const std::uint8_t* end : {surface.pixels, last}) {
        cudaPointerAttributes attributes = {};
        const cudaError_t status = cudaPointerGetAttributes(&attributes, end);
        const bool unknown = status == cudaErrorInvalidValue;
        if (!unknown) THRONG_GPU_TRY(outcomeOf(status, "cudaPointerGetAttributes"));
        if (unknown || attributes.type == cudaMemoryTypeUnregistered || attributes.devicePointer == nullptr) {
            return {Outcome::Kind::BadImage, subject,
                    end == surface.pixels ? "its pixels are not in memory that the device can read"
                                          : "its last row ends outside device memory"};
        }
    }
    return {};
}

/// Points the surface at a copy on the device, whose rows are aligned for wide loads.
Outcome upload(Surface& surface, DeviceMemory<std::uint8_t>& copy) {
    if (surface.width == 0) return {};
    const std::size_t pitch = (rowBytes(surface) + 15) / 16 * 16;
    THRONG_GPU_TRY(allocate(copy, pitch * surface.height));
    THRONG_GPU_TRY(cudaMemcpy2DAsync(copy.get(), pitch, surface.pixels, surface.pitch, rowBytes(surface),
                                     surface.height, cudaMemcpyHostToDevice, nullptr));
    surface.pixels = copy.get();
    surface.pitch = pitch;
    return {};
}

class CudaScanner final : public Scanner {
public:
    ~CudaScanner() override {
        if (finished_)
            static_cast<void>(cudaEventSynchronize(finished_.get()));  // the sums are in use till then
    }

    Outcome open() {
        THRONG_GPU_TRY(device_.open());
        THRONG_GPU_TRY(sums_.open());
        return create(finished_, cudaEventDisableTiming);
    }

    Outcome start(const Scan& scan, cudaStream_t stream) override {
        return device_.run([&]() -> Outcome {
            THRONG_GPU_TRY(checkSurface(scan.mask, "the mask"));
            THRONG_GPU_TRY(checkSurface(scan.range, "the range"));
            const Outcome queued = queue(scan, stream);
            // What was queued before a failure must not run into the next scan.
            if (!queued.ok()) static_cast<void>(cudaStreamSynchronize(stream));
            return queued;
        });
    }

    Outcome poll(bool& finished) override {
        const cudaError_t status = cudaEventQuery(finished_.get());
        finished = status != cudaErrorNotReady;
        return finished ? outcomeOf(status, "cudaEventQuery") : Outcome();
    }

    Outcome wait(Sums& sums) override {
        THRONG_GPU_TRY(cudaEventSynchronize(finished_.get()));
        sums = sums_.returned();
        return {};
    }

    Outcome uploadAndScan(Scan scan, Sums& sums) override {
        return device_.run([&]() -> Outcome {
            DeviceMemory<std::uint8_t> mask;
            DeviceMemory<std::uint8_t> range;
            THRONG_GPU_TRY(upload(scan.mask, mask));
            THRONG_GPU_TRY(upload(scan.range, range));
            THRONG_GPU_TRY(start(scan, nullptr));
            return wait(sums);
        });
    }

private:
    Outcome queue(const Scan& scan, cudaStream_t stream) {
        THRONG_GPU_TRY(sums_.queueClear(stream));
        THRONG_GPU_TRY(launchScan(scan, device_.multiprocessors, sums_.onDevice(), stream));
        THRONG_GPU_TRY(sums_.queueReturn(stream));
        THRONG_GPU_TRY(cudaEventRecord(finished_.get(), stream));
        return {};
    }

    Device device_;
    SumsChannel sums_;
    Event finished_;
};

}  // namespace

Outcome Device::open() {
    // Without a driver, the other calls say that it is too old.
    int driverVersion = 0;
    THRONG_GPU_TRY(cudaDriverGetVersion(&driverVersion));
    if (driverVersion == 0) return unavailable("no NVIDIA driver is installed");
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) status = probeKernels();
    if (status != cudaSuccess) return unavailable(cudaGetErrorString(status));
    THRONG_GPU_TRY(cudaGetDevice(&ordinal));
    THRONG_GPU_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal));
    return {};
}

Outcome findDevice(DeviceName& name) {
    Device device;
    THRONG_GPU_TRY(device.open());
    cudaDeviceProp properties = {};
    THRONG_GPU_TRY(cudaGetDeviceProperties(&properties, device.ordinal));
    static_assert(sizeof name.text == sizeof properties.name);
    std::memcpy(name.text, properties.name, sizeof name.text - 1);
    return {};
}

Outcome openScanner(std::unique_ptr<Scanner>& scanner) {
    auto opened = std::make_unique<CudaScanner>();
    THRONG_GPU_TRY(opened->open());
    scanner = std::move(opened);
    return {};
}

}  // namespace throng::gpu
