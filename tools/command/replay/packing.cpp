#include "tools/command/replay/packing.hpp"

#include <zlib.h>

#include <new>
#include <vector>

namespace throng::command {
namespace {

std::string base64(std::span<const std::uint8_t> bytes) {
    constexpr char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        std::uint32_t group = 0;
        for (std::size_t k = 0; k < 3; ++k) group = group << 8 | (i + k < bytes.size() ? bytes[i + k] : 0);
        for (std::size_t k = 0; k < 4; ++k)
            text += i + k <= bytes.size() ? kDigits[group >> (18 - 6 * k) & 63] : '=';
    }
    return text;
}

template <class Number>
std::string packNumbers(std::span<const Number> numbers, std::size_t stride) {
    std::vector<std::uint8_t> planes;
    for (std::size_t byte = 0; byte < sizeof(Number); ++byte) {
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const auto change =
                static_cast<Number>(numbers[i] - (stride > 0 && i >= stride ? numbers[i - stride] : 0));
            planes.push_back(static_cast<std::uint8_t>(change >> 8 * byte));
        }
    }
    const auto length = static_cast<uLong>(planes.size());
    uLongf size = compressBound(length);
    std::vector<std::uint8_t> deflated(size);
    if (compress(deflated.data(), &size, planes.data(), length) != Z_OK) throw std::bad_alloc();
    return base64(std::span(deflated).first(size));
}

}  // namespace

std::string pack(std::span<const std::uint8_t> numbers, std::size_t stride) {
    return packNumbers(numbers, stride);
}
std::string pack(std::span<const std::uint16_t> numbers, std::size_t stride) {
    return packNumbers(numbers, stride);
}

}  // namespace throng::command
