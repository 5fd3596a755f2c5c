// That the emulator catches broken kernels, and what only an emulator can show of the CUDA back end.
#include <cuda_runtime.h>

#include <array>

#include "gpu/resources.hpp"
#include "tests/mask/expect_refusal.hpp"
#include "tests/mask/render_targets.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"

namespace throng::testing {
namespace {

using emulator::machine;

constexpr unsigned kBlocks = 4;
constexpr unsigned kThreads = 128;
constexpr unsigned kCount = kBlocks * kThreads;

enum class Flaw : std::uint8_t {
    None,
    NoBarrierBeforeReading,
    NoBarrierBeforeRewriting,
    BarrierInABranch,
    ShuffleInABranch,
    LoadPastTheEnd,
    MisalignedLoad,
    PlainReadPastTheEnd,
};

/// Adds up the numbers twice, each thread taking another warp's through shared memory.
__global__ void addTwice(Flaw flaw, const unsigned* numbers, unsigned long long* sum) {
    __shared__ unsigned staged[kThreads];
    const unsigned* own = numbers + (blockIdx.x * kThreads + threadIdx.x);
    if (flaw == Flaw::LoadPastTheEnd || flaw == Flaw::PlainReadPastTheEnd) ++own;
    if (flaw == Flaw::MisalignedLoad) __ldg(reinterpret_cast<const uint2*>(numbers + 1));
    for (unsigned round = 0; round < 2; ++round) {
        staged[threadIdx.x] = (flaw == Flaw::PlainReadPastTheEnd ? *own : __ldg(own)) << 8 * round;
        if (flaw != Flaw::NoBarrierBeforeReading) __syncthreads();
        unsigned value = staged[(threadIdx.x + 32) % kThreads];
        if (flaw == Flaw::ShuffleInABranch && threadIdx.x == 5) return;
        for (unsigned distance = 16; distance > 0; distance /= 2)
            value += __shfl_down_sync(~0U, value, distance);
        if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
        if (flaw == Flaw::BarrierInABranch && threadIdx.x < 32) __syncthreads();
        if (flaw != Flaw::NoBarrierBeforeRewriting) __syncthreads();
    }
}

/// "right", "wrong", or the fault.
std::string verdictOn(Flaw flaw) {
    gpu::DeviceMemory<unsigned> numbers;
    gpu::DeviceMemory<unsigned long long> sum;
    if (!gpu::allocate(numbers, kCount).ok() || !gpu::allocate(sum, 1).ok()) return "no memory";
    for (unsigned i = 0; i < kCount; ++i) numbers.get()[i] = i;
    *sum = 0;
    const cudaLaunchConfig_t config = {{kBlocks}, {kThreads}, nullptr};
    EXPECT_EQ(cudaLaunchKernelEx(&config, addTwice, flaw, numbers.get(), sum.get()), cudaSuccess);
    if (const cudaError_t fault = cudaStreamSynchronize(nullptr)) return cudaGetErrorString(fault);
    return *sum == 257ULL * kCount * (kCount - 1) / 2 ? "right" : "wrong";
}

TEST(Emulator, CatchesBrokenKernelsEveryTime) {
    for (int launch = 0; launch < 5; ++launch) {
        EXPECT_EQ(verdictOn(Flaw::None), "right");
        EXPECT_EQ(verdictOn(Flaw::NoBarrierBeforeReading), "wrong");
        EXPECT_EQ(verdictOn(Flaw::NoBarrierBeforeRewriting), "wrong");
        EXPECT_EQ(verdictOn(Flaw::BarrierInABranch), "launch failure");
        EXPECT_EQ(verdictOn(Flaw::ShuffleInABranch), "launch failure");
        EXPECT_EQ(verdictOn(Flaw::LoadPastTheEnd), "illegal address");
        EXPECT_EQ(verdictOn(Flaw::MisalignedLoad), "misaligned address");
    }
}

#if defined(__SANITIZE_ADDRESS__)
TEST(EmulatorDeathTest, LetsAddressSanitizerCatchAPlainRead) {
    EXPECT_DEATH(verdictOn(Flaw::PlainReadPastTheEnd), "heap-buffer-overflow");
}
#endif

class EmulatedCuda : public ::testing::Test {
protected:
    void TearDown() override {
        EXPECT_EQ(machine.liveObjects, 0);
        machine = {.calls = machine.calls};
    }

