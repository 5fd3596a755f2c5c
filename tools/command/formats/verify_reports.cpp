#include <fmt/core.h>

#include "tools/command/formats/json.hpp"

namespace throng::command {
namespace {

using CaseState = VerifyCase::State;

std::string detailOf(const VerifyCase& entry) {
    return entry.difference ? describe(*entry.difference) : entry.note;
}

Json toJson(const Difference& difference) {
    return {{"tick", difference.tick},
            {"system", difference.system},
            {"kernel", difference.kernel.empty() ? Json() : Json(difference.kernel)},
            {"character", orNull(difference.character)},
            {"pixel", difference.pixel ? Json{difference.pixel->x, difference.pixel->y} : Json()},
            {"field", difference.field},
            {"expected", difference.expected},
            {"found", difference.found},
            {"count", difference.count}};
}

/// XML allows neither control characters nor bytes that are not UTF-8.
std::string xmlText(const std::string& raw) {
    std::string text;
    for (const char letter : Json::parse(printed(raw)).get<std::string>()) {
        if (std::string_view("<>&\"").find(letter) != std::string_view::npos) {
            text += fmt::format("&#{};", int{letter});
        } else {
            text += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return text;
}

}  // namespace

std::string textReport(const VerifyResults& results) {
    TextTable table({"<run", "<result", "<state hash", "<"});
    for (const VerifyCase& entry : results.cases)
        table.add({entry.name, entry.state == CaseState::Failed ? "FAILED" : std::string(name(entry.state)),
                   entry.state == CaseState::Passed ? hashText(*entry.stateHash) : "", detailOf(entry)});
    return fmt::format("{}: {}, {}\nreference: {}\n\n{}\n{} passed, {} failed, {} skipped{}\n", results.title,
                       counted(results.characters, "character"), counted(results.ticks, "tick"),
                       results.reference, table.text(), results.count(CaseState::Passed),
                       results.count(CaseState::Failed), results.count(CaseState::Skipped),
                       results.interrupted ? "; interrupted" : "");
}

std::string jsonReport(const VerifyResults& results) {
    Json runs = Json::array();
    for (const VerifyCase& entry : results.cases) {
        runs.push_back({{"name", entry.name},
                        {"isa", name(entry.isa)},
                        {"threads", entry.threads > 0 ? Json(entry.threads) : Json()},
                        {"backend", backendName(entry.onDevice)},
                        {"status", name(entry.state)},
                        {"note", entry.note},
                        {"state_hash", entry.stateHash ? Json(hashText(*entry.stateHash)) : Json()},
                        {"difference", entry.difference ? toJson(*entry.difference) : Json()},
                        {"seconds", entry.seconds}});
    }
    return printed({{"scene", results.title},
                    {"machine", toJson(results.machine)},
                    {"characters", results.characters},
                    {"ticks", results.ticks},
                    {"reference", results.reference},
                    {"ok", results.count(CaseState::Failed) == 0 && !results.interrupted},
                    {"passed", results.count(CaseState::Passed)},
                    {"failed", results.count(CaseState::Failed)},
                    {"skipped", results.count(CaseState::Skipped)},
                    {"interrupted", results.interrupted},
                    {"runs", runs}});
}

std::string junitReport(const VerifyResults& results) {
    std::string cases;
    double seconds = 0;
    for (const VerifyCase& entry : results.cases) {
        seconds += entry.seconds;
        cases += fmt::format(R"(    <testcase classname="throng.verify" name="{}" time="{:.3f}">)",
                             xmlText(entry.name), entry.seconds);
        if (entry.state != CaseState::Passed)
            cases +=
                fmt::format(R"(<{} message="{}"/>)", entry.state == CaseState::Failed ? "failure" : "skipped",
                            xmlText(detailOf(entry)));
        cases += "</testcase>\n";
    }
    const int errors = results.interrupted ? 1 : 0;
    if (results.interrupted)
        cases +=
            R"(    <testcase classname="throng.verify" name="finishing"><error message="interrupted"/></testcase>)"
            "\n";
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                       xmlText("throng verify: " + results.title), results.cases.size() + errors,
                       results.count(CaseState::Failed), errors, results.count(CaseState::Skipped), seconds,
                       cases);
}

}  // namespace throng::command
