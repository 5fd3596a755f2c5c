// The cull, which works in the host's space and so writes straight into its buffer.
#include "bindings/c/defs.hpp"

using namespace throng;
using namespace throng::c;

static_assert(sizeof(throng_instance) == sizeof(Instance) && sizeof(throng_draw_band) == sizeof(DrawBand) &&
              sizeof(throng_cull_plane) == sizeof(CullPlane));

throng_status throng_world_cull(const throng_world* world, const throng_cull_def* def,
                                throng_output instances, throng_output bands) {
    return on(world, "world", [&](Call& call) {
        const throng_cull_def given = def != nullptr ? readSized(def, "def") : throng_cull_def();
        const auto axis = [&](int k) {
            const int number = call.space.axisOf(k) + 1;
            return static_cast<Axis>(call.space.factorOf(k, Measure::Direction) < 0 ? -number : number);
        };
        const CullDef own = {.viewProjection = call.floats<float>(given.view_projection, "view_projection"),
                             .planes = call.floats<CullPlane>(given.planes, "planes"),
                             .eye = alike<Vec3>(given.eye),
                             .bandEnds = call.floats<float>(given.band_ends, "band_ends"),
                             .rewind = given.rewind,
                             .margin = given.margin,
                             .groups = given.groups,
                             .skipsSleepers = given.skips_sleepers != 0,
                             .origin = alike<Vec3d>(given.origin),
                             .space = {call.space.in(1.0), axis(0), axis(1), axis(2)}};
        const std::size_t bandCount = std::clamp<std::size_t>(own.bandEnds.size(), 1, kMaxDrawBands);
        return world->native().cull(own, viewOf<Instance>(instances, "instances"),
                                    outputOf<DrawBand>(bands, bandCount, "bands"));
    });
}
