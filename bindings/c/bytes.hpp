// Bytes and paths between the host and Throng.
#pragma once

#include "bindings/c/shared.hpp"
#include "io/base/files.hpp"
#include "throng/snapshot.hpp"

namespace throng::c {

template <class Write>
class SinkOf final : public ByteSink {
public:
    explicit SinkOf(Write write) : write_(std::move(write)) {}
    Status write(std::span<const std::uint8_t> bytes) override { return write_(bytes); }

private:
    Write write_;
};

/// produce(sink) writes once.
template <class Produce>
throng_status lendBytes(throng_world* world, const std::uint8_t** bytes, std::size_t* count,
                        const Produce& produce) {
    return on(world, "world", [&](Call& /*call*/) {
        need(bytes, "the place for the array");
        need(count, "count");
        SinkOf sink([&](std::span<const std::uint8_t> given) {
            world->bytes.assign(given.begin(), given.end());
            return Status();
        });
        check(produce(sink));
        *bytes = world->bytes.data();
        *count = world->bytes.size();
    });
}

inline std::filesystem::path pathOf(const char* path) { return io::beside({}, needText(path, "path")); }

}  // namespace throng::c
