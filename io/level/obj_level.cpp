// Wavefront OBJ. Only positions and faces matter to collision.
#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "io/base/files.hpp"
#include "io/base/numbers.hpp"
#include "io/level/formats.hpp"
#include "io/level/polygon.hpp"

namespace throng::io {
namespace {

/// Splits text into statements and those into words, passing over comments and continued lines.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    /// Empty at the end of the statement.
    std::string_view nextWord() {
        while (!rest_.empty()) {
            if (isBlank(rest_.front())) {
                rest_.remove_prefix(1);
            } else if (continuesAt(0)) {
                nextLine();
            } else {
                break;
            }
        }
        std::size_t length = 0;
        while (length < rest_.size() && !endsWord(rest_[length]) && !continuesAt(length)) ++length;
        const std::string_view word = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return word;
    }

    /// Lines end in LF, CRLF or CR.
    void nextLine() {
        while (!rest_.empty() && !endsLine(rest_.front())) rest_.remove_prefix(1);
        if (rest_.starts_with('\r')) rest_.remove_prefix(1);
        if (rest_.starts_with('\n')) rest_.remove_prefix(1);
        ++line_;
    }

    [[nodiscard]] bool finished() const { return rest_.empty(); }
    [[nodiscard]] std::size_t line() const { return line_; }

private:
    static bool isBlank(char letter) { return letter == ' ' || letter == '\t' || letter == '\f'; }
    static bool endsLine(char letter) { return letter == '\n' || letter == '\r'; }
    static bool endsWord(char letter) { return isBlank(letter) || endsLine(letter) || letter == '#'; }

    [[nodiscard]] bool continuesAt(std::size_t at) const {
        if (rest_[at] != '\\') return false;
        const std::size_t after = rest_.find_first_not_of(" \t", at + 1);
        return after != std::string_view::npos && endsLine(rest_[after]);
    }

    std::string_view rest_;
    std::size_t line_ = 1;
};

/// Exporters add statements of their own, so any word that looks like one is passed over.
bool looksLikeKeyword(std::string_view word) {
    return word == "curv2" || std::ranges::all_of(word, [](char letter) {
               return (letter >= 'a' && letter <= 'z') || letter == '_';
           });
}

class ObjReader {
public:
    ObjReader(std::string_view text, const ImportDef& def, NodeFilter& filter)
        : scanner_(text), def_(def), filter_(filter), object_(filter.top()), group_(object_) {}

    Result<Mesh> read(const std::filesystem::path& path) && {
        for (; !scanner_.finished(); scanner_.nextLine()) {
            if (const Status status = readStatement(); !status) return locate(status, path, scanner_.line());
        }
        // Faces wait until now because they may come before their vertices.
        std::span<const std::uint32_t> rest = corners_;
        for (const Face& face : faces_) {
            THRONG_TRY(locate(addFace(rest.first(face.cornerCount)), path, face.line));
            rest = rest.subspan(face.cornerCount);
        }
        return std::move(mesh_);
    }

private:
    struct Face {
        std::size_t cornerCount;
        std::size_t line;
    };

    Status readStatement() {
        const std::string_view keyword = scanner_.nextWord();
        if (keyword == "v") return readVertex();
        if (keyword == "f" || keyword == "fo") return readFace();
        if (keyword == "o" || keyword == "g") return readName(keyword == "o");
        if (keyword == "surf") return badFile("free-form surfaces are not supported; export polygons");
        if (!looksLikeKeyword(keyword)) return badFile(quote(keyword), " is not an OBJ statement");
        // These may continue over lines. Others may end in a Windows path's backslash, which must not.
        if (keyword.starts_with('v') || keyword.size() == 1 || keyword.starts_with("curv") ||
            keyword == "parm") {
            while (!scanner_.nextWord().empty()) continue;
        }
        return {};
    }

