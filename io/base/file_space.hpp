#pragma once

#include "io/base/affine.hpp"
#include "throng/io/level_file.hpp"

namespace throng::io {

/// The axes and unit that a file declares. One that declares none has glTF's.
struct FileSpace {
    Affine toGltfAxes;
    double unitCm = ImportDef().unitCm;

    /// Without what `def` overrides. Its `up` applies after this turn.
    [[nodiscard]] FileSpace under(const ImportDef& def) const {
        const ImportDef defaults;
        return {def.namesUp || def.up != defaults.up ? Affine() : toGltfAxes,
                def.namesUnit || def.unitCm != defaults.unitCm ? def.unitCm : unitCm};
    }
};

}  // namespace throng::io
