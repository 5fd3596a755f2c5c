// PNG images and files of pointer strokes.
#include <zlib.h>

#include "tests/mask/expect_refusal.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/coverage.hpp"
#include "throng/io/png_file.hpp"
#include "throng/io/stroke_file.hpp"

namespace throng::testing {
namespace {

using namespace std::string_literals;

std::string bigEndian(std::uint64_t number) {
    return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

std::string chunk(const std::string& typeAndData) {
    const auto* bytes = reinterpret_cast<const Bytef*>(typeAndData.data());
    return bigEndian(typeAndData.size() - 4) + typeAndData + bigEndian(crc32_z(0, bytes, typeAndData.size()));
}

/// Each of `rows` starts with its filter's byte.
std::string makePng(std::uint32_t width, std::uint32_t height, const std::string& rows, char depth = 8,
                    char colourType = 0, const std::string& chunks = "") {
    uLongf size = compressBound(rows.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(rows.data()),
             rows.size());
    return "\x89PNG\r\n\x1a\n" +
           chunk("IHDR" + bigEndian(width) + bigEndian(height) + depth + colourType + "\0\0\0"s) + chunks +
           chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

Result<io::PngFile> openPng(const std::string& bytes) {
    return io::PngFile::open(ScratchFolder().write("m.png", bytes));
}

std::string pixelsOf(const std::string& png) {
    const io::Image image = must(must(openPng(png)).decode());
    return {image.view().bytes.begin(), image.view().bytes.end()};
}

/// Over red, green, blue and alpha of each pixel in turn, at 16 bits.
std::uint32_t checksumOf(const ImageView& image) {
    const std::size_t size = bytesPerPixel(image.format);
    const bool grey = size <= 2;
    const bool wide = size == 2 || size == 8;
    std::uint32_t sum = 0;
    for (std::size_t at = 0; at < image.bytes.size(); at += size) {
        for (std::size_t part = 0; part < 4; ++part) {
            const std::uint8_t* stored = &image.bytes[at + (grey ? 0 : part * size / 4)];
            sum = 31 * sum + (grey && part == 3 ? 65535 : stored[0] + 256 * stored[wide ? 1 : 0]);
        }
    }
    return sum;
}

TEST(Png, ReadsPngSuite) {
    // From a separate decoder that uses only zlib and exact fractions.
    const std::tuple<std::string, std::uint32_t, double> files[] = {
        {"basi0g08", 3988712696U, 0.630388}, {"basn0g08", 3988712696U, 0.630388},
        {"basn0g16", 1433782610U, 0.681202}, {"basn2c16", 2908786136U, 0.542969},
        {"basn3p04", 3086258560U, 0.628125}, {"basn3p08", 1923296832U, 0.631227},
        {"basn4a08", 626040832U, 0.500341},  {"basn4a16", 789975764U, 0.449652},
        {"basn6a08", 3762299808U, 0.503585}, {"f04n0g08", 2038448970U, 0.609665},
        {"oi9n2c16", 2908786136U, 0.542969}, {"s09i3p02", 2266165486U, 0.595473},
        {"tbbn0g04", 4011546297U, 0.643164}, {"tbrn2c08", 3009664389U, 0.641593}};
    for (const auto& [name, checksum, progress] : files) {
        const auto path = dataFile("png/" + name + ".png");
        if (!path) GTEST_SKIP() << kNoDataFiles;
        const io::Image image = must(must(io::PngFile::open(*path)).decode());
        EXPECT_EQ(checksumOf(image.view()), checksum) << name;
        EXPECT_NEAR(must(measureCoverage(image.view(), {}, {Channel::Rgba})).progress, progress, 1e-6)
            << name;
    }
}

TEST(Png, WidensPixelsAndTakesThemAsStored) {
    EXPECT_EQ(pixelsOf(makePng(3, 1, "\0\xa0"s, 1)), "\xff\0\xff"s);
    EXPECT_EQ(pixelsOf(makePng(1, 1, "\0\x12\x34"s, 16)), "\x34\x12");
    EXPECT_EQ(pixelsOf(makePng(2, 1, "\0ab"s, 8, 0, chunk("tRNS\0a"s))), "aaa\0bbb\xff"s);
    EXPECT_EQ(pixelsOf(makePng(2, 1, "\0\x10"s, 2, 3, chunk("PLTEpqrstu") + chunk("tRNSv"))), "pqrvstu\xff");
    EXPECT_EQ(pixelsOf(makePng(1, 1, "\0m"s, 8, 0, chunk("gAMA" + bigEndian(25000)) + chunk("iCCPbroken"))),
              "m");
}

TEST(Png, ReadsWhatItWrites) {
    const std::uint8_t bytes[] = {1, 2, 3, 4, 99, 5, 6, 7, 8};
    EXPECT_EQ(pixelsOf(must(io::encodePng({bytes, 4, 2, PixelFormat::R8, 5}))), "\1\2\3\4\5\6\7\10");
    EXPECT_EQ(pixelsOf(must(io::encodePng({bytes, 1, 2, PixelFormat::Rgba8, 5}))), "\1\2\3\4\5\6\7\10");
    expectRefusal(io::encodePng({bytes, 1, 1, PixelFormat::Bgra8}).status(), "must be R8 or Rgba8");
}

TEST(Png, RefusesOversizedAndMismatchedFilesBeforeDecoding) {
    const auto expectBad = [](const std::string& png, const char* cause,
                              ErrorCode code = ErrorCode::BadFile) {
        expectRefusal(openPng(png).status(), cause, code);
    };
    expectBad(makePng(32769, 1, "\0"s), "m.png: the image is 32769 x 1 pixels", ErrorCode::LimitExceeded);
    expectBad(makePng(9, 2147483647, "\0"s), "from 1 to 32768", ErrorCode::LimitExceeded);
    expectBad(makePng(32768, 32768, "\0"s, 16, 6), "need 8589934592 bytes", ErrorCode::LimitExceeded);
    expectBad(makePng(32768, 32768, std::string(99999, '\0')), "damaged: Not enough image data");
    expectBad(makePng(1, 1, "\0a\0b"s), "Too much image data");
    expectBad(makePng(0, 1, "\0"s), "Invalid IHDR");
    expectBad(makePng(1, 1, "\7a"), "bad adaptive filter");
    expectBad(makePng(1, 1, "\0\2"s, 8, 3, chunk("PLTEpqrstu")), "not in the palette");
    expectBad("GIF89a", "not a PNG file; it starts with 'GIF8'");
}

TEST(Png, RefusesAFileCutShortOrChangedAtAnyByte) {
    const std::string sound = makePng(2, 2, "\0ab\0cd"s, 8, 0, chunk("tRNS\0a"s));
    ASSERT_TRUE(openPng(sound).ok());
    for (std::size_t at = 0; at < sound.size(); ++at) {
        std::string changed = sound;
        changed[at] ^= 4;
        EXPECT_FALSE(openPng(changed).ok()) << at;
        EXPECT_FALSE(openPng(sound.substr(0, at)).ok()) << at;
    }
}

Result<std::vector<io::PointerSample>> loadStrokes(const std::string& text) {
    return io::loadStrokes(ScratchFolder().write("s.csv", text));
}

TEST(StrokeFile, ReadsTheSameSamplesHoweverTheyAreSaved) {
    for (const char* text : {
             "stroke,x,y,size\n1,10.5,-2,\n1,30,40,8\n2,5,6\n",
             "\xef\xbb\xbfsep=;\r\nStroke;X;Y;Size;\r\n1;10,5;-2;;\r\n;;;;\r\n;30;40;8;\r\n2;5;6;;\r\n",
             "A title\r\r# a remark, with "
             "commas\ry\tx\ttime\tsize\tstroke\r-2\t1.05e1\t0\t\ta\r+40\t30\t1\t8\ta\r6\t5\t2\t\tb",
             ",\"stroke\", \"x\" ,y,size\n0,\"a, \"\"b\"\"\n\", 10.5 ,-2\n1,\"a, "
             "\"\"b\"\"\n\",\"30\",40,8\n2,\"a, b\",5,6\n",
         }) {
        SCOPED_TRACE(text);
        std::vector<float> flat;
        for (const io::PointerSample& sample : must(loadStrokes(text))) {
            flat.insert(flat.end(), {sample.point.x, sample.point.y, sample.startsStroke ? 1.0F : 0.0F,
                                     sample.size.value_or(0), sample.strength.value_or(0)});
        }
        EXPECT_EQ(flat, (std::vector<float>{10.5, -2, 1, 0, 0, 30, 40, 0, 8, 0, 5, 6, 1, 0, 0}));
    }
}

TEST(StrokeFile, NamesTheLineAndTheCause) {
    const auto expectBad = [](const std::string& text, const char* cause) {
        expectRefusal(loadStrokes(text).status(), cause, ErrorCode::BadFile);
    };
    expectBad("1,2,3\n", "s.csv: there is no header row");
    expectBad("id,x,y\n", "s.csv:1: there is no column 'stroke'");
    expectBad("stroke,x,y,X\n", "two columns named 'X'");
    expectBad("stroke,x,y,strenght\n", "unknown column 'strenght'; the nearest known column is 'strength'");
    expectBad("stroke,x,y\n\n1,2\n", "s.csv:3: y is missing");
    expectBad("stroke,x,y\n\"a\nb\",2,3\n1,nan,3\n", "s.csv:4: x is 'nan'");
    expectBad("stroke,x,y\n1,2,5,3,5\n", "the row has 5 cells, and the header 3");
    expectBad("stroke,x,y\n1,\"1,024\",3\n", "x is '1,024'; it must be a number");
    expectBad("stroke,x,y,strength\n1,2,3,12\n", "strength is '12'; it must be from 0.01 to 1");
    expectBad("stroke,x,y\n1,\"2,3\n", "s.csv:2: a quote is never closed");
}

}  // namespace
}  // namespace throng::testing