    /// An object is a node, and its groups are below it. Each word of a group's is a name.
    Status readName(bool isObject) {
        std::string name;
        group_ = object_;
        for (std::string_view word; !(word = scanner_.nextWord()).empty();) {
            if (isObject) name.append(name.empty() ? "" : " ").append(word);
            if (!isObject) group_ = filter_.choose(group_, word);
        }
        if (isObject) group_ = object_ = filter_.choose(filter_.top(), name);
        return {};
    }

    /// A weight or a colour may follow the three coordinates.
    Status readVertex() {
        Vec3d vertex;
        int count = 0;
        for (std::string_view word; !(word = scanner_.nextWord()).empty(); ++count) {
            const std::optional<double> number = parseNumber<double>(word);
            if (!number) {
                return badFile(quote(word), " is not a number",
                               word.find(',') != std::string_view::npos ? "; OBJ has no commas" : "");
            }
            if (count < 3) vertex[count] = *number;
        }
        if (count < 3) return badFile("a vertex needs 3 coordinates and this has ", count, cutOffHint());
        return addFileVertex(mesh_, vertex, def_);
    }

    /// Corners are v, v/vt, v//vn or v/vt/vn.
    Status readFace() {
        Face face{0, scanner_.line()};
        std::ptrdiff_t fewestSlashes = 2;
        for (std::string_view word; !(word = scanner_.nextWord()).empty(); ++face.cornerCount) {
            const std::ptrdiff_t slashes = std::ranges::count(word, '/');
            if (scanner_.finished() && face.cornerCount > 0 && slashes < fewestSlashes) {
                return badFile("the last corner, ", quote(word), ", is incomplete", cutOffHint());
            }
            fewestSlashes = std::min(fewestSlashes, slashes);
            THRONG_TRY(readCorner(word));
        }
        if (face.cornerCount < 3) {
            return badFile("a face needs 3 corners and this has ", face.cornerCount, cutOffHint());
        }
        THRONG_TRY(checkFaceCorners(face.cornerCount));
        if (group_ == NodeChoice::Taken) {
            faces_.push_back(face);
        } else {
            corners_.resize(corners_.size() - face.cornerCount);
        }
        return {};
    }

    Status readCorner(std::string_view word) {
        const std::optional<std::int32_t> index = parseNumber<std::int32_t>(word.substr(0, word.find('/')));
        if (!index || word.find_first_not_of("0123456789/+-") != std::string_view::npos) {
            return badFile(quote(word), " is not a vertex index");
        }
        if (*index == 0) return badFile("vertex index 0 is out of range; OBJ counts from 1");
        const auto soFar = static_cast<std::int64_t>(mesh_.vertices.size());
        const std::int64_t corner = *index > 0 ? *index - 1 : soFar + *index;
        if (corner < 0)
            return badFile("vertex index ", *index, " is out of range; ", soFar, " vertices precede it");
        corners_.push_back(static_cast<std::uint32_t>(corner));
        return {};
    }

    Status addFace(std::span<const std::uint32_t> corners) {
        if (const std::uint32_t highest = std::ranges::max(corners); highest >= mesh_.vertices.size()) {
            return badFile("vertex index ", highest + 1, " is out of range; the file has ",
                           mesh_.vertices.size(), " vertices");
        }
        for (const auto& [a, b, c] : triangulator_.split(mesh_.vertices, corners))
            addFileTriangle(mesh_, a, b, c);
        return {};
    }

    [[nodiscard]] std::string_view cutOffHint() const {
        return scanner_.finished() ? "; is the file cut off?" : "";
    }

    Scanner scanner_;
    const ImportDef& def_;
    NodeFilter& filter_;
    NodeChoice object_, group_;
    Mesh mesh_;
    std::vector<Face> faces_;
    std::vector<std::uint32_t> corners_;
    Triangulator triangulator_;
};

}  // namespace

Result<LevelContents> loadObjLevel(const std::filesystem::path& path, const ImportDef& def,
                                   NodeFilter& filter) {
    const Result<std::string> text = readText(path);
    THRONG_TRY(text.status());
    Result<Mesh> mesh = ObjReader(*text, def, filter).read(path);
    THRONG_TRY(mesh.status());
    return LevelContents{*std::move(mesh)};
}

}  // namespace throng::io
