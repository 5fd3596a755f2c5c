// Masks, coverage and the composite.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/composite.hpp"

namespace throng::c {

template <class Map>
void mirror(throng_mask_def& c, MaskDef& def, const Map& map) {
    map.same(c.width, def.width);
    map.same(c.height, def.height);
    map.same(c.backend, def.backend);
    map.same(c.reveal, def.thresholds.reveal);
    map.same(c.completion, def.thresholds.completion);
}

template <class Map>
void mirror(throng_brush_def& c, Brush& def, const Map& map) {
    map.same(c.width, def.size);
    map.same(c.strength, def.strength);
    map.same(c.spacing, def.spacing);
    map.same(c.shape, def.shape);
    map.same(c.image, def.image);
}

template <class Map>
void mirror(throng_trail_def& c, TrailDef& def, const Map& map) {
    map.length(c.width, def.brush.size);
    map.same(c.strength, def.brush.strength);
    map.same(c.spacing, def.brush.spacing);
    map.same(c.shape, def.brush.shape);
    map.same(c.groups, def.groups);
    map.same(c.completed_event, def.completedEvent);
}

template <class Map>
void mirror(throng_coverage_def& c, CoverageDef& def, const Map& map) {
    map.same(c.grid, def.grid);
    map.same(c.reveal, def.thresholds.reveal);
    map.same(c.completion, def.thresholds.completion);
}

namespace {

Mask& maskOf(const throng_mask& mask) {
    if (mask.own) return const_cast<Mask&>(*mask.own);
    if (mask.world->mask() == nullptr) refuse(THRONG_ERROR_STALE_HANDLE, "the world's mask has been removed");
    return *mask.world->mask();
}

template <class Byte = const std::uint8_t>
BasicImageView<Byte> imageOf(const throng_image& image) {
    return {listOf<Byte>(static_cast<std::uint8_t*>(image.pixels), image.bytes, "an image's pixels"),
            image.width, image.height, enumOf<PixelFormat>(image.format), image.pitch};
}

std::optional<ImageView> anyImage(const throng_image* image) {
    return image != nullptr && (image->pixels != nullptr || image->width != 0)
               ? std::optional(imageOf(*image))
               : std::nullopt;
}

DeviceImage deviceImageOf(const throng_device_image& image) {
    return {image.pixels, image.width,  image.height, enumOf<PixelFormat>(image.format),
            image.pitch,  image.texture};
}

template <class Image>
Channel channelOf(const Image* image) {
    return image != nullptr ? enumOf<Channel>(image->channel) : Channel::Red;
}

template <class Image>
CoverageDef coverageDefOf(const Call& call, const throng_coverage_def* def, const Image* mask,
                          const Image* range) {
    CoverageDef own = load<CoverageDef>(call.space, def).native;
    own.channel = channelOf(mask);
    own.rangeChannel = channelOf(range);
    return own;
}

/// `count` elements, which for an empty buffer are all `fallback`.
template <class T>
Strided<const T> eachOr(Call& call, const throng_input& input, const T& fallback, std::size_t count,
                        const char* name) {
    return input.count == 0 ? Strided<const T>::repeat(fallback, count)
                            : exactly(call.floats<T>(input, count, name), count, name);
}

throng_coverage hostCoverage(const Coverage& own) {
    return {own.progress, own.rangeSum, own.hiddenSum, own.nanCount, own.completed};
}

Mask makeMask(const Call& call, const throng_mask_def* def) {
    auto [given, own] = load<MaskDef>(call.space, def);
    own.runtime = call.context.runtime;
    own.range = anyImage(&given.range);
    own.rangeChannel = channelOf(&given.range);
    Mask mask = take(Mask::create(own));
    if (const std::string_view reason = mask.fallbackReason(); !reason.empty())
        call.context.log(THRONG_LOG_WARNING, ("the mask is on the CPU: " + std::string(reason)).c_str());
    return mask;
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_mask_def_default(const throng_context* context, throng_mask_def* def) {
    return giveDefaults<MaskDef>(context, def);
}

throng_status throng_mask_create(throng_context* context, const throng_mask_def* def, throng_mask** mask) {
    return on(context, "context", [&](Call& call) {
        throng_mask*& made = need(mask, "mask");
        made = makeObject<throng_mask>(*context, makeMask(call, def));
    });
}

void throng_mask_destroy(throng_mask* mask) {
    if (mask != nullptr && mask->own) destroyObject(mask);
}

throng_status throng_mask_backend(const throng_mask* mask, throng_backend* backend) {
    return on(mask, "mask", [&](Call& /*call*/) {
        need(backend, "backend") = static_cast<throng_backend>(maskOf(*mask).backend());
    });
}

throng_status throng_mask_fallback_reason(const throng_mask* mask, char* text, size_t capacity,
                                          size_t* needed) {
    return on(mask, "mask",
              [&](Call& /*call*/) { giveText(maskOf(*mask).fallbackReason(), text, capacity, needed); });
}

throng_status throng_mask_size(const throng_mask* mask, int32_t* width, int32_t* height) {
    return on(mask, "mask", [&](Call& /*call*/) {
        need(width, "width");
        need(height, "height") = maskOf(*mask).height();
        *width = maskOf(*mask).width();
    });
}

throng_status throng_mask_add_brush_image(throng_mask* mask, const throng_image* image,
                                          throng_brush_image* brush_image) {
    return on(mask, "mask", [&](Call& /*call*/) {
        throng_brush_image& added = need(brush_image, "brush_image");
        const ImageView view = imageOf(need(image, "image"));
        added = alike<throng_brush_image>(take(maskOf(*mask).addBrushImage(view, channelOf(image))));
    });
}

throng_status throng_brush_def_default(const throng_context* context, throng_brush_def* def) {
    return giveDefaults<Brush>(context, def);
}

throng_status throng_mask_stamp(throng_mask* mask, const throng_brush_def* brush, throng_input points) {
    return throng_mask_stamp_with_radii(mask, brush, points, {}, {});
}

throng_status throng_mask_stamp_with_radii(throng_mask* mask, const throng_brush_def* brush,
                                           throng_input points, throng_input radii, throng_input strengths) {
    return on(mask, "mask", [&](Call& call) {
        const Brush own = load<Brush>(call.space, brush, "brush").native;
        const auto centers = call.floats<MaskPoint>(points, "points");
        const MaskPoint radius = {own.size / 2, own.size / 2};
        const auto eachRadius = eachOr(call, radii, radius, centers.size(), "radii");
        const auto eachStrength = eachOr(call, strengths, own.strength, centers.size(), "strengths");
        return maskOf(*mask).stamp(call.make(centers.size(), [&](std::size_t i) {
            return Stamp{centers[i], eachRadius[i], eachStrength[i], own.shape, own.image};
        }));
    });
}

throng_status throng_mask_stroke(throng_mask* mask, const throng_brush_def* brush, throng_input points,
                                 float view_width, float view_height, throng_stroke_cursor* cursor) {
    return on(mask, "mask", [&](Call& call) {
        StrokeCursor own = cursor != nullptr
                               ? StrokeCursor{cursor->down != 0, {cursor->x, cursor->y}, cursor->until_next}
                               : StrokeCursor();
        const Stroke stroke = {load<Brush>(call.space, brush, "brush").native,
                               call.floats<MaskPoint>(points, "points"), &own};
        const bool hasView = view_width != 0 || view_height != 0;
        check(maskOf(*mask).stroke(
            {&stroke, 1}, hasView ? std::optional(ViewSize{view_width, view_height}) : std::nullopt));
        if (cursor != nullptr) *cursor = {own.untilNext, own.last.x, own.last.y, own.down};
    });
}

throng_status throng_mask_reset(throng_mask* mask) {
    return on(mask, "mask", [&](Call& /*call*/) { return maskOf(*mask).reset(); });
}

throng_status throng_mask_load(throng_mask* mask, const throng_image* image) {
    return on(mask, "mask", [&](Call& /*call*/) {
        return maskOf(*mask).load(imageOf(need(image, "image")), channelOf(image));
    });
}

throng_status throng_mask_read(const throng_mask* mask, const throng_rect* region,
                               const throng_image* output) {
    return on(mask, "mask", [&](Call& /*call*/) {
        return maskOf(*mask).read(
            imageOf<std::uint8_t>(need(output, "output")),
            region != nullptr ? std::optional(alike<PixelRect>(*region)) : std::nullopt);
    });
}

throng_status throng_mask_coverage(const throng_mask* mask, const throng_rect* region,
                                   throng_coverage* coverage) {
    return on(mask, "mask", [&](Call& /*call*/) {
        const Mask& own = maskOf(*mask);
        need(coverage, "coverage") =
            hostCoverage(region != nullptr ? take(own.coverage(alike<PixelRect>(*region))) : own.coverage());
    });
}

throng_status throng_mask_take_events(throng_mask* mask, throng_bool* progress_changed,
                                      throng_bool* completed) {
    return on(mask, "mask", [&](Call& /*call*/) {
        need(progress_changed, "progress_changed");
        need(completed, "completed");
        Mask& own = maskOf(*mask);
        const CoverageEvents events = whenFree(own, "takeEvents", [&] { return own.takeEvents(); });
        *progress_changed = events.progressChanged;
        *completed = events.completed;
    });
}

throng_status throng_mask_take_dirty_rects(throng_mask* mask, const throng_rect** rects, size_t* count) {
    return on(mask, "mask", [&](Call& /*call*/) {
        need(rects, "rects");
        need(count, "count");
        const std::span<const PixelRect> own =
            whenFree(maskOf(*mask), "takeDirtyRects", [&] { return maskOf(*mask).takeDirtyRects(); });
        *rects = reinterpret_cast<const throng_rect*>(own.data());
        *count = own.size();
    });
}

throng_status throng_trail_def_default(const throng_context* context, throng_trail_def* def) {
    return giveDefaults<TrailDef>(context, def);
}

throng_status throng_world_set_mask(throng_world* world, const throng_mask_def* def,
                                    const throng_trail_def* trail, throng_mask** mask) {
    return on(world, "world", [&](Call& call) {
        auto [given, own] = load<TrailDef>(call.space, trail, "trail");
        if (const Boundsd area = call.space.in(given.area); area != Boundsd()) own.area = area;
        Mask made = makeMask(call, def);
        if (const std::optional<ImageView> tip = anyImage(&given.brush_image)) {
            own.brush.shape = BrushShape::Image;
            own.brush.image = take(made.addBrushImage(*tip, channelOf(&given.brush_image)));
        }
        check(world->native().setMask(std::move(made), own));
        if (mask != nullptr) *mask = &world->mask;
    });
}

throng_status throng_world_remove_mask(throng_world* world) {
    return on(world, "world", [&](Call& /*call*/) {
        whenFree(world->native(), "takeMask", [&] { world->native().takeMask(); });
    });
}

throng_status throng_coverage_def_default(const throng_context* context, throng_coverage_def* def) {
    return giveDefaults<CoverageDef>(context, def);
}

throng_status throng_measure_coverage(throng_context* context, const throng_image* mask,
                                      const throng_image* range, const throng_coverage_def* def,
                                      throng_coverage* coverage) {
    return on(context, "context", [&](Call& call) {
        const ImageView view = imageOf(need(mask, "mask"));
        need(coverage, "coverage") = hostCoverage(take(
            measureCoverage(view, anyImage(range), coverageDefOf(call, def, mask, range), context->runtime)));
    });
}

throng_status throng_composite(throng_context* context, const throng_image* mask, const throng_image* range,
                               const throng_image* cover, const throng_image* outside,
                               const throng_image* output) {
    const auto [red, green, blue] = CompositeDef().tint;
    return throng_composite_tinted(context, mask, range, cover, outside, red, green, blue, output);
}

throng_status throng_composite_tinted(throng_context* context, const throng_image* mask,
                                      const throng_image* range, const throng_image* cover,
                                      const throng_image* outside, float red, float green, float blue,
                                      const throng_image* output) {
    return on(context, "context", [&](Call& /*call*/) {
        return composite({imageOf(need(mask, "mask")),
                          anyImage(range),
                          anyImage(cover),
                          anyImage(outside),
                          channelOf(mask),
                          channelOf(range),
                          {red, green, blue}},
                         imageOf<std::uint8_t>(need(output, "output")), context->runtime);
    });
}

throng_status throng_cuda_device_name(throng_context* context, char* text, size_t capacity, size_t* needed) {
    return on(context, "context",
              [&](Call& /*call*/) { giveText(take(cudaDeviceName()), text, capacity, needed); });
}

throng_status throng_mask_device_image(const throng_mask* mask, throng_device_image* image) {
    return on(mask, "mask", [&](Call& /*call*/) {
        const DeviceImage own = maskOf(*mask).deviceImage().value_or(DeviceImage());
        need(image, "image") = {own.pixels, own.pitch,  own.texture,
                                own.width,  own.height, static_cast<throng_pixel_format>(own.format)};
    });
}

throng_status throng_scanner_create(throng_context* context, throng_scanner** scanner) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_scanner*& made = need(scanner, "scanner");
        made = makeObject<throng_scanner>(*context, take(DeviceScanner::create(context)));
    });
}

