// throng_gpu_check [SIDE]: checks the kernels against plain loops on a SIDE x SIDE mask, then times a scan
// beside a device-to-device copy. Exit status: 0 done, 1 a result differs or a call failed, 2 bad usage or no
// device.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "kernels.hpp"
#include "resources.hpp"

namespace throng::gpu {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr int kRevealByte = 230;
constexpr int kStamps = 16;

#if defined(THRONG_CUDA_EMULATION)
constexpr bool kEmulated = true;
#else
constexpr bool kEmulated = false;
#endif

Bytes noise(std::size_t count, std::uint64_t state) {
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        byte = static_cast<std::uint8_t>(state >> 56);
    }
    return bytes;
}

/// In bytes. An empty range is 255 everywhere.
Sums plainSums(const Bytes& mask, const Bytes& range) {
    Sums sums = {0, 0, 0};
    for (std::size_t i = 0; i < mask.size(); ++i) {
        const int weight = range.empty() ? 255 : range[i];
        sums.range += weight;
        if (mask[i] < kRevealByte) sums.hidden += std::min(weight, 255 - mask[i]);
    }
    return sums;
}

class Check {
public:
    explicit Check(int side) : side_(side), pixels_(static_cast<std::size_t>(side) * side) {}

    Outcome run() {
        DeviceName name;
        THRONG_GPU_TRY(findDevice(name));
        std::printf("%s: %s, %d x %d\n", kEmulated ? "No device" : "Device", name.text, side_, side_);
        mask_ = noise(pixels_, 1);
        range_ = noise(pixels_, 2);
        THRONG_GPU_TRY(checkPainting());
        return checkScans();
    }

    [[nodiscard]] bool allAgree() const { return allAgree_; }

private:
    void report(const char* what, bool agrees) {
        std::printf("%-24s %s the plain loop\n", what, agrees ? "equals" : "DIFFERS from");
        allAgree_ = allAgree_ && agrees;
    }

    /// Overlapping squares down the diagonal, each offered to every tile.
    Outcome checkPainting() {
        std::vector<Stamp> stamps;
        std::vector<std::uint16_t> entries;
        Bytes expected = mask_;
        for (int i = 0; i < kStamps; ++i) {
            const StampAxis axis = {i * side_ / kStamps, std::min((i + 3) * side_ / kStamps + 1, side_), 0,
                                    0};
            stamps.push_back({axis, axis, 31 * 256, Falloff::Hard, 0, 0, 0});
            entries.push_back(static_cast<std::uint16_t>(i));
            for (int y = axis.begin; y < axis.end; ++y) {
                std::uint8_t* row = &expected[static_cast<std::size_t>(y) * side_];
                for (int x = axis.begin; x < axis.end; ++x)
                    row[x] = row[x] > 224 ? 255 : std::uint8_t(row[x] + 31);
            }
        }
        std::vector<TileWork> tiles;
        for (std::uint16_t row = 0; row * kTileSide < side_; ++row) {
            for (std::uint16_t column = 0; column * kTileSide < side_; ++column) {
                tiles.push_back({column, row, 0, kStamps});
            }
        }

        std::unique_ptr<Canvas> canvas;
        const Region whole = {0, 0, side_, side_};
        std::uint64_t fall = 0;
        Bytes painted(pixels_);
        THRONG_GPU_TRY(openCanvas({side_, side_, true, kRevealByte, kStamps, kStamps}, canvas));
        THRONG_GPU_TRY(canvas->upload(Plane::Mask, whole, mask_.data()));
        THRONG_GPU_TRY(canvas->upload(Plane::Range, whole, range_.data()));
        THRONG_GPU_TRY(canvas->paint(
            {stamps.data(), kStamps, tiles.data(), tiles.size(), entries.data(), kStamps}, fall));
        THRONG_GPU_TRY(canvas->download(whole, painted.data(), side_));
        report("painted bytes", painted == expected);
        report("painted coverage",
               fall == plainSums(mask_, range_).hidden - plainSums(expected, range_).hidden);
        return {};
    }

