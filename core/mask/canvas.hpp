// Where a Mask's pixels live: in host memory or on a device. Arguments have been checked.
#pragma once

#include <optional>

#include "core/base/context.hpp"
#include "core/mask/brush.hpp"
#include "core/mask/images.hpp"
#include "core/mask/sums.hpp"
#include "core/mask/tiles.hpp"
#include "throng/device_coverage.hpp"

namespace throng::detail {

class Canvas {
public:
    virtual ~Canvas() = default;

    virtual Status clear() = 0;
    virtual Status load(const Sampler& image) = 0;
    /// The bytes stay where they are until the next call.
    virtual Status setBrushImages(std::span<const std::uint8_t> bytes) = 0;
    /// Takes up to StampBins::kMaxStamps, and marks what they cover. Returns by how much the hidden sum fell,
    /// in bytes.
    virtual Result<std::uint64_t> paint(Strided<const Stamp> stamps, const StampTarget& target,
                                        DirtyTiles& dirty) = 0;

    [[nodiscard]] virtual Result<CoverageSums> sum(const PixelRect& region) const = 0;
    virtual Status read(const PixelRect& region, std::uint8_t* bytes, std::size_t pitch) const = 0;
    /// All of it, in packed rows. There must be one.
    virtual Status readRange(std::uint8_t* /*bytes*/) const {
        return {ErrorCode::Unsupported, "a mask that has a range cannot be recorded while it is on a device"};
    }
    [[nodiscard]] virtual std::optional<DeviceImage> deviceImage() const = 0;
};

struct CanvasDef {
    Context context;
    TileGrid grid;
    const Sampler* range;  ///< null: 255 everywhere
    std::uint32_t revealByte;
};

/// Both start clear.
Owned<Canvas> makeCpuCanvas(const CanvasDef& def);
Result<Owned<Canvas>> makeCudaCanvas(const CanvasDef& def);

template <class Kind, class... Arguments>
Owned<Canvas> makeCanvas(Allocator& allocator, Arguments&&... arguments) {
    const auto destroy = [](Canvas* canvas, Allocator* host) {
        auto* const whole = static_cast<Kind*>(canvas);
        whole->~Kind();
        HostAllocator<Kind>(*host).deallocate(whole, 1);
    };
    return {makeOwned<Kind>(allocator, std::forward<Arguments>(arguments)...).release(),
            {destroy, &allocator}};
}

}  // namespace throng::detail
