// Reads and writes PNG images. Values are taken as stored: gamma and colour profiles are ignored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "throng/image.hpp"
#include "throng/status.hpp"

namespace throng::io {

/// What kMaxImageSide squared takes at four bytes a pixel.
inline constexpr std::uint64_t kMaxPngBytes = std::uint64_t{1} << 32;

/// Owns its pixels, in packed rows.
class Image {
public:
    /// The pixels start unset.
    static Result<Image> create(int width, int height, PixelFormat format);

    [[nodiscard]] ImageView view() const { return {view_.bytes, view_.width, view_.height, view_.format}; }
    [[nodiscard]] MutableImageView writable() { return view_; }

private:
    Image() = default;

    std::unique_ptr<std::uint8_t[]> pixels_;
    MutableImageView view_;
};

/// A file that has been checked to its last byte, and is still compressed. Messages start with its path.
class PngFile {
public:
    /// Takes memory for the file and one row, whatever size the header claims.
    static Result<PngFile> open(const std::filesystem::path& path, int maxSide = kMaxImageSide);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }

    /// Opaque grey becomes R8 or R16, and everything else Rgba8 or Rgba16.
    [[nodiscard]] Result<Image> decode() const;

private:
    friend class ImageFile;

    PngFile() = default;

    static Result<PngFile> check(std::string bytes, const std::filesystem::path& path, int maxSide);

    std::filesystem::path path_;
    std::string bytes_;
    int width_ = 0, height_ = 0;
    PixelFormat format_ = PixelFormat::R8;
};

/// What to read a brush or a range by: `named`, or else alpha if it is drawn on a transparent ground, or else
/// red. That is so if a pixel is less than half opaque, or if only alpha varies. Refuses an image that is
/// zero all over in that channel. It must have one of the formats that PngFile::decode() gives.
Result<Channel> shapeChannelOf(const Image& image, std::optional<Channel> named = {});

/// The bytes of a PNG file, for an R8 or Rgba8 image.
Result<std::string> encodePng(const ImageView& image);

}  // namespace throng::io
