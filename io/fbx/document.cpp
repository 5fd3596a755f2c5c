#include "io/fbx/document.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "io/fbx/records.hpp"

namespace throng::io {
namespace {

constexpr int kMaxFbxNodeDepth = 256;

/// A property is its name, two types and flags, and then its numbers.
Result<double> numberOfProperty(const FbxRecord& property, std::size_t index = 0) {
    const std::optional<double> number = property[4 + index].number;
    if (number && std::isfinite(*number)) return *number;
    return badFile("the property ", quote(property[0].text),
                   " lacks a number, or has one that is not finite");
}

Status readTransformProperty(const FbxRecord& property, FbxTransform& transform) {
    const std::string_view name = property[0].text;
    if (const FbxTransform::Part part = FbxTransform::partNamed(name)) {
        for (int axis = 0; axis < 3; ++axis) {
            const Result<double> number = numberOfProperty(property, axis);
            THRONG_TRY(number.status());
            (transform.*part)[axis] = *number;
        }
    }
    const int last = name == "RotationOrder" ? FbxTransform::kLastRotationOrder
                     : name == "InheritType" ? 2
                                             : 0;
    const std::int64_t choice = property[4].integer.value_or(-1);
    if (last > 0 && (choice < 0 || choice > last)) return badFile("FBX has no ", name, " ", choice);
    if (name == "RotationOrder") transform.rotationOrder = static_cast<int>(choice);
    if (name == "InheritType") transform.inheritance = static_cast<FbxInheritance>(choice);
    if (name == "RotationActive") transform.rotationActive = choice != 0;
    return {};
}

/// Gathers the objects, and then follows the connections between their ids.
class FbxDocumentBuilder final : public FbxVisitor {
public:
    explicit FbxDocumentBuilder(FbxPart part) : part_(part) {}

    [[nodiscard]] bool wants(FbxPath path) const override {
        const std::string_view section = path[0], name = path.back();
        if (section == "FBXHeaderExtension")
            return path.size() == 1 || name == "FBXVersion" || name == "OtherFlags" || name == "TCDefinition";
        if (section != "Objects")
            return section == "GlobalSettings" || section == "Definitions" || section == "Connections";
        if (path.size() < 3) return path.size() == 1 || kindOf(name) != Kind::Other;
        if (current_.kind == Kind::Mesh)
            return path.size() == 3 && (name == "Vertices" || name == "PolygonVertexIndex");
        return current_.kind == Kind::Curve ? name.starts_with("Key") : path[2] == "Properties70";
    }

    Status take(FbxRecord& record) override {
        const std::string_view section = record.path[0], name = record.path.back();
        const std::size_t depth = record.path.size();
        if (section == "Objects" && depth > 1) return depth == 2 ? addObject(record) : fillObject(record);
        if (section == "Connections") return addConnection(record);
        if (section == "GlobalSettings" && name == "P" && record[4].number)
            settings_[record[0].text] = *record[4].number;
        if (section == "Definitions" && depth == 2) definesNodes_ = record[0].text == "Model";
        if (section == "Definitions" && name == "P" && definesNodes_)
            return readTransformProperty(record, nodeDefaults_);
        // FBX 2020 has a second unit of time, which a file chooses with any number but this.
        if (name == "TCDefinition" && record[0].integer != 127) ticksPerSecond_ = 141'120'000;
        return {};
    }

    Result<FbxDocument> finish() && {
        if (!hasConnections_) return badFile("it has no connections; is the file cut off?");
        THRONG_TRY(readSpace());
        for (const Connection& connection : connections_) THRONG_TRY(connect(connection));
        THRONG_TRY(sortNodes());
        THRONG_TRY(fillTakes());
        return std::move(document_);
    }

private:
    enum class Kind : std::uint8_t { Other, Node, Mesh, Take, Layer, Channel, Curve };

    struct Object {
        Kind kind = Kind::Other;
        std::size_t index = 0;  ///< among those of its kind
    };

    struct Connection {
        std::int64_t child, parent;
        std::string_view property;  ///< the parent's, if it is to one
    };

    struct Layer {
        std::optional<std::size_t> take;
        bool isBase = false;
    };

    struct Channel {
        FbxChannel own;  ///< its curves are among `curves_`, until fillTakes()
        std::optional<std::size_t> layer;
    };

    struct Curve {
        std::int64_t id;
        FbxCurve::Arrays arrays;
        std::optional<std::size_t> checked;  ///< its place in the document
    };

    [[nodiscard]] Kind kindOf(std::string_view name) const {
        if (name == "Model") return Kind::Node;
        if (part_ == FbxPart::Meshes) return name == "Geometry" ? Kind::Mesh : Kind::Other;
        if (name == "AnimationStack") return Kind::Take;
        if (name == "AnimationLayer") return Kind::Layer;
        if (name == "AnimationCurveNode") return Kind::Channel;
        return name == "AnimationCurve" ? Kind::Curve : Kind::Other;
    }

