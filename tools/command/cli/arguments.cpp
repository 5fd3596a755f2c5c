#include "tools/command/cli/arguments.hpp"

namespace throng::command {

Syntax<std::filesystem::path> aPath() {
    return {"FILE", [](const std::string& /*name*/, const std::string& text) {
                return Result<std::filesystem::path>(text);
            }};
}

Syntax<PixelSize> aPixelSize() {
    return {"WxH", [](const std::string& name, const std::string& text) -> Result<PixelSize> {
                if (const std::optional<PixelSize> size = parsePixelSize(text)) return *size;
                return invalid(name, " is '", text, "'; it must be like 1920x1080, with sides from 1 to ",
                               kMaxImageSide);
            }};
}

Syntax<Isa> anIsa() {
    return {"NAME", [](const std::string& option, const std::string& text) -> Result<Isa> {
                const std::optional<Isa> parsed = parseIsa(text);
                if (parsed && isSupported(*parsed)) return *parsed;
                std::string supported(name(Isa::Auto));
                for (const Isa other : kAllIsas) {
                    if (isSupported(other)) supported.append(", ").append(name(other));
                }
                return invalid(option, " is '", text, "', which ",
                               parsed ? "this CPU cannot run" : "is unknown", "; choose from ", supported);
            }};
}

Syntax<MaskBackend> aBackend() { return oneOf<MaskBackend>({"auto", "cpu", "cuda"}); }

CLI::Option* addJsonFlag(CLI::App& command, bool& json) {
    return command.add_flag("--json", json, "Print one JSON object instead of the summary");
}

void addImportOptions(CLI::App& command, std::optional<io::UpAxis>& up, std::optional<double>& unitCm,
                      std::vector<std::string>& nodes) {
    const Syntax<io::UpAxis> anAxis = {
        "y|z", [](const std::string& name, const std::string& text) -> Result<io::UpAxis> {
            if (text != "y" && text != "z") return invalid(name, " is '", text, "'; it must be y or z");
            return text == "y" ? io::UpAxis::Y : io::UpAxis::Z;
        }};
    addOption(command, "--up", up, anAxis,
              "The level file's vertical axis (default: y, or an FBX file's own)");
    addOption(command, "--unit-cm", unitCm, numberFrom(io::kMinUnitCm, io::kMaxUnitCm),
              "Centimetres in the level file's unit (default: 100, or an FBX file's own)");
    const Syntax<std::string> aPattern = {
        "NAME", [](const std::string& name, const std::string& text) -> Result<std::string> {
            if (text.empty()) return invalid(name, " has an empty name");
            return text;
        }};
    addList(command, "--nodes", nodes, aPattern,
            "Read only the level's nodes with these names, as in 'UCX_*'; '!Grass*' leaves some out");
}

void addRuntimeOptions(CLI::App& command, std::optional<int>& threads, Isa& isa) {
    addOption(command, "--threads", threads, numberFrom(1, kMaxThreads),
              "How many threads to use (default: one a core)");
    addOption(command, "--isa", isa, anIsa(), "auto (default), scalar, sse4, avx2, avx512 or neon");
}

Result<ExitStatus> exitStatusOf(const Status& status) {
    THRONG_TRY(status);
    return ExitStatus::Done;
}

}  // namespace throng::command
