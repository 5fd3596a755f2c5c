// What an engine would hand to a DeviceScanner: images on the device, and a stream that is still filling
// them.
#pragma once

#include <functional>
#include <vector>

#include "tests/mask/pictures.hpp"

namespace throng::testing {

enum class Storage : std::uint8_t { Pointer, ArrayTexture, PitchedTexture, NormalisedTexture };

class RenderTargets {
public:
    RenderTargets();
    RenderTargets(const RenderTargets&) = delete;
    RenderTargets& operator=(const RenderTargets&) = delete;
    ~RenderTargets();

    /// Queues the copy on stream() and does not wait. A pointer keeps the picture's offset and pitch.
    DeviceImage add(const Picture& picture, Storage storage = Storage::Pointer);
    [[nodiscard]] CUstream_st* stream() const { return stream_; }

private:
    void* allocate(std::size_t bytes);

    CUstream_st* stream_ = nullptr;
    std::vector<std::function<void()>> releases_;
};

}  // namespace throng::testing
