#include "io/clip/rig.hpp"

#include <cmath>

namespace throng::io {
namespace {

/// In lower case, and without a prefix such as "mixamorig:".
std::string plainName(const std::string& name) { return lowerCase(name.substr(name.find_last_of(":|") + 1)); }

}  // namespace

void Motion::listMoments(const std::map<double, bool>& keys) {
    constexpr double kLongestLine = 1.0 / 120;  // seconds
    double last = 0;
    for (const auto& [time, jumps] : keys) {
        const int lines = static_cast<int>(std::ceil((time - last) / kLongestLine - 1e-3));
        for (int line = 1; line < lines; ++line) moments.push_back({last + (time - last) * line / lines});
        if (jumps && time > 0) moments.push_back({time, true});
        moments.push_back({last = time});
    }
}

bool isCalledHips(const std::string& name) {
    const std::string last = plainName(name);
    return last.ends_with("hip") || last.ends_with("hips") || last.ends_with("pelvis") || last == "bip01" ||
           last == "bip001";
}

bool isCalledRoot(const std::string& name) {
    const std::string last = plainName(name);
    return last == "root" || last == "rootmotion" || last == "root_motion";
}

}  // namespace throng::io
