// Reads a PNG or DDS image, whichever the file's first bytes say.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "throng/io/png_file.hpp"

namespace throng::io {

/// A file that has been checked, and is still compressed. Messages start with its path.
class ImageFile {
public:
    /// Takes memory for the file, whatever size its header claims. A DDS file must be BC1, BC3 or BC4; only
    /// its largest mip level is read.
    static Result<ImageFile> open(const std::filesystem::path& path, int maxSide = kMaxImageSide);

    [[nodiscard]] int width() const { return png_ ? png_->width() : width_; }
    [[nodiscard]] int height() const { return png_ ? png_->height() : height_; }

    /// As PngFile::decode(). BC4 becomes R8, and BC1 and BC3 Rgba8.
    [[nodiscard]] Result<Image> decode() const;

private:
    ImageFile() = default;

    std::optional<PngFile> png_;
    // Or else:
    std::string blocks_;
    int width_ = 0, height_ = 0;
    PixelFormat format_ = PixelFormat::Bc1;
};

}  // namespace throng::io
