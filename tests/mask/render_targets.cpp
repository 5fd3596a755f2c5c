// Compiled against the toolkit's runtime and against the emulator's.
#include "tests/mask/render_targets.hpp"

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

namespace throng::testing {
namespace {

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

cudaChannelFormatDesc channelsOf(PixelFormat format) {
    const auto bits = static_cast<int>(8 * bytesPerPixel(format));
    if (bits <= 16) return {bits, 0, 0, 0, cudaChannelFormatKindUnsigned};
    return {bits / 4, bits / 4, bits / 4, bits / 4,
            format == PixelFormat::Rgba16F ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
}

}  // namespace

RenderTargets::RenderTargets() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }

RenderTargets::~RenderTargets() {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
}

void* RenderTargets::allocate(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    releases_.emplace_back([memory] { cudaFree(memory); });
    return memory;
}

DeviceImage RenderTargets::add(const Picture& picture, Storage storage) {
    const auto bytes = std::make_shared<Bytes>(picture.bytes);
    releases_.emplace_back([bytes] {});  // keeps the source of the copy alive
    DeviceImage image = {nullptr, picture.width, picture.height, picture.format, picture.pitch()};
    if (storage == Storage::Pointer) {
        void* memory = allocate(bytes->size());
        check(cudaMemcpyAsync(memory, bytes->data(), bytes->size(), cudaMemcpyHostToDevice, stream_));
        image.pixels = static_cast<std::uint8_t*>(memory) + picture.offset;
        return image;
    }

    const cudaChannelFormatDesc channels = channelsOf(picture.format);
    const std::uint8_t* first = bytes->data() + picture.offset;
    const std::size_t width = picture.width;
    const std::size_t height = picture.height;
    const std::size_t rowBytes = width * bytesPerPixel(picture.format);
    cudaResourceDesc resource = {};
    if (storage == Storage::PitchedTexture) {
        const std::size_t pitch = (rowBytes + 511) / 512 * 512;
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {allocate(pitch * height), channels, width, height, pitch};
        check(cudaMemcpy2DAsync(resource.res.pitch2D.devPtr, pitch, first, image.pitch, rowBytes, height,
                                cudaMemcpyHostToDevice, stream_));
    } else {
        cudaArray_t array = nullptr;
        check(cudaMallocArray(&array, &channels, width, height));
        releases_.emplace_back([array] { cudaFreeArray(array); });
        check(cudaMemcpy2DToArrayAsync(array, 0, 0, first, image.pitch, rowBytes, height,
                                       cudaMemcpyHostToDevice, stream_));
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
    }
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = storage == Storage::NormalisedTexture ? 1 : 0;
    check(cudaCreateTextureObject(&image.texture, &resource, &sampling, nullptr));
    releases_.emplace_back([texture = image.texture] { cudaDestroyTextureObject(texture); });
    return image;
}

}  // namespace throng::testing
