// NumPy's arrays as images. Making and destroying these needs the GIL.
#pragma once

#include <climits>

#include "bindings/python/objects.hpp"
#include "throng/image.hpp"

namespace throng::python {

inline Channel channelOf(std::string_view name) {
    return static_cast<Channel>(choose("channel", name, {"r", "g", "b", "a", "rgb", "rgba"}));
}

/// (rows, columns) of uint8 or uint16, or (rows, columns, 4) of those or float16. `kind` is NumPy's letter
/// for the type, and `bgra` is the order of four bytes.
inline PixelFormat formatOf(const char* name, char kind, std::size_t bytes,
                            std::span<const std::int64_t> shape, bool bgra) {
    const bool isGrey = shape.size() == 2, isColor = shape.size() == 3 && shape[2] == 4;
    if (kind == 'u' && bytes == 1 && (isGrey || isColor))
        return isGrey ? PixelFormat::R8 : bgra ? PixelFormat::Bgra8 : PixelFormat::Rgba8;
    if (bgra && isColor) refuse(std::string(name) + " must be of uint8 to be in BGRA order");
    if (kind == 'u' && bytes == 2 && (isGrey || isColor))
        return isGrey ? PixelFormat::R16 : PixelFormat::Rgba16;
    if (kind == 'f' && bytes == 2 && isColor) return PixelFormat::Rgba16F;
    refuse(std::string(name) +
           " must be (rows, columns) of uint8 or uint16, or (rows, columns, 4) of those or float16");
}

inline int sideOf(std::int64_t length) {
    return static_cast<int>(std::clamp<std::int64_t>(length, 0, INT_MAX));
}

/// For a throng.Blocks.
inline ImageView blocksOf(const nb::object& blocks, std::span<const std::uint8_t> bytes) {
    constexpr PixelFormat kFormats[] = {PixelFormat::Bc1, PixelFormat::Bc3, PixelFormat::Bc4};
    const int format =
        choose("block_format", nb::cast<std::string>(blocks.attr("block_format")), {"bc1", "bc3", "bc4"});
    const auto number = [&](const char* name) { return nb::cast<std::int64_t>(blocks.attr(name)); };
    return {bytes, sideOf(number("width")), sideOf(number("height")), kFormats[format],
            static_cast<std::size_t>(number("pitch"))};
}

/// None has no view.
class Image {
public:
    Image(const nb::object& value, const char* name, bool bgra = false) {
        if (value.is_none()) return;
        const nb::object packed = nb::module_::import_("numpy").attr("ascontiguousarray")(value);
        array_ = nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(packed);
        if (nb::hasattr(value, "block_format")) {
            view = blocksOf(value, {static_cast<const std::uint8_t*>(array_.data()), array_.nbytes()});
            return;
        }
        const std::span shape(array_.shape_ptr(), array_.ndim());
        const char kind = nb::cast<std::string>(packed.attr("dtype").attr("kind"))[0];
        const PixelFormat format = formatOf(name, kind, array_.itemsize(), shape, bgra);
        view = {{static_cast<const std::uint8_t*>(array_.data()), array_.nbytes()},
                sideOf(shape[1]),
                sideOf(shape[0]),
                format};
    }

    std::optional<ImageView> view;

private:
    nb::ndarray<nb::ro, nb::c_contig> array_;
};

using Pixels = nb::ndarray<nb::numpy, std::uint8_t, nb::c_contig>;

/// The caller's array, which must have this shape, or else a new one.
inline Pixels outputOf(const std::optional<Pixels>& out, const std::vector<int>& shape) {
    if (!out) return nb::cast<Pixels>(nb::module_::import_("numpy").attr("empty")(shape, "uint8"));
    if (!std::ranges::equal(std::span(out->shape_ptr(), out->ndim()), shape))
        refuse(std::string("out must have the shape ") + nb::str(nb::tuple(nb::cast(shape))).c_str());
    return *out;
}

}  // namespace throng::python
