#include "throng/io/png_file.hpp"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <vector>

#include "io/base/files.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

/// One use of libpng, which reports a failure by longjmp.
class Codec {
public:
    enum class Direction : std::uint8_t { Read, Write };

    explicit Codec(Direction direction)
        : direction_(direction),
          png((direction == Direction::Read ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, png_const_charp) {})),
          info(png_create_info_struct(png)) {}
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    ~Codec() {
        if (direction_ == Direction::Read) png_destroy_read_struct(&png, &info, nullptr);
        if (direction_ == Direction::Write) png_destroy_write_struct(&png, &info);
    }

    /// Nothing in `calls` may need a destructor.
    template <class Calls>
    Status attempt(const Calls& calls) {
        if (info == nullptr) return {ErrorCode::OutOfMemory, "out of memory"};
        if (setjmp(png_jmpbuf(png)) != 0) {
            return badFile(direction_ == Direction::Read ? "the PNG is damaged: " : "cannot encode a PNG: ",
                           cause_);
        }
        calls();
        return {};
    }

private:
    [[noreturn]] static void onError(png_structp png, png_const_charp cause) {
        auto* const codec = static_cast<Codec*>(png_get_error_ptr(png));
        std::snprintf(codec->cause_, sizeof codec->cause_, "%s", cause);
        png_longjmp(png, 1);
    }

    Direction direction_;
    char cause_[200] = {};

public:
    png_structp png;
    png_infop info;
};

class Reader : public Codec {
public:
    explicit Reader(std::string_view bytes) : Codec(Direction::Read), rest_(bytes) {}

    Status readHeader() {
        return attempt([this] {
            png_set_read_fn(png, &rest_, take);
            png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours give a clearer message
            // Only the chunks that decide the pixels are parsed, and in those any fault is an error.
            png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
            png_set_benign_errors(png, 0);
            png_read_info(png, info);
        });
    }

    [[nodiscard]] int width() const { return static_cast<int>(png_get_image_width(png, info)); }
    [[nodiscard]] int height() const { return static_cast<int>(png_get_image_height(png, info)); }

    [[nodiscard]] PixelFormat format() const {
        const bool wide = png_get_bit_depth(png, info) == 16;
        if (png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY &&
            png_get_valid(png, info, PNG_INFO_tRNS) == 0) {
            return wide ? PixelFormat::R16 : PixelFormat::R8;
        }
        return wide ? PixelFormat::Rgba16 : PixelFormat::Rgba8;
    }

    /// Decompresses every row into the same memory.
    Status verify() {
        std::vector<std::uint8_t> row(width() * bytesPerPixel(format()));
        return attempt([&] {
            png_colorp palette = nullptr;
            int colours = 0;
            const bool indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
            png_get_PLTE(png, info, &palette, &colours);
            if (indexed) png_set_packing(png);
            readRows([&](int /*y*/) {
                png_read_row(png, row.data(), nullptr);
                // libpng would show these as black.
                if (indexed && *std::max_element(row.data(), row.data() + width()) >= colours) {
                    png_error(png, "a pixel's colour is not in the palette");
                }
            });
        });
    }

    Status decode(const MutableImageView& image) {
        return attempt([&] {
            png_set_expand(png);
            png_set_swap(png);
            if (bytesPerPixel(image.format) >= 4) {
                png_set_gray_to_rgb(png);
                png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
            }
            readRows([&](int y) { png_read_row(png, &image.bytes[y * pitchOf(image)], nullptr); });
        });
    }

private:
    static void take(png_structp png, png_bytep to, std::size_t count) {
        std::string_view& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (count > rest.size()) png_error(png, "the file ends early");
        std::memcpy(to, rest.data(), count);
        rest.remove_prefix(count);
    }

    template <class ReadRow>
    void readRows(const ReadRow& readRow) {
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        for (int pass = 0; pass < passes; ++pass) {
            for (int y = 0; y < height(); ++y) readRow(y);
        }
        png_read_end(png, info);
    }

