// Biovision hierarchy: a tree of joints with their channels, then a line of numbers for each frame.
#include <algorithm>
#include <cmath>

#include "io/base/numbers.hpp"
#include "io/clip/rig.hpp"
#include "throng/angles.hpp"
#include "throng/clip.hpp"
#include "throng/geometry.hpp"

namespace throng::io {
namespace {

constexpr std::string_view kChannelNames[] = {"xposition", "yposition", "zposition",
                                              "xrotation", "yrotation", "zrotation"};
constexpr int kFirstRotation = 3;
constexpr std::size_t kMaxJoints = 4096;

struct Joint {
    Vec3d offset;
    std::size_t firstChannel = 0;
    std::vector<int> channels;  ///< as in kChannelNames
};

Affine turnAbout(int axis, double degrees) {
    const Vec3d turned = yawed({1, 0, 0}, degrees);
    std::array<Vec3d, 3> columns = {};
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    columns[axis][axis] = 1;
    columns[u][u] = columns[v][v] = turned.x;
    columns[u][v] = turned.y;
    columns[v][u] = -turned.y;
    return {columns[0], columns[1], columns[2]};
}

class BvhRig final : public Rig {
public:
    [[nodiscard]] Result<std::unique_ptr<Motion>> motionOf(std::size_t /*animation*/,
                                                           const std::vector<int>& chain) const override;

    /// The first joint whose position changes.
    [[nodiscard]] Result<int> detectRoot(std::size_t /*animation*/) const override {
        for (int joint = 0; joint < std::ssize(joints); ++joint) {
            if (std::ranges::none_of(joints[joint].channels,
                                     [](int channel) { return channel < kFirstRotation; }))
                continue;
            for (std::size_t frame = 1; frame < frames; ++frame) {
                if (localAt(joint, frame).origin != localAt(joint, 0).origin) return joint;
            }
        }
        return 0;
    }

    /// Rotations apply from the last channel to the first. A position channel replaces its part of the
    /// offset.
    [[nodiscard]] Affine localAt(int joint, std::size_t frame) const {
        Affine pose;
        Vec3d position = joints[joint].offset;
        std::size_t place = frame * width + joints[joint].firstChannel;
        for (const int channel : joints[joint].channels) {
            const double value = values[place++];
            if (channel < kFirstRotation) {
                position[channel] = value;
            } else {
                pose = pose * turnAbout(channel - kFirstRotation, value);
            }
        }
        pose.origin = position;
        return pose;
    }

    /// The longest side of the rest pose, whichever axis is up. A root's offset is a place and not a bone.
    [[nodiscard]] double measureHeight() const {
        const int root = *detectRoot(0);
        std::vector<Vec3d> places(joints.size());
        Boundsd bounds;
        for (int joint = 0; joint < std::ssize(joints); ++joint) {
            if (joint != root && nodes[joint].parent != kNoParent)
                include(bounds, places[joint] = places[nodes[joint].parent] + joints[joint].offset);
        }
        return longestSide(bounds);
    }

    std::vector<Joint> joints;  ///< beside `nodes`
    std::size_t width = 0, frames = 0;
    double frameSeconds = 0;
    std::vector<double> values;
};

class BvhMotion final : public Motion {
public:
    BvhMotion(const BvhRig& rig, std::vector<int> chain) : rig_(rig), chain_(std::move(chain)) {
        for (std::size_t frame = 0; frame < rig.frames; ++frame)
            moments.push_back({static_cast<double>(frame) * rig.frameSeconds});
    }

    [[nodiscard]] Affine poseAt(Affine above, SampleTime moment) const override {
        for (const int node : chain_) above = above * localAt(node, moment);
        return above;
    }

private:
    /// Between frames, which are close, the matrices are blended.
    [[nodiscard]] Affine localAt(int node, SampleTime moment) const {
        const double place = moment.time / rig_.frameSeconds;
        const std::size_t frame = std::min(static_cast<std::size_t>(place), rig_.frames - 1);
        const Affine a = rig_.localAt(node, frame);
        const Affine b = rig_.localAt(node, std::min(frame + 1, rig_.frames - 1));
        const auto blend = [&](Vec3d Affine::* part) {
            return a.*part + (b.*part - a.*part) * (place - static_cast<double>(frame));
        };
        return {blend(&Affine::x), blend(&Affine::y), blend(&Affine::z), blend(&Affine::origin)};
    }

    const BvhRig& rig_;
    std::vector<int> chain_;
};

Result<std::unique_ptr<Motion>> BvhRig::motionOf(std::size_t /*animation*/,
                                                 const std::vector<int>& chain) const {
    return std::unique_ptr<Motion>(std::make_unique<BvhMotion>(*this, chain));
}

class BvhParser {
public:
    BvhParser(std::string_view text, BvhRig& rig) : rest_(text), rig_(rig) {}

    Status parse() {
        if (!accept("hierarchy")) return badFile("not BVH: it does not start with HIERARCHY");
        THRONG_TRY(expect("ROOT"));
        THRONG_TRY(openJoint(kNoParent));
        for (int joint = 0; joint != kNoParent || !accept("motion");) THRONG_TRY(readStatement(joint));
        return readFrames();
    }

    std::size_t line = 1;

private:
    static bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

