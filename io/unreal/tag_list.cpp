#include <algorithm>
#include <map>

#include "io/base/csv.hpp"
#include "io/base/files.hpp"
#include "throng/io/unreal_files.hpp"
#include "throng/tag.hpp"

namespace throng::io {
namespace {

/// By their names in lower case.
using Fields = std::map<std::string, std::string>;

/// Up to the closing quote, which it takes too.
Result<std::string> takeQuoted(std::string_view& rest) {
    std::string text;
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == '"') {
            rest.remove_prefix(i + 1);
            return text;
        }
        text += rest[rest[i] == '\\' && i + 1 < rest.size() ? ++i : i];
    }
    return badFile("a quote is never closed");
}

/// Such as (Tag="A.B",DevComment=""). What follows the closing bracket is passed over.
Result<Fields> readFields(std::string_view rest) {
    if (!rest.starts_with('(')) return badFile("expected (Name=\"value\", ...), not ", quote(rest));
    Fields fields;
    while (!rest.starts_with(')')) {
        rest = trimmed(rest.substr(1));
        if (rest.starts_with(')')) break;
        const std::size_t equals = rest.find('=');
        if (equals == std::string_view::npos) return badFile("expected Name=\"value\", not ", quote(rest));
        std::string& value = fields[lowerCase(trimmed(rest.substr(0, equals)))];
        rest = trimmed(rest.substr(equals + 1));
        if (rest.starts_with('"')) {
            const Result<std::string> text = takeQuoted(rest);
            THRONG_TRY(text.status());
            value = *text;
        } else {
            value = rest.substr(0, rest.find_first_of(",)"));
            rest.remove_prefix(value.size());
        }
        rest = trimmed(rest);
        if (rest.empty()) return badFile("a bracket is never closed");
        if (!rest.starts_with(',') && !rest.starts_with(')'))
            return badFile("expected ',' or ')' at ", quote(rest));
    }
    return fields;
}

Result<std::string> tagIn(const Fields& fields, std::string_view field) {
    const auto found = fields.find(lowerCase(field));
    if (found == fields.end()) return badFile("the entry has no ", field);
    const std::string_view name = trimmed(found->second);
    if (const Status valid = checkTagName(name); !valid) return badFile(valid.message());
    return std::string(name);
}

/// A key may start with + or . to add to a list, - to take out of it, or ! to clear it.
Status readEntry(std::string_view line, TagList& list) {
    const char sign = line.front();
    if (std::string_view("+.-!").find(sign) != std::string_view::npos) line.remove_prefix(1);
    const std::size_t equals = std::min(line.find('='), line.size());
    const std::string key = lowerCase(trimmed(line.substr(0, equals)));
    const bool isTag = key == "gameplaytaglist" || key == "restrictedgameplaytaglist";
    if (!isTag && key != "gameplaytagredirects") {
        if (lowerCase(line).find("(tag=") == std::string::npos) return {};
        return badFile("the key ", quote(trimmed(line.substr(0, equals))),
                       " holds a tag, but is not GameplayTagList");
    }
    if (sign == '!') {
        isTag ? list.tags.clear() : list.redirects.clear();
        return {};
    }
    const Result<Fields> fields = readFields(trimmed(line.substr(std::min(equals + 1, line.size()))));
    THRONG_TRY(fields.status());
    const Result<std::string> name = tagIn(*fields, isTag ? "Tag" : "OldTagName");
    THRONG_TRY(name.status());
    const auto isSame = [&](const std::string& other) { return lowerCase(other) == lowerCase(*name); };
    if (sign == '-') {
        isTag ? std::erase_if(list.tags, isSame)
              : std::erase_if(list.redirects,
                              [&](const TagRedirect& redirect) { return isSame(redirect.from); });
    } else if (isTag) {
        list.tags.push_back(*name);
    } else {
        const Result<std::string> newName = tagIn(*fields, "NewTagName");
        THRONG_TRY(newName.status());
        list.redirects.push_back({*name, *newName});
    }
    return {};
}

}  // namespace

Result<TagList> loadTagList(const std::filesystem::path& path) {
    return guarded([&]() -> Result<TagList> {
        const Result<std::string> text = readText(path);
        THRONG_TRY(text.status());
        TagList list;
        bool isInTags = true;  // as are lines before any section
        bool hasSection = false;
        std::string_view rest = *text;
        for (std::size_t number = 1; !rest.empty(); ++number) {
            const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
            const std::string_view line = trimmed(rest.substr(0, end));
            rest.remove_prefix(std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
            if (line.empty() || line.starts_with(';') || line.starts_with('#') || line.starts_with("//"))
                continue;
            if (line.starts_with('[')) {
                isInTags = lowerCase(trimmed(line.substr(1))).starts_with("/script/gameplaytags.");
                hasSection |= isInTags;
            } else if (isInTags) {
                THRONG_TRY(locate(readEntry(line, list), path, number));
            }
        }
        if (hasSection || !list.tags.empty()) return list;
        return locate(badFile("there is no [/Script/GameplayTags.GameplayTagsSettings] or "
                              "[/Script/GameplayTags.GameplayTagsList] section"),
                      path);
    });
}

}  // namespace throng::io
