#include "io/fbx/outline.hpp"

#include <algorithm>
#include <cmath>

#include "io/base/files.hpp"

namespace throng::io {

bool FbxOutline::needs(std::string_view name) const {
    if (path_.empty() || path_[0] != "Objects") return true;
    if (path_.size() == 2 && path_[1] == "Geometry")
        return name == "Vertices" || name == "PolygonVertexIndex";
    if (path_.size() > 1 || name == "Model") return true;
    return part_ == GltfPart::Geometry ? name == "Geometry"
                                       : name == "AnimationStack" || name == "AnimationLayer" ||
                                             name == "AnimationCurveNode" || name == "AnimationCurve";
}

Status FbxOutline::open(std::span<char> name, std::size_t depth) {
    constexpr std::size_t kMaxRecordDepth = 32;
    if (depth >= kMaxRecordDepth)
        return badFile("its records are nested deeper than the limit of ", kMaxRecordDepth);
    path_.resize(depth);
    readDepth_ = std::min(readDepth_, depth);
    const std::string_view text(name.data(), name.size());
    if (isRead() && needs(text)) {
        ++readDepth_;
    } else if (isRead() && !name.empty()) {
        name[0] = '_';
    }
    path_.push_back(text);
    if (depth < 2) integers_.clear();
    lastKey_.reset();
    return {};
}

void FbxOutline::takeInteger(std::int64_t value) {
    if (!holdsIds() || integers_.size() == 2) return;
    integers_.push_back(value);
    if (path_[0] == "Objects" && name() == "Model" && integers_.size() == 1) models_.insert(value);
    if (path_[0] == "Connections" && integers_.size() == 2) children_.emplace(value, integers_[0]);
}

void FbxOutline::takeText(std::string_view text) {
    if (path_.size() == 2 && path_[0] == "Connections" && !integers_.empty() && text.ends_with("Rotation"))
        rotations_.insert(integers_[0]);
}

bool FbxOutline::holdsKeys() const {
    return isRead() && path_.size() > 2 && !integers_.empty() &&
           (path_[2] == "KeyTime" || path_[2] == "KeyValueFloat");
}

void FbxOutline::takeKey(double number) {
    Curve& curve = curves_[integers_[0]];
    const double change = std::abs(number - lastKey_.value_or(0));
    if (path_[2] != "KeyTime") {
        curve.largestChange = std::max(curve.largestChange, change);
        curve.totalChange += change;
    } else if (lastKey_) {
        curve.leastGap = std::min(curve.leastGap, change);
    }
    lastKey_ = number;
}

Status FbxOutline::finish() const {
    THRONG_TRY(checkNodes());
    return checkRotations();
}

/// Assimp adds a key for each half turn, and never ends if the time or the angle cannot advance by one.
Status FbxOutline::checkRotations() const {
    constexpr double kMostDegrees = 1e8, kLeastTicksPerDegree = 100;
    double total = 0;
    for (const std::int64_t node : rotations_) {
        for (auto [child, end] = children_.equal_range(node); child != end; ++child) {
            const auto found = curves_.find(child->second);
            if (found == curves_.end()) continue;
            const Curve& curve = found->second;
            if (curve.largestChange < 179 && std::isfinite(curve.totalChange)) continue;
            total += curve.totalChange;
            if (!(total <= kMostDegrees) || curve.leastGap < kLeastTicksPerDegree * curve.largestChange)
                return badFile("the curve ", found->first, " turns by ", curve.totalChange,
                               " degrees, which is too far or too fast to be a rotation");
        }
    }
    return {};
}

Status FbxOutline::checkNodes() const {
    constexpr std::size_t kMaxNodeDepth = 256;
    // A node with several parents is copied, with all below it.
    const std::size_t most = 16 * models_.size() + 4096;
    std::size_t reached = 0;
    for (std::vector<std::pair<std::int64_t, std::size_t>> pending = {{0, 0}}; !pending.empty();) {
        const auto [node, depth] = pending.back();
        pending.pop_back();
        if (depth > kMaxNodeDepth)
            return badFile("the nodes form a cycle, or lie deeper than the limit of ", kMaxNodeDepth);
        for (auto [child, end] = children_.equal_range(node); child != end; ++child) {
            if (!models_.contains(child->second)) continue;
            if (++reached > most)
                return badFile("its ", models_.size(),
                               " nodes have so many parents that they would make over ", most);
            pending.emplace_back(child->second, depth + 1);
        }
    }
    return {};
}

}  // namespace throng::io
