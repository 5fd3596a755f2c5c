// What the JSON reports and the pages have in common.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/command/formats/phrases.hpp"

namespace throng::command {

using Json = nlohmann::ordered_json;

Json toJson(const RunSummary& summary);
Json toJson(const Machine& machine);
Json toJson(const SweepResults& results);
Json toJson(const Scaling& scaling);

/// Bytes that are not UTF-8, as a file's name may hold, are replaced. An indent of -1 gives one line.
inline std::string printed(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace throng::command
