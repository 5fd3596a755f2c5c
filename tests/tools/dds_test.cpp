// BC1, BC3 and BC4, in DDS files and in memory, against libsquish and Pillow.
#include <squish.h>

#include <random>

#include "tests/tools/exports.hpp"
#include "throng/composite.hpp"
#include "throng/io/image_file.hpp"
#include "throng/mask.hpp"

namespace throng::testing {
namespace {

using Bytes8 = std::vector<std::uint8_t>;

/// Neither side is a multiple of four.
struct RandomBlocks {
    static constexpr int kWidth = 37, kHeight = 22, kColumns = 10, kRows = 6;

    explicit RandomBlocks(PixelFormat kind) : format(kind), blocks(bytesPerBlock(kind) * kColumns * kRows) {
        std::mt19937 random(7);
        for (std::uint8_t& byte : blocks) byte = static_cast<std::uint8_t>(random());
        // BC4 is the alpha of BC3.
        Bytes8 source;
        for (auto at = blocks.begin(); at != blocks.end(); at += 8) {
            for (int copy = 0; copy < (format == PixelFormat::Bc4 ? 2 : 1); ++copy)
                source.insert(source.end(), at, at + 8);
        }
        Bytes8 rgba(std::size_t{4} * kWidth * kHeight);
        squish::DecompressImage(rgba.data(), kWidth, kHeight, source.data(),
                                format == PixelFormat::Bc1 ? squish::kDxt1 : squish::kDxt5);
        for (std::size_t i = 0; i < rgba.size(); ++i) {
            if (format != PixelFormat::Bc4 || i % 4 == 3) pixels.push_back(rgba[i]);
        }
    }

    [[nodiscard]] ImageView plain() const {
        return {pixels, kWidth, kHeight, format == PixelFormat::Bc4 ? PixelFormat::R8 : PixelFormat::Rgba8};
    }

    [[nodiscard]] std::string dds(std::string_view name, std::uint32_t dxgiFormat = 0) const {
        std::string file = "DDS " + bytesOf<std::uint32_t>({124, 0x1007, kHeight, kWidth}) +
                           std::string(56, '\0') + bytesOf<std::uint32_t>({32, 4}) + std::string(name) +
                           std::string(40, '\0');
        if (name == "DX10") file += bytesOf<std::uint32_t>({dxgiFormat, 3, 0, 1, 0});
        return file.append(blocks.begin(), blocks.end());
    }

    PixelFormat format;
    Bytes8 blocks, pixels;
};

Result<io::ImageFile> openDds(const std::string& bytes) {
    return io::ImageFile::open(ScratchFolder().write("a.dds", bytes));
}

Bytes8 decodedBytes(const Result<io::ImageFile>& file) {
    const io::Image image = must(must(file).decode());
    return {image.view().bytes.begin(), image.view().bytes.end()};
}

TEST(Dds, DecodesAsLibsquishDoes) {
    for (const auto& [format, name, dxgi] : {std::tuple(PixelFormat::Bc1, "DXT1", 72),
                                             {PixelFormat::Bc3, "DXT5", 77},
                                             {PixelFormat::Bc4, "ATI1", 80}}) {
        const RandomBlocks image(format);
        EXPECT_EQ(decodedBytes(openDds(image.dds(name))), image.pixels) << name;
        EXPECT_EQ(decodedBytes(openDds(image.dds("DX10", dxgi) + "smaller mip levels")), image.pixels)
            << name;
    }
}

TEST(Dds, RealFilesAreTheirTwins) {
    for (const std::string name : {"dds/dxt1", "dds/dxt5"}) {
        const auto dds = dataFile(name + ".dds"), png = dataFile(name + ".png");
        if (!dds || !png) GTEST_SKIP() << kNoDataFiles;
        EXPECT_EQ(decodedBytes(io::ImageFile::open(*dds)), decodedBytes(io::ImageFile::open(*png))) << name;
    }
}

TEST(Dds, NamesTheCauseOfAFault) {
    const RandomBlocks image(PixelFormat::Bc1);
    const auto with = [&](std::size_t at, std::uint32_t word) {
        return openDds(image.dds("DX10", 71).replace(at, 4, bytesOf({word}))).status();
    };
    EXPECT_TRUE(isBadFile(with(16, 32768),
                          "a.dds: the file is cut off: it has 628 bytes, and 32768 x 22 pixels need 393364"));
    EXPECT_TRUE(isRefused(with(12, ~0U), "each side must be from 1 to 32768", ErrorCode::LimitExceeded));
    EXPECT_TRUE(isBadFile(with(128, 98), "the DDS is BC7; save it as BC1"));
    EXPECT_TRUE(isBadFile(with(128, 81), "DXGI format 81"));
    EXPECT_TRUE(isBadFile(with(80, 0x41), "uncompressed"));
    EXPECT_TRUE(isBadFile(with(112, 0xfe00), "a cube map"));
    EXPECT_TRUE(isBadFile(with(140, 2), "an array"));
    EXPECT_TRUE(isBadFile(openDds(image.dds("DXT3")).status(), "of the format 'DXT3'"));
    EXPECT_TRUE(isBadFile(openDds(image.dds("DX10").substr(0, 140)).status(), "cut off inside its header"));
}

TEST(BlocksInMemory, ServeAsTheirPixelsDo) {
    for (const PixelFormat format : {PixelFormat::Bc1, PixelFormat::Bc3, PixelFormat::Bc4}) {
        const RandomBlocks image(format);
        const std::size_t row = bytesPerBlock(format) * RandomBlocks::kColumns;
        Bytes8 padded((row + 3) * RandomBlocks::kRows - 3);
        for (std::size_t y = 0; y < RandomBlocks::kRows; ++y)
            std::copy_n(&image.blocks[y * row], row, &padded[y * (row + 3)]);
        const ImageView blocks = {padded, RandomBlocks::kWidth, RandomBlocks::kHeight, format, row + 3};

        for (const Channel channel : {Channel::Red, Channel::Alpha, Channel::Rgb}) {
            const auto resultsOf = [&](const ImageView& own) {
                Bytes8 picture(std::size_t{4} * 50 * 9),
                    loaded(std::size_t{4} * RandomBlocks::kWidth * RandomBlocks::kHeight);
                must(composite({.mask = own, .range = own, .cover = own, .channel = channel},
                               {picture, 50, 9, PixelFormat::Rgba8}));
                Mask mask = must(Mask::create({.width = RandomBlocks::kWidth,
                                               .height = RandomBlocks::kHeight,
                                               .range = own,
                                               .rangeChannel = channel}));
                must(mask.load(own, channel));
                must(mask.read({loaded, RandomBlocks::kWidth, RandomBlocks::kHeight}));
                std::vector<std::uint64_t> sums = {mask.coverage().rangeSum};
                for (const int grid : {0, 8, 100})
                    sums.push_back(
                        must(measureCoverage(own, own, {.channel = channel, .grid = grid})).hiddenSum);
                return std::tuple(picture, loaded, sums);
            };
            EXPECT_EQ(resultsOf(blocks), resultsOf(image.plain()));
        }
        padded.pop_back();
        EXPECT_TRUE(
            isRefused(checkImage("it", {padded, blocks.width, blocks.height, format, blocks.pitch}), "need"));
    }
}

}  // namespace
}  // namespace throng::testing
