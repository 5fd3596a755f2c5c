// What files hold, as arrays and lists.
#include "bindings/python/files.hpp"

#include "throng/io/clip_file.hpp"
#include "throng/io/image_file.hpp"

namespace throng::python {

namespace {

/// It owns its memory.
template <class T>
nb::ndarray<nb::numpy> arrayOf(std::vector<T>&& elements, nb::dlpack::dtype type,
                               std::span<const std::size_t> shape) {
    auto owned = std::make_unique<std::vector<T>>(std::move(elements));
    const nb::capsule owner(owned.get(),
                            [](void* own) noexcept { delete static_cast<std::vector<T>*>(own); });
    return {owned.release()->data(), shape.size(), shape.data(), owner, nullptr, type};
}

nb::ndarray<nb::numpy> pixelsOfFile(const std::filesystem::path& path) {
    const io::Image image = withoutGil([&] { return check(io::ImageFile::open(path)).decode(); });
    const ImageView view = image.view();
    const std::size_t shape[] = {static_cast<std::size_t>(view.height), static_cast<std::size_t>(view.width),
                                 4};
    const bool isWide = view.format == PixelFormat::R16 || view.format == PixelFormat::Rgba16;
    return arrayOf(std::vector(view.bytes.begin(), view.bytes.end()),
                   isWide ? nb::dtype<std::uint16_t>() : nb::dtype<std::uint8_t>(),
                   std::span(shape).first(bytesPerPixel(view.format) < 4 ? 2 : 3));
}

}  // namespace

void bindFiles(nb::module_& module) {
    module.def(
        "load_image", pixelsOfFile, "path"_a,
        nb::sig(
            "def load_image(path: str | os.PathLike) -> numpy.typing.NDArray[numpy.uint8 | numpy.uint16]"),
        "A PNG or DDS file's pixels: (rows, columns) if they are grey and opaque, and otherwise (rows, "
        "columns, 4).");
    module.def(
        "clip_names",
        [](const std::filesystem::path& path) { return check(io::ClipFile::open(path)).animations(); },
        "path"_a, nb::call_guard<nb::gil_scoped_release>(),
        "The animations of a glTF, GLB, FBX or BVH file.");
    module.def(
        "node_names",
        [](const std::filesystem::path& path) { return check(io::loadLevelContents(path)).nodes; }, "path"_a,
        nb::call_guard<nb::gil_scoped_release>(),
        "The names in a level file that Piece.load() can choose among.");
}

}  // namespace throng::python
