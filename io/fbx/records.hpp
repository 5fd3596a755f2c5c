// What the binary and ASCII forms of FBX have in common: a tree of named records with values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/status.hpp"

namespace throng::io {

struct FbxValue {
    std::string_view text;  ///< an object's name is without its class
    std::optional<double> number;
    std::optional<std::int64_t> integer;
};

/// The names of the records that one lies in, and then its own.
using FbxPath = std::span<const std::string_view>;

struct FbxRecord {
    FbxPath path;
    std::vector<FbxValue> values;
    std::vector<double> array;

    /// An empty one, if it has too few.
    [[nodiscard]] FbxValue operator[](std::size_t index) const {
        return index < values.size() ? values[index] : FbxValue();
    }
};

/// Is told of the records in the file's order.
class FbxVisitor {
public:
    virtual ~FbxVisitor() = default;

    /// If not, the record and those inside it are passed over, and a fault in their values does no harm.
    [[nodiscard]] virtual bool wants(FbxPath path) const = 0;
    /// It may keep the array, and views of the file.
    virtual Status take(FbxRecord& record) = 0;
};

/// Takes no memory for an array until its data is known to be there. Text is turned into UTF-8 in `file`.
Status scanFbx(std::string& file, FbxVisitor& visitor);

}  // namespace throng::io