    const std::array<Stamp, 1> stamps = {{{{9, 9}}}};
};

TEST_F(EmulatedCuda, IsChosenOnlyIfThereIsADriver) {
    const MaskDef automatic = {.width = 9, .height = 9, .backend = MaskBackend::Auto};
    EXPECT_EQ(must(cudaDeviceName()), "emulation on the host");
    EXPECT_EQ(must(Mask::create(automatic)).backend(), MaskBackend::Cuda);

    machine.hasDriver = false;
    EXPECT_EQ(must(Mask::create(automatic)).backend(), MaskBackend::Cpu);
    expectRefusal(Mask::create({.backend = MaskBackend::Cuda}).status(), "no NVIDIA driver",
                  ErrorCode::Unsupported);
    expectRefusal(DeviceScanner::create().status(), "no NVIDIA driver", ErrorCode::Unsupported);
}

TEST_F(EmulatedCuda, SendsOnlyTheSumsBack) {
    Mask mask = must(Mask::create({.width = 200, .height = 200, .backend = MaskBackend::Cuda}));
    machine.bytesToHost = 0;
    must(mask.stamp(stamps));
    EXPECT_GT(mask.coverage().progress, 0);
    EXPECT_EQ(machine.bytesToHost, sizeof(gpu::Sums));
}

TEST_F(EmulatedCuda, StartsAScanWithoutWaitingOrAllocating) {
    RenderTargets targets;
    const DeviceImage image = targets.add(grey(9, 9, 51));
    DeviceScanner scanner = must(DeviceScanner::create());
    const int objects = machine.liveObjects;
    must(scanner.start(image, {}, {}, targets.stream()));
    EXPECT_EQ(machine.liveObjects, objects);
    EXPECT_FALSE(must(scanner.poll()).has_value());
    EXPECT_EQ(must(scanner.wait()).progress, 0.2);
}

TEST_F(EmulatedCuda, KeepsToItsDeviceAndLeavesTheCallersCurrent) {
    Mask mask = must(Mask::create({.width = 9, .height = 9, .backend = MaskBackend::Cuda}));
    machine.currentDevice = 1;
    must(mask.stamp(stamps));
    EXPECT_GT(mask.coverage().progress, 0);
    EXPECT_EQ(machine.currentDevice, 1);
}

TEST_F(EmulatedCuda, PaintsAWorldsTrailsAndLetsAStepOutliveAFailure) {
    const auto walk = [](MaskBackend backend) {
        Crowd crowd(makeFloor(500));
        must(crowd.world.setMask(must(Mask::create({.width = 70, .height = 70, .backend = backend}))));
        crowd.spawnWanderers(9, {});
        crowd.step(9, 0.1F);
        return crowd;
    };
    Crowd cpu = walk(MaskBackend::Cpu);
    Crowd cuda = walk(MaskBackend::Cuda);
    EXPECT_GT(cuda.world.mask()->coverage().progress, 0);
    EXPECT_EQ(cuda.world.stateHash(), cpu.world.stateHash());

    machine.failingCall = machine.calls + 1;
    expectRefusal(cuda.world.step(0.1F), "CUDA failed in", ErrorCode::DeviceFailure);
    must(cpu.world.step(0.1F));
    cpu.world.takeMask();
    cuda.world.takeMask();
    EXPECT_EQ(cuda.world.stateHash(), cpu.world.stateHash());
}

TEST_F(EmulatedCuda, ReportsTheFailureOfAnyCall) {
    Picture picture = grey(9, 9, 51);
    RenderTargets targets;
    const DeviceImage texture = targets.add(picture, Storage::ArrayTexture);
    std::uint64_t callsBeforeDestruction = 0;
    const auto useEverything = [&] {
        Mask mask = must(Mask::create({{}, 9, 9, picture.view(), Channel::Red, {}, MaskBackend::Cuda}));
        DeviceScanner scanner = must(DeviceScanner::create());
        must(mask.addBrushImage(picture.view()));
        must(mask.stamp(stamps));
        must(mask.reset());
        must(mask.load(picture.view()));
        must(mask.read(picture.writable()));
        must(scanner.uploadAndMeasure(picture.view(), picture.view()));
        must(scanner.start(texture, mask.deviceImage(), {}, targets.stream()));
        while (!must(scanner.poll())) continue;
        must(cudaDeviceName());
        callsBeforeDestruction = machine.calls;
    };
    const std::uint64_t first = machine.calls;
    useEverything();
    const std::uint64_t calls = callsBeforeDestruction - first;
    EXPECT_GT(calls, 50U);
    for (std::uint64_t call = 1; call <= calls; ++call) {
        machine.failingCall = machine.calls + call;
        EXPECT_THROW(useEverything(), std::runtime_error) << "call " << call;
    }
}

}  // namespace
}  // namespace throng::testing
