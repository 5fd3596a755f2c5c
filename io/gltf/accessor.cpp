#include "io/gltf/accessor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "throng/level.hpp"

namespace throng::io {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF buffers are little-endian");

/// An accessor with no buffer view is all zeros, so the file's size does not bound its count.
constexpr std::size_t kMaxUnbackedElements = kMaxPieceTriangles;

/// Where a run of elements lies and how it is stored.
struct Layout {
    int view;
    std::size_t byteOffset;
    std::size_t count;
    std::size_t width;
    int componentType;
    bool normalized;
};

bool isUnsigned(int componentType) {
    return componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
           componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

template <class Component>
Result<std::vector<double>> readAs(const tinygltf::Model& model, const Layout& layout) {
    THRONG_TRY(checkIndex(model.bufferViews, layout.view, "bufferViews"));
    const tinygltf::BufferView& view = model.bufferViews[layout.view];
    THRONG_TRY(within("bufferViews", layout.view, checkIndex(model.buffers, view.buffer, "buffers")));
    const std::vector<unsigned char>& buffer = model.buffers[view.buffer].data;

    // checkGltfDocument() has bounded every size, so none of these sums can wrap.
    if (view.byteOffset + view.byteLength > buffer.size()) {
        return badFile("bufferViews[", layout.view, "] ends at byte ", view.byteOffset + view.byteLength,
                       " of a buffer of ", buffer.size());
    }
    const std::size_t elementSize = layout.width * sizeof(Component);
    const std::size_t stride = view.byteStride != 0 ? view.byteStride : elementSize;
    if (stride < elementSize)
        return badFile("its elements of ", elementSize, " bytes overlap at a stride of ", stride);
    const std::size_t end =
        layout.count == 0 ? 0 : layout.byteOffset + (layout.count - 1) * stride + elementSize;
    if (end > view.byteLength) {
        return badFile("its ", layout.count, " elements end at byte ", end, " of bufferViews[", layout.view,
                       "], which has ", view.byteLength);
    }

    const bool scaled = layout.normalized && std::is_integral_v<Component>;
    std::vector<double> values(layout.count * layout.width);
    for (std::size_t element = 0; element < layout.count; ++element) {
        const unsigned char* const bytes = &buffer[view.byteOffset + layout.byteOffset + element * stride];
        for (std::size_t part = 0; part < layout.width; ++part) {
            Component component;
            std::memcpy(&component, bytes + part * sizeof component, sizeof component);
            const auto value = static_cast<double>(component);
            values[element * layout.width + part] =
                scaled ? std::max(value / std::numeric_limits<Component>::max(), -1.0) : value;
        }
    }
    return values;
}

Result<std::vector<double>> read(const tinygltf::Model& model, const Layout& layout) {
    switch (layout.componentType) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return readAs<std::int8_t>(model, layout);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return readAs<std::uint8_t>(model, layout);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return readAs<std::int16_t>(model, layout);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return readAs<std::uint16_t>(model, layout);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return readAs<std::uint32_t>(model, layout);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return readAs<float>(model, layout);
        default:
            return badFile("glTF has no componentType ", layout.componentType);
    }
}

Status applySparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, std::size_t width,
                   std::vector<double>& values) {
    const auto& sparse = accessor.sparse;
    if (!isUnsigned(sparse.indices.componentType)) return badFile("sparse indices must be unsigned integers");
    const auto count = static_cast<std::size_t>(sparse.count);
    const auto places =
        read(model, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
                     sparse.indices.componentType, false});
    THRONG_TRY(places.status());
    const auto changes =
        read(model, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count,
                     width, accessor.componentType, accessor.normalized});
    THRONG_TRY(changes.status());
    for (std::size_t i = 0; i < count; ++i) {
        const auto place = static_cast<std::size_t>((*places)[i]);
        if (place >= accessor.count) {
            return badFile("sparse index ", place, " is out of range; there are ", accessor.count,
                           " elements");
        }
        std::copy_n(&(*changes)[i * width], width, &values[place * width]);
    }
    return {};
}

Result<std::vector<double>> readElements(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                                         std::size_t width) {
    constexpr int kTypes[] = {TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                              TINYGLTF_TYPE_VEC4, TINYGLTF_TYPE_MAT4};
    constexpr std::string_view kTypeNames[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    const std::size_t kind = std::min<std::size_t>(width, std::size(kTypes)) - 1;
    if (accessor.type != kTypes[kind]) return badFile("its type must be ", kTypeNames[kind]);

    const bool backed = accessor.bufferView >= 0;
    if (!backed && !accessor.sparse.isSparse) return badFile("it has no bufferView");
    if (!backed) THRONG_TRY(checkRange("its count", accessor.count, 0, kMaxUnbackedElements));
    Result<std::vector<double>> values =
        backed ? read(model, {accessor.bufferView, accessor.byteOffset, accessor.count, width,
                              accessor.componentType, accessor.normalized})
               : std::vector<double>(accessor.count * width);
    if (values && accessor.sparse.isSparse) THRONG_TRY(applySparse(model, accessor, width, *values));
    return values;
}

}  // namespace

Result<std::vector<double>> readAccessor(const tinygltf::Model& model, int index, std::size_t width) {
    THRONG_TRY(checkIndex(model.accessors, index, "accessors"));
    Result<std::vector<double>> values = readElements(model, model.accessors[index], width);
    THRONG_TRY(within("accessors", index, values.status()));
    return values;
}

Result<std::vector<std::uint32_t>> readIndexAccessor(const tinygltf::Model& model, int index) {
    const Result<std::vector<double>> values = readAccessor(model, index, 1);
    THRONG_TRY(values.status());
    if (!isUnsigned(model.accessors[index].componentType) || model.accessors[index].normalized) {
        return within("accessors", index, badFile("indices must be unsigned integers"));
    }
    std::vector<std::uint32_t> indices(values->size());
    std::ranges::transform(*values, indices.begin(),
                           [](double value) { return static_cast<std::uint32_t>(value); });
    return indices;
}

int addAccessor(tinygltf::Model& model, std::span<const std::byte> elements, int type, int componentType) {
    const auto* const first = reinterpret_cast<const unsigned char*>(elements.data());
    model.buffers.emplace_back().data.assign(first, first + elements.size());
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = static_cast<int>(model.buffers.size() - 1);
    view.byteLength = elements.size();
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model.bufferViews.size() - 1);
    accessor.type = type;
    accessor.componentType = componentType;
    accessor.count = elements.size() / tinygltf::GetNumComponentsInType(type) /
                     tinygltf::GetComponentSizeInBytes(componentType);
    return static_cast<int>(model.accessors.size() - 1);
}

}  // namespace throng::io