    /// Braces and colons are words by themselves. Empty at the end of the file.
    std::string_view peek() {
        for (; !rest_.empty() && isSpace(rest_.front()); rest_.remove_prefix(1))
            line += rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n")) ? 1 : 0;
        return rest_.substr(0, std::max<std::size_t>(rest_.find_first_of(" \t\n\v\f\r{}:"), 1));
    }
    std::string_view take() {
        const std::string_view word = peek();
        rest_.remove_prefix(word.size());
        return word;
    }
    /// In any case.
    bool accept(std::string_view keyword) {
        return lowerCase(peek()) == lowerCase(keyword) && !take().empty();
    }
    Status unexpected(std::string_view wanted) {
        if (peek().empty()) return badFile("the file is cut off where ", wanted, " should be");
        return badFile("expected ", wanted, ", not ", quote(peek()));
    }
    Status expect(std::string_view keyword) {
        return accept(keyword) ? Status() : unexpected(quote(keyword));
    }

    template <class Number>
    Status readNumber(Number& number, std::string_view what) {
        const std::optional<Number> parsed = parseNumber<Number>(peek());
        if (!parsed || !std::isfinite(static_cast<double>(*parsed))) return unexpected(what);
        take();
        number = *parsed;
        return {};
    }

    /// A name runs to the end of its line or to the brace, so it may hold spaces and colons.
    Status openJoint(int parent) {
        if (rig_.joints.size() == kMaxJoints)
            return fail(ErrorCode::LimitExceeded, "the skeleton is over the limit of ", kMaxJoints,
                        " joints");
        std::string_view name = rest_.substr(0, rest_.find_first_of("\r\n{"));
        rest_.remove_prefix(name.size());
        while (!name.empty() && isSpace(name.front())) name.remove_prefix(1);
        while (!name.empty() && isSpace(name.back())) name.remove_suffix(1);
        rig_.nodes.push_back({std::string(name), parent});
        rig_.joints.emplace_back();
        return expect("{");
    }

    Status readStatement(int& joint) {
        const bool atTop = joint == kNoParent;
        if (atTop ? accept("root") : accept("joint") || accept("end"))
            return openJoint(std::exchange(joint, static_cast<int>(rig_.joints.size())));
        if (atTop) return unexpected("'MOTION'");
        if (accept("}")) {
            joint = rig_.nodes[joint].parent;
            return {};
        }
        if (accept("channels")) return readChannels(rig_.joints[joint]);
        if (!accept("offset")) return unexpected("OFFSET, CHANNELS, JOINT, End Site or '}'");
        for (int axis = 0; axis < 3; ++axis)
            THRONG_TRY(readNumber(rig_.joints[joint].offset[axis], "a number"));
        return {};
    }

    Status readChannels(Joint& joint) {
        std::size_t count = 0;
        THRONG_TRY(readNumber(count, "the number of channels"));
        joint = {joint.offset, rig_.width};
        for (; count > 0; --count, ++rig_.width) {
            const auto* const channel = std::ranges::find(kChannelNames, lowerCase(peek()));
            if (channel == std::end(kChannelNames))
                return unexpected("a channel such as Xposition or Zrotation");
            take();
            joint.channels.push_back(static_cast<int>(channel - kChannelNames));
        }
        return {};
    }

    Status readFrames() {
        for (const std::string_view word : {"Frames", ":"}) THRONG_TRY(expect(word));
        THRONG_TRY(readNumber(rig_.frames, "the number of frames"));
        for (const std::string_view word : {"Frame", "Time", ":"}) THRONG_TRY(expect(word));
        THRONG_TRY(readNumber(rig_.frameSeconds, "the frame time"));
        if (rig_.width == 0) return badFile("it has no channels");
        // Exporters often declare one too few.
        const std::size_t declared = std::exchange(rig_.frames, 0);
        const std::size_t timeLine = line;
        for (; !peek().empty(); ++rig_.frames) THRONG_TRY(readFrame());
        if (rig_.frames < declared)
            return badFile("the file is cut off: it has ", rig_.frames, " of ", declared, " frames");
        if (rig_.frames == 0) return badFile("it has no frames");
        if (rig_.frameSeconds > 0 &&
            rig_.frameSeconds * static_cast<double>(rig_.frames - 1) <= kMaxClipSeconds)
            return {};
        line = timeLine;
        return badFile("the frame time is ", rig_.frameSeconds,
                       "; it must be above 0, and the clip no longer than ", kMaxClipSeconds, " s");
    }

    Status readFrame() {
        const std::size_t ownLine = line;
        std::size_t count = 0;
        for (; !peek().empty() && line == ownLine; ++count)
            THRONG_TRY(readNumber(rig_.values.emplace_back(), "a number"));
        if (count == rig_.width) return {};
        line = ownLine;
        return badFile("the frame has ", count, " numbers for ", rig_.width, " channels",
                       peek().empty() ? "; is the file cut off?" : "");
    }

    std::string_view rest_;
    BvhRig& rig_;
};

}  // namespace

Result<std::unique_ptr<Rig>> loadBvhRig(const std::filesystem::path& path) {
    const Result<std::string> text = readText(path);
    THRONG_TRY(text.status());
    auto rig = std::make_unique<BvhRig>();
    BvhParser parser(*text, *rig);
    const Status parsed = parser.parse();
    THRONG_TRY(locate(parsed, path, parser.line));
    rig->animations = {utf8Of(path.stem())};
    rig->rootIsHips = true;
    rig->height = rig->measureHeight();
    return std::unique_ptr<Rig>(std::move(rig));
}

}  // namespace throng::io
