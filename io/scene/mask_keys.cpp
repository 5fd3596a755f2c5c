#include "io/scene/mask_keys.hpp"

#include <limits>

#include "io/base/files.hpp"
#include "io/mask/range_check.hpp"
#include "io/scene/table_reader.hpp"
#include "throng/ability_system.hpp"
#include "throng/io/image_file.hpp"

namespace throng::io {
namespace {

std::filesystem::path readImagePath(TableReader& table, std::string_view key, const Scene& scene) {
    const std::optional<std::string> name = table.text(key);
    if (!name) return {};
    if (name->empty()) table.refuse(key, std::string(key) + " is empty; it must name a file");
    return beside(scene.source, *name);
}

void readTrail(TableReader& table, TrailDef& trail) {
    Brush& brush = trail.brush;
    readFloat(table, "brush_size", brush.size, 1, kMaxCoordinate);
    readFloat(table, "strength", brush.strength, 0.01, 1);
    readFloat(table, "spacing", brush.spacing, 0.01, kMaxBrushSpacing);
    readChoice<BrushShape>(
        table, "shape", brush.shape,
        {{"square", BrushShape::Square}, {"hard", BrushShape::HardDisc}, {"soft", BrushShape::SoftDisc}});
    trail.groups = static_cast<std::uint32_t>(
        table.integer("groups", 0, std::numeric_limits<std::uint32_t>::max()).value_or(trail.groups));
    const std::vector<Vec3d> corners = table.vectors("area", kMaxCoordinate);
    if (corners.size() == 2) {
        trail.area = {corners[0], corners[1]};
    } else if (table.has("area")) {
        table.refuse("area", "area must be two points");
    }
}

/// A brush or a range.
struct ShapeImage {
    Image image;
    Channel channel;
};

/// Nothing for an empty path.
Result<std::optional<ShapeImage>> loadShape(const std::filesystem::path& path, int maxSide,
                                            const SceneMask& plan) {
    if (path.empty()) return std::optional<ShapeImage>();
    const Result<ImageFile> file = ImageFile::open(path, maxSide);
    Result<Image> image = file ? file->decode() : file.status();
    THRONG_TRY(image.status());
    const Channel given = plan.mask.rangeChannel;
    const Result<Channel> channel = shapeChannelOf(
        *image, plan.namesChannel || given != Channel::Red ? std::optional(given) : std::nullopt);
    THRONG_TRY(locate(channel.status(), path));
    return std::optional(ShapeImage{*std::move(image), *channel});
}

Status lay(const SceneMask& plan, const Runtime& runtime, World& world) {
    const Result<std::optional<ShapeImage>> tip = loadShape(plan.brushImage, kMaxBrushImageSide, plan);
    THRONG_TRY(tip.status());
    const Result<std::optional<ShapeImage>> range = loadShape(plan.range, kMaxImageSide, plan);
    THRONG_TRY(range.status());
    MaskDef def = plan.mask;
    def.runtime = runtime;
    if (*range) {
        def.range = (*range)->image.view();
        def.rangeChannel = (*range)->channel;
    }
    Result<Mask> mask = Mask::create(def);
    THRONG_TRY(mask.status());
    if (*range) THRONG_TRY(locate(checkRangeCounts(mask->coverage()), plan.range));
    TrailDef trail = plan.trail;
    if (!plan.completedEvent.empty()) {
        const Result<Tag> event = world.abilities().findTag(plan.completedEvent);
        THRONG_TRY(event.status());
        trail.completedEvent = *event;
    }
    if (*tip) {
        const Result<BrushImage> image = mask->addBrushImage((*tip)->image.view(), (*tip)->channel);
        THRONG_TRY(image.status());
        trail.brush.shape = BrushShape::Image;
        trail.brush.image = *image;
    }
    return world.setMask(*std::move(mask), trail);
}

}  // namespace

Status readMask(TableReader& table, Scene& scene) {
    SceneMask& plan = scene.mask.emplace();
    plan.line = table.line();
    MaskDef& def = plan.mask;
    readInt(table, "width", def.width, 1, kMaxImageSide);
    readInt(table, "height", def.height, 1, kMaxImageSide);
    readChoice<Channel>(table, "channel", def.rangeChannel,
                        {{"r", Channel::Red},
                         {"g", Channel::Green},
                         {"b", Channel::Blue},
                         {"a", Channel::Alpha},
                         {"rgb", Channel::Rgb},
                         {"rgba", Channel::Rgba}});
    plan.namesChannel = table.has("channel");
    def.thresholds.reveal = table.number("reveal", 0, 1).value_or(def.thresholds.reveal);
    def.thresholds.completion = table.number("completion", 0, 1).value_or(def.thresholds.completion);
    readChoice<MaskBackend>(
        table, "backend", def.backend,
        {{"auto", MaskBackend::Auto}, {"cpu", MaskBackend::Cpu}, {"cuda", MaskBackend::Cuda}});
    plan.range = readImagePath(table, "range", scene);
    plan.brushImage = readImagePath(table, "brush", scene);
    if (table.has("brush") && table.has("shape")) table.refuse("shape", "give brush or shape, not both");
    readTrail(table, plan.trail);
    plan.completedEvent = table.text("completed_event").value_or("");
    return table.finish();
}

Status layMask(const Scene& scene, World& world) {
    if (!scene.mask) return {};
    return locate(lay(*scene.mask, scene.world.runtime, world), scene.source, scene.mask->line);
}

}  // namespace throng::io