    Outcome checkScans() {
        const std::size_t pitch = (side_ + std::size_t{255}) / 256 * 256;
        DeviceMemory<std::uint8_t> planes[2];
        Surface surfaces[2];
        for (int i = 0; i < 2; ++i) {
            THRONG_GPU_TRY(allocate(planes[i], pitch * side_));
            THRONG_GPU_TRY(cudaMemcpy2DAsync(planes[i].get(), pitch, (i == 0 ? mask_ : range_).data(), side_,
                                             side_, side_, cudaMemcpyHostToDevice, nullptr));
            surfaces[i] = {planes[i].get(), pitch, side_, side_};
        }
        const Scan alone = {surfaces[0], {}, side_, side_, kRevealByte * kLevelsPerByte};
        const Scan ranged = {surfaces[0], surfaces[1], side_, side_, kRevealByte * kLevelsPerByte};
        THRONG_GPU_TRY(checkScan("scan", alone, plainSums(mask_, {})));
        THRONG_GPU_TRY(checkScan("scan with a range", ranged, plainSums(mask_, range_)));

        Device device;
        SumsChannel sums;
        THRONG_GPU_TRY(device.open());
        THRONG_GPU_TRY(sums.open());
        THRONG_GPU_TRY(sums.queueClear(nullptr));
        const auto scanning = [&](const Scan& scan) {
            return [&] { return launchScan(scan, device.multiprocessors, sums.onDevice(), nullptr); };
        };
        const auto copying = [&] {
            return cudaMemcpyAsync(planes[1].get(), planes[0].get(), pixels_, cudaMemcpyDeviceToDevice,
                                   nullptr);
        };
        double rates[3] = {};
        THRONG_GPU_TRY(measure(scanning(alone), pixels_, rates[0]));
        THRONG_GPU_TRY(measure(scanning(ranged), 2 * pixels_, rates[1]));
        THRONG_GPU_TRY(measure(copying, 2 * pixels_, rates[2]));
        if (kEmulated) {
            std::puts("No speeds are given, since nothing ran on a device.");
            return {};
        }
        std::printf("copy, read plus written %7.1f GB/s\n", rates[2]);
        std::printf("scan                    %7.1f GB/s, %.0f%% of the copy\n", rates[0],
                    100 * rates[0] / rates[2]);
        std::printf("scan with a range       %7.1f GB/s, %.0f%% of the copy\n", rates[1],
                    100 * rates[1] / rates[2]);
        return {};
    }

    Outcome checkScan(const char* what, const Scan& scan, const Sums& expected) {
        std::unique_ptr<Scanner> scanner;
        Sums sums = {};
        THRONG_GPU_TRY(openScanner(scanner));
        THRONG_GPU_TRY(scanner->start(scan, nullptr));
        THRONG_GPU_TRY(scanner->wait(sums));
        report(what, sums.range == expected.range * kLevelsPerByte &&
                         sums.hidden == expected.hidden * kLevelsPerByte);
        return {};
    }

    /// GB/s over a run of repeats that follows one to warm up.
    template <class Work>
    static Outcome measure(const Work& work, std::size_t bytes, double& rate) {
        constexpr int kRepeats = kEmulated ? 1 : 50;
        Event start;
        Event stop;
        THRONG_GPU_TRY(create(start, cudaEventDefault));
        THRONG_GPU_TRY(create(stop, cudaEventDefault));
        THRONG_GPU_TRY(work());
        THRONG_GPU_TRY(cudaEventRecord(start.get(), nullptr));
        for (int repeat = 0; repeat < kRepeats; ++repeat) THRONG_GPU_TRY(work());
        THRONG_GPU_TRY(cudaEventRecord(stop.get(), nullptr));
        THRONG_GPU_TRY(cudaEventSynchronize(stop.get()));
        float milliseconds = 0;
        THRONG_GPU_TRY(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
        rate = static_cast<double>(bytes) * kRepeats / milliseconds / 1e6;
        return {};
    }

    int side_;
    std::size_t pixels_;
    Bytes mask_, range_;
    bool allAgree_ = true;
};

}  // namespace
}  // namespace throng::gpu

int main(int argc, char** argv) {
    char* end = nullptr;
    const long side = argc > 1 ? std::strtol(argv[1], &end, 10) : 16384;
    if (argc > 2 || side < 1 || side > 32768 || (end != nullptr && *end != '\0')) {
        std::fputs("usage: throng_gpu_check [SIDE], with a side from 1 to 32768 (default 16384)\n", stderr);
        return 2;
    }
    throng::gpu::Check check(static_cast<int>(side));
    const throng::gpu::Outcome outcome = check.run();
    if (outcome.ok()) return check.allAgree() ? 0 : 1;
    std::fprintf(stderr, "throng_gpu_check: %s: %s\n",
                 *outcome.subject != '\0' ? outcome.subject : "cannot use CUDA", outcome.cause);
    return outcome.kind == throng::gpu::Outcome::Kind::Unavailable ? 2 : 1;
}