    /// Its values are its id, its name and its class.
    Status addObject(const FbxRecord& record) {
        if (!record[0].integer) return badFile(quote(record[0].text), " is not the id of a ", record.path[1]);
        const std::string name(record[1].text);
        const auto add = [&]<class T>(std::vector<T>& all, T object) {
            current_.index = all.size();
            all.push_back(std::move(object));
        };
        current_.kind = kindOf(record.path[1]);
        if (current_.kind == Kind::Mesh && record[2].text != "Mesh") current_.kind = Kind::Other;
        if (current_.kind == Kind::Node) add(nodes_, {name, nodeDefaults_});
        if (current_.kind == Kind::Mesh) add(document_.meshes, {});
        if (current_.kind == Kind::Take) add(document_.takes, {name});
        if (current_.kind == Kind::Layer) add(layers_, {});
        if (current_.kind == Kind::Channel) add(channels_, {});
        if (current_.kind == Kind::Curve) add(curves_, {*record[0].integer});
        if (objects_.emplace(*record[0].integer, current_).second) return {};
        return badFile("two objects have the id ", *record[0].integer);
    }

    Status fillObject(FbxRecord& record) {
        const std::string_view name = record.path.back();
        const auto keep = [&](std::string_view own, std::vector<double>& array) {
            if (name == own) array = std::move(record.array);
        };
        if (current_.kind == Kind::Mesh) {
            keep("Vertices", document_.meshes.back().coordinates);
            keep("PolygonVertexIndex", document_.meshes.back().corners);
        } else if (current_.kind == Kind::Curve) {
            FbxCurve::Arrays& arrays = curves_.back().arrays;
            keep("KeyTime", arrays.ticks);
            keep("KeyValueFloat", arrays.values);
            keep("KeyAttrFlags", arrays.flags);
            keep("KeyAttrDataFloat", arrays.data);
            keep("KeyAttrRefCount", arrays.runs);
        }
        return name == "P" ? readProperty(record) : Status();
    }

    static std::optional<int> axisOf(std::string_view property) {
        if (property != "d|X" && property != "d|Y" && property != "d|Z") return std::nullopt;
        return property[2] - 'X';
    }

    Status readProperty(const FbxRecord& property) {
        if (current_.kind == Kind::Node) {
            const Status status = readTransformProperty(property, nodes_.back().transform);
            return status ? status : badFile("the node ", quote(nodes_.back().name), ": ", status.message());
        }
        const std::string_view name = property[0].text;
        const bool isLimit = current_.kind == Kind::Take && (name == "LocalStart" || name == "LocalStop");
        if (!isLimit && !(current_.kind == Kind::Channel && axisOf(name))) return {};
        const Result<double> number = numberOfProperty(property);
        THRONG_TRY(number.status());
        if (isLimit) {
            FbxTake& take = document_.takes.back();
            (name == "LocalStart" ? take.start : take.stop) = *number / ticksPerSecond_;
        } else {
            channels_.back().own.constants[*axisOf(name)] = *number;
        }
        return {};
    }

    Status addConnection(const FbxRecord& record) {
        hasConnections_ = true;
        if (record[0].text != "OO" && record[0].text != "OP") return {};
        if (!record[1].integer || !record[2].integer) return badFile("a connection lacks an id");
        connections_.push_back(
            {*record[1].integer, *record[2].integer, record[0].text == "OP" ? record[3].text : ""});
        return {};
    }

    [[nodiscard]] double settingOf(std::string_view name, double absent) const {
        const auto found = settings_.find(name);
        return found != settings_.end() ? found->second : absent;
    }

    Status readSpace() {
        FileSpace& space = document_.space = {{{}, {}, {}}, settingOf("UnitScaleFactor", 1)};
        if (!(space.unitCm >= kMinUnitCm && space.unitCm <= kMaxUnitCm))
            return badFile("its unit is ", space.unitCm, " cm; it must be from ", kMinUnitCm, " to ",
                           kMaxUnitCm);
        Vec3d* const columns[] = {&space.toGltfAxes.x, &space.toGltfAxes.y, &space.toGltfAxes.z};
        const std::string names[] = {"CoordAxis", "UpAxis", "FrontAxis"};
        for (int axis = 0; axis < 3; ++axis) {
            const double own = settingOf(names[axis], axis);
            if (!(own >= 0 && own <= 2) || *columns[static_cast<int>(own)] != Vec3d())
                return badFile("its ", names[axis], " is ", own,
                               "; the three axes must be 0, 1 and 2 in some order");
            (*columns[static_cast<int>(own)])[axis] = settingOf(names[axis] + "Sign", 1) < 0 ? -1 : 1;
        }
        return {};
    }

