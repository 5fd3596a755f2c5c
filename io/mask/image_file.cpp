#include "throng/io/image_file.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "io/base/files.hpp"
#include "throng/texture_blocks.hpp"

namespace throng::io {
namespace {

// Places in a DDS file. The second header is there if the first one's format is "DX10".
constexpr std::size_t kDdsHeightAt = 12, kDdsWidthAt = 16, kDdsFormatFlagsAt = 80, kDdsFormatAt = 84,
                      kDdsShapeAt = 112, kDdsHeaderEnd = 128;
constexpr std::size_t kDxgiFormatAt = 128, kDxgiDimensionAt = 132, kDxgiFlagsAt = 136, kDxgiLayersAt = 140,
                      kDxgiHeaderEnd = 148;

template <class... Parts>
Status otherDdsFormat(const Parts&... parts) {
    return badFile("the DDS is ", parts...,
                   "; save it as BC1 (DXT1), BC3 (DXT5) or unsigned BC4, or as a PNG");
}

Result<PixelFormat> formatOfDxgi(std::uint32_t number) {
    // Each has three numbers: typeless, unsigned, and sRGB or signed.
    if (number >= 70 && number <= 72) return PixelFormat::Bc1;
    if (number >= 76 && number <= 78) return PixelFormat::Bc3;
    if (number == 79 || number == 80) return PixelFormat::Bc4;
    if (number >= 97 && number <= 99) return otherDdsFormat("BC7");
    return otherDdsFormat("of the DXGI format ", number);
}

Result<PixelFormat> formatOfDds(std::string_view file) {
    constexpr std::uint32_t kHasFormatName = 4;
    if ((littleEndianAt(file, kDdsFormatFlagsAt) & kHasFormatName) == 0)
        return otherDdsFormat("uncompressed");
    const std::string_view name = file.substr(kDdsFormatAt, 4);
    if (name == "DX10") return formatOfDxgi(littleEndianAt(file, kDxgiFormatAt));
    if (name == "DXT1") return PixelFormat::Bc1;
    if (name == "DXT5") return PixelFormat::Bc3;
    if (name == "ATI1" || name == "BC4U") return PixelFormat::Bc4;
    return otherDdsFormat("of the format ", quote(name));
}

/// The largest mip level, which comes first.
Result<ImageView> blocksOfDds(std::string_view file, int maxSide) {
    const bool hasSecondHeader = file.size() >= kDdsHeaderEnd && file.substr(kDdsFormatAt, 4) == "DX10";
    const std::size_t start = hasSecondHeader ? kDxgiHeaderEnd : kDdsHeaderEnd;
    if (file.size() < start) return badFile("the file is cut off inside its header");
    const Result<PixelFormat> format = formatOfDds(file);
    THRONG_TRY(format.status());

    constexpr std::uint32_t kCubeOrVolume = 0x200200, kDxgiVolume = 4, kDxgiCube = 4;
    if ((littleEndianAt(file, kDdsShapeAt) & kCubeOrVolume) != 0 ||
        (hasSecondHeader &&
         (littleEndianAt(file, kDxgiDimensionAt) == kDxgiVolume ||
          (littleEndianAt(file, kDxgiFlagsAt) & kDxgiCube) != 0 || littleEndianAt(file, kDxgiLayersAt) > 1)))
        return badFile("the DDS is a cube map, a volume or an array; it must be one flat image");

    const auto side = [&](std::size_t at) {
        return static_cast<int>(std::min<std::uint32_t>(littleEndianAt(file, at), INT_MAX));
    };
    const int width = side(kDdsWidthAt), height = side(kDdsHeightAt);
    THRONG_TRY(checkImageSides("the image", width, height, std::min(maxSide, kMaxImageSide)));
    const std::size_t size = bytesPerRow(*format, width) * rowCount(*format, height);
    if (file.size() - start < size)
        return badFile("the file is cut off: it has ", file.size(), " bytes, and ", width, " x ", height,
                       " pixels need ", start + size);
    return ImageView{
        {reinterpret_cast<const std::uint8_t*>(file.data()) + start, size}, width, height, *format};
}

}  // namespace

Result<ImageFile> ImageFile::open(const std::filesystem::path& path, int maxSide) {
    return guarded([&]() -> Result<ImageFile> {
        Result<std::string> bytes = readBytes(path);
        THRONG_TRY(bytes.status());
        ImageFile file;
        if (bytes->starts_with("DDS ")) {
            const Result<ImageView> blocks = blocksOfDds(*bytes, maxSide);
            THRONG_TRY(locate(blocks.status(), path));
            file.blocks_.assign(blocks->bytes.begin(), blocks->bytes.end());
            file.width_ = blocks->width;
            file.height_ = blocks->height;
            file.format_ = blocks->format;
            return file;
        }
        if (!bytes->starts_with("\x89PNG"))
            return locate(badFile("not a PNG or DDS file; it starts with ", quote(bytes->substr(0, 4))),
                          path);
        Result<PngFile> png = PngFile::check(*std::move(bytes), path, maxSide);
        THRONG_TRY(png.status());
        file.png_ = *std::move(png);
        return file;
    });
}

Result<Image> ImageFile::decode() const {
    if (png_) return png_->decode();
    Result<Image> image = Image::create(width_, height_, decodedFormat(format_));
    if (!image) return image;
    const std::size_t pixelBytes = bytesPerPixel(decodedFormat(format_));
    std::uint8_t* next = image->writable().bytes.data();
    for (int y = 0; y < height_; ++y) {
        const auto* block =
            reinterpret_cast<const std::uint8_t*>(blocks_.data()) + y / 4 * bytesPerRow(format_, width_);
        for (int x = 0; x < width_; x += 4, block += bytesPerBlock(format_))
            next = std::copy_n(decodeBlockRow(format_, block, y % 4).begin(),
                               std::min(width_ - x, 4) * pixelBytes, next);
    }
    return image;
}

}  // namespace throng::io
