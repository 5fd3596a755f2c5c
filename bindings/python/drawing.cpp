// The cull, into any buffer that Python can write.
#include "bindings/python/records.hpp"

namespace throng::python {

template <>
struct Layout<CullPlane> {
    using Number = float;
};

namespace {

struct WritableBuffer : nb::object {
    NB_OBJECT_DEFAULT(WritableBuffer, object, "numpy.typing.NDArray[typing.Any] | memoryview | bytearray",
                      ArrayLike::isGiven)
};
struct SpaceOrNone : nb::object {
    NB_OBJECT_DEFAULT(SpaceOrNone, object, "throng.Space", ArrayOrNone::isAnything)
};

HostSpace hostSpaceOf(const SpaceOrNone& space) {
    if (space.is_none()) return {};
    const auto axis = [axes = nb::cast<std::vector<std::string>>(space.attr("axes"))](std::size_t k) {
        return static_cast<Axis>(choose("an axis", axes.at(k), {"-z", "-y", "-x", "0", "x", "y", "z"}) - 3);
    };
    return {nb::cast<double>(space.attr("centimetres")), axis(0), axis(1), axis(2)};
}

Records cullInto(const PyWorld& self, const WritableBuffer& instances, const ArrayOrNone& viewProjection,
                 const ArrayOrNone& planes, const ArrayLike& eye, const ArrayOrNone& bandEnds, float rewind,
                 float margin, std::uint32_t groups, bool skipsSleepers, const ArrayLike& origin,
                 const SpaceOrNone& space) {
    const nb::module_ numpy = nb::module_::import_("numpy");
    nb::ndarray<std::uint8_t, nb::c_contig> bytes;
    if (!nb::try_cast(numpy.attr("frombuffer")(instances, "u1"), bytes, false))
        refuse("instances must be a buffer that can be written");
    const Input<float> matrix(viewProjection.is_none() ? nb::none() : numpy.attr("ravel")(viewProjection),
                              "view_projection");
    const Input<CullPlane> ownPlanes(planes, "planes");
    const Input<float> ends(bandEnds, "band_ends");
    const CullDef def = {.viewProjection = matrix.all(),
                         .planes = ownPlanes.all(),
                         .eye = oneOf<Vec3>(eye, "eye"),
                         .bandEnds = ends.all(),
                         .rewind = rewind,
                         .margin = margin,
                         .groups = groups,
                         .skipsSleepers = skipsSleepers,
                         .origin = oneOf<Vec3d>(origin, "origin"),
                         .space = hostSpaceOf(space)};
    const Strided<Instance> room(reinterpret_cast<Instance*>(bytes.data()), bytes.size() / sizeof(Instance));
    std::vector<DrawBand> bands(std::max<std::size_t>(ends.size(), 1));
    self.query([&](const World& own) { return own.cull(def, room, bands); });
    return Table(bands)
        .field("first", &DrawBand::first)
        .field("count", &DrawBand::count)
        .field("dropped", &DrawBand::dropped)
        .records();
}

}  // namespace

void bindDrawing(WorldClass& world) {
    world.def("cull", cullInto, "instances"_a, nb::kw_only(), "view_projection"_a = nb::none(),
              "planes"_a = nb::none(), "eye"_a = nb::make_tuple(0, 0, 0), "band_ends"_a = nb::none(),
              "rewind"_a = 0.0F, "margin"_a = 0.0F, "groups"_a = 0U, "skips_sleepers"_a = false,
              "origin"_a = nb::make_tuple(0, 0, 0), "space"_a = nb::none(),
              "Writes a throng.INSTANCE for each who is visible, as far as there is room, and returns the "
              "bands. A 4 x 4 matrix has its translation in its last row.");
}

}  // namespace throng::python