    Status connect(const Connection& connection) {
        const auto find = [&](std::int64_t id) {
            const auto found = objects_.find(id);
            return found != objects_.end() ? found->second : Object();
        };
        const Object child = find(connection.child), parent = find(connection.parent);
        const auto joins = [&](Kind from, Kind to) { return child.kind == from && parent.kind == to; };
        if (joins(Kind::Node, Kind::Node) && connection.property.empty()) {
            FbxNode& node = nodes_[child.index];
            const int earlier = std::exchange(node.parent, static_cast<int>(parent.index));
            if (earlier != kNoParent && earlier != node.parent)
                return badFile("the node ", quote(node.name), " has two parents");
        } else if (joins(Kind::Mesh, Kind::Node) && connection.property.empty()) {
            nodes_[parent.index].meshes.push_back(child.index);
        } else if (joins(Kind::Layer, Kind::Take)) {
            layers_[child.index] = {
                parent.index, baseLayers_.emplace(parent.index, child.index).first->second == child.index};
        } else if (joins(Kind::Channel, Kind::Layer)) {
            channels_[child.index].layer = parent.index;
        } else if (joins(Kind::Channel, Kind::Node) &&
                   FbxTransform::partNamed(connection.property) != nullptr) {
            channels_[child.index].own.node = parent.index;
            channels_[child.index].own.part = FbxTransform::partNamed(connection.property);
        } else if (joins(Kind::Curve, Kind::Channel) && axisOf(connection.property) &&
                   !curves_[child.index].arrays.ticks.empty()) {
            channels_[parent.index].own.curves[*axisOf(connection.property)] = child.index;
        }
        return {};
    }

    Status sortNodes() {
        std::vector<std::pair<int, std::size_t>> byDepth;
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            int depth = 1;
            for (int above = nodes_[node].parent; above != kNoParent; above = nodes_[above].parent) {
                if (++depth > kMaxFbxNodeDepth)
                    return badFile("the nodes form a cycle, or lie deeper than the limit of ",
                                   kMaxFbxNodeDepth);
            }
            byDepth.emplace_back(depth, node);
        }
        std::ranges::sort(byDepth);
        placeOfNode_.resize(nodes_.size());
        document_.nodes.reserve(nodes_.size());
        for (const auto& [depth, node] : byDepth) {
            placeOfNode_[node] = document_.nodes.size();
            FbxNode& moved = document_.nodes.emplace_back(std::move(nodes_[node]));
            if (moved.parent != kNoParent) moved.parent = static_cast<int>(placeOfNode_[moved.parent]);
        }
        return {};
    }

    Status fillTakes() {
        for (auto& [channel, layer] : channels_) {
            if (channel.part == nullptr || !layer || !layers_[*layer].take) continue;
            for (std::optional<std::size_t>& curve : channel.curves) {
                if (!curve) continue;
                THRONG_TRY(check(curves_[*curve]));
                curve = curves_[*curve].checked;
            }
            channel.node = placeOfNode_[channel.node];
            channel.isOnBaseLayer = layers_[*layer].isBase;
            document_.takes[*layers_[*layer].take].channels.push_back(channel);
        }
        return {};
    }

    Status check(Curve& curve) {
        if (curve.checked) return {};
        Result<FbxCurve> checked = FbxCurve::of(std::move(curve.arrays), ticksPerSecond_);
        if (!checked) return badFile("the curve ", curve.id, ": ", checked.status().message());
        curve.checked = document_.curves.size();
        document_.curves.push_back(*std::move(checked));
        return {};
    }

    FbxPart part_;
    FbxDocument document_;
    std::map<std::string_view, double> settings_;
    double ticksPerSecond_ = 46'186'158'000;
    FbxTransform nodeDefaults_;
    bool definesNodes_ = false, hasConnections_ = false;

    std::map<std::int64_t, Object> objects_;  ///< by id
    Object current_;
    std::vector<Connection> connections_;
    std::vector<FbxNode> nodes_;  ///< in the file's order
    std::vector<std::size_t> placeOfNode_;
    std::vector<Layer> layers_;
    std::map<std::size_t, std::size_t> baseLayers_;  ///< by take: the first that is connected to it
    std::vector<Channel> channels_;
    std::vector<Curve> curves_;
};

}  // namespace

Result<FbxDocument> loadFbxDocument(const std::filesystem::path& path, FbxPart part) {
    Result<std::string> bytes = readBytes(path);
    THRONG_TRY(bytes.status());
    FbxDocumentBuilder builder(part);
    THRONG_TRY(locate(scanFbx(*bytes, builder), path));
    Result<FbxDocument> document = std::move(builder).finish();
    THRONG_TRY(locate(document.status(), path));
    return document;
}

}  // namespace throng::io