void throng_scanner_destroy(throng_scanner* scanner) { destroyObject(scanner); }

throng_status throng_scanner_start(throng_scanner* scanner, const throng_device_image* mask,
                                   const throng_device_image* range, const throng_coverage_def* def,
                                   void* stream) {
    return on(scanner, "scanner", [&](Call& call) {
        const DeviceImage own = deviceImageOf(need(mask, "mask"));
        return scanner->native.start(
            own, range != nullptr ? std::optional(deviceImageOf(*range)) : std::nullopt,
            coverageDefOf(call, def, mask, range), static_cast<CUstream_st*>(stream));
    });
}

throng_status throng_scanner_collect(throng_scanner* scanner, throng_bool waits, throng_coverage* coverage,
                                     throng_bool* finished) {
    return on(scanner, "scanner", [&](Call& /*call*/) {
        need(coverage, "coverage");
        need(finished, "finished");
        const std::optional<Coverage> own =
            waits != 0 ? take(scanner->native.wait()) : take(scanner->native.poll());
        *finished = own.has_value();
        if (own) *coverage = hostCoverage(*own);
    });
}

throng_status throng_scanner_upload_and_measure(throng_scanner* scanner, const throng_image* mask,
                                                const throng_image* range, const throng_coverage_def* def,
                                                throng_coverage* coverage) {
    return on(scanner, "scanner", [&](Call& call) {
        const ImageView view = imageOf(need(mask, "mask"));
        need(coverage, "coverage") = hostCoverage(take(
            scanner->native.uploadAndMeasure(view, anyImage(range), coverageDefOf(call, def, mask, range))));
    });
}
