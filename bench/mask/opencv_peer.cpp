#include "bench/mask/opencv_peer.hpp"

#include <benchmark/benchmark.h>

#include <opencv2/imgproc.hpp>

namespace throng::bench {
namespace {

cv::Mat wrap(const ImageView& image) {
    return {image.height, image.width, image.format == PixelFormat::R8 ? CV_8UC1 : CV_8UC4,
            const_cast<std::uint8_t*>(image.bytes.data())};
}

cv::Mat redOf(const cv::Mat& pixels, cv::Mat& scratch) {
    if (pixels.channels() == 1) return pixels;
    cv::extractChannel(pixels, scratch, 0);
    return scratch;
}

}  // namespace

std::function<std::size_t()> openCvScan(const ImageView& mask, const ImageView* range, int bandRows) {
    cv::setNumThreads(0);
    return [values = wrap(mask), weights = range != nullptr ? wrap(*range) : cv::Mat(), bandRows,
            left = cv::Mat(), red = cv::Mat()]() mutable {
        double hidden = 0;
        for (int top = 0; top < values.rows; top += bandRows) {
            cv::bitwise_not(redOf(values.rowRange(top, top + bandRows), red), left);
            cv::threshold(left, left, 255 - 230, 0, cv::THRESH_TOZERO);
            if (!weights.empty()) {
                const cv::Mat band = redOf(weights.rowRange(top, top + bandRows), red);
                cv::min(left, band, left);
                benchmark::DoNotOptimize(cv::sum(band)[0]);
            }
            hidden += cv::sum(left)[0];
        }
        return static_cast<std::size_t>(hidden);
    };
}

}  // namespace throng::bench
