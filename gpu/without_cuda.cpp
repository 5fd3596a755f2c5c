#include "device.hpp"

namespace throng::gpu {

constexpr Outcome kNotBuilt = {Outcome::Kind::Unavailable, "", "Throng was built without it"};

Outcome findDevice(DeviceName& /*name*/) { return kNotBuilt; }
Outcome openScanner(std::unique_ptr<Scanner>& /*scanner*/) { return kNotBuilt; }
Outcome openCanvas(const CanvasDef& /*def*/, std::unique_ptr<Canvas>& /*canvas*/) { return kNotBuilt; }

}  // namespace throng::gpu