    std::string_view rest_;
};

Status checkSize(const Reader& reader, int maxSide) {
    THRONG_TRY(
        checkImageSides("the image", reader.width(), reader.height(), std::min(maxSide, kMaxImageSide)));
    const std::uint64_t bytes =
        std::uint64_t{bytesPerPixel(reader.format())} * reader.width() * reader.height();
    if (bytes <= kMaxPngBytes) return {};
    return fail(ErrorCode::LimitExceeded, "the image is ", reader.width(), " x ", reader.height(),
                " pixels of 16-bit colour, which need ", bytes, " bytes; the limit is ", kMaxPngBytes);
}

void append(png_structp png, png_bytep bytes, std::size_t count) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
        return;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): longjmp must not leave a handler
    }
    png_error(png, "out of memory");
}

}  // namespace

Result<Image> Image::create(int width, int height, PixelFormat format) {
    return guarded([&]() -> Result<Image> {
        THRONG_TRY(checkImageLayout("the image", width, height, format, 0));
        const std::size_t size = bytesPerRow(format, width) * rowCount(format, height);
        Image image;
        image.pixels_ = std::make_unique_for_overwrite<std::uint8_t[]>(size);
        image.view_ = {{image.pixels_.get(), size}, width, height, format};
        return image;
    });
}

Result<PngFile> PngFile::open(const std::filesystem::path& path, int maxSide) {
    return guarded([&]() -> Result<PngFile> {
        Result<std::string> bytes = readBytes(path);
        THRONG_TRY(bytes.status());
        return check(*std::move(bytes), path, maxSide);
    });
}

Result<PngFile> PngFile::check(std::string bytes, const std::filesystem::path& path, int maxSide) {
    if (!bytes.starts_with(kSignature))
        return locate(badFile("not a PNG file; it starts with ", quote(bytes.substr(0, 4))), path);
    Reader reader(bytes);
    THRONG_TRY(locate(reader.readHeader(), path));
    THRONG_TRY(locate(checkSize(reader, maxSide), path));
    PngFile file;
    file.path_ = path;
    file.width_ = reader.width();
    file.height_ = reader.height();
    file.format_ = reader.format();
    THRONG_TRY(locate(reader.verify(), path));
    file.bytes_ = std::move(bytes);
    return file;
}

Result<Image> PngFile::decode() const {
    return guarded([&]() -> Result<Image> {
        Result<Image> image = Image::create(width_, height_, format_);
        THRONG_TRY(locate(image.status(), path_));
        Reader reader(bytes_);
        THRONG_TRY(locate(reader.readHeader(), path_));
        THRONG_TRY(locate(reader.decode(image->writable()), path_));
        return image;
    });
}

Result<std::string> encodePng(const ImageView& image) {
    return guarded([&]() -> Result<std::string> {
        THRONG_TRY(checkImage("the image", image));
        if (image.format != PixelFormat::R8 && image.format != PixelFormat::Rgba8) {
            return invalid("the image's format must be R8 or Rgba8");
        }
        std::string bytes;
        Codec writer(Codec::Direction::Write);
        THRONG_TRY(writer.attempt([&] {
            png_set_write_fn(writer.png, &bytes, append, [](png_structp) {});
            png_set_IHDR(writer.png, writer.info, image.width, image.height, 8,
                         image.format == PixelFormat::R8 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA,
                         PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
            png_set_filter(writer.png, 0,
                           PNG_FILTER_UP);  // trying them all is slow, and gains little on masks
            png_write_info(writer.png, writer.info);
            for (int y = 0; y < image.height; ++y)
                png_write_row(writer.png, &image.bytes[y * pitchOf(image)]);
            png_write_end(writer.png, nullptr);
        }));
        return bytes;
    });
}

}  // namespace throng::io
