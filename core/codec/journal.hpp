// A world's definitions, and while it is being recorded its other calls too, as encoded entries.
#pragma once

#include "core/codec/codec.hpp"

namespace throng::detail {

struct WorldState;

/// Hashes of what a world has been told. Each is 0 until there is any.
struct Fingerprints {
    std::uint64_t settings = 0, types = 0, modes = 0, clips = 0, sources = 0, rules = 0, mask = 0;
};

struct Argument {
    Shape::Getter shape;
    const void* value;
};

/// An entry is a call's name, and then a section with its arguments.
struct Journal {
    explicit Journal(Allocator& allocator) : definitions(allocator), calls(allocator), pieces(allocator) {}

    /// Whether a call that is made now is the host's, and is wanted.
    [[nodiscard]] bool isListening() const { return isRecording && depth == 0 && fault.ok(); }

    /// Calls body(), which adds entries or may fail to. A failure spoils the recording, and nothing else.
    template <class Body>
    void attempt(const Body& body) {
        if (!isListening()) return;
        try {
            body();
        } catch (const std::bad_alloc&) {
            fault = {ErrorCode::OutOfMemory, "out of memory"};
        }
    }
    template <class... Arguments>
    void note(std::string_view name, const Arguments&... arguments) {
        attempt([&] { append(calls, name, {Argument{shapeOf<Arguments>, &arguments}...}); });
    }
    /// Returns whether it met a function of the host's. May throw std::bad_alloc.
    static bool append(ByteArray& entries, std::string_view name, std::initializer_list<Argument> arguments);

    ByteArray definitions;
    Fingerprints fingerprints;       ///< without the settings and the mask
    std::string_view hasCallbackIn;  ///< the first definition that came with a function of the host's

    bool isRecording = false;
    void (*recordMask)(WorldState&) = nullptr;  ///< the recorder's, for a world that has been given one
    int depth = 0;                              ///< of calls that are in progress
    ByteArray calls;                            ///< since the last flush
    Array<std::uint64_t> pieces;                ///< those recorded so far, sorted
    std::size_t mostIndices = 0;                ///< that characters had before any restore
    Status fault;                               ///< why the recording cannot go on
};

/// The first thing in each public call that changes a world, with the call's own parameters. What that call
/// calls in turn is not recorded. The journal is null for a system that is used alone.
class Recorded {
public:
    template <class... Arguments>
    Recorded(Journal* journal, std::string_view name, const Arguments&... arguments)
        : journal_(journal != nullptr && journal->isRecording ? journal : nullptr) {
        if (journal_ == nullptr) return;
        journal_->note(name, arguments...);
        ++journal_->depth;
    }
    Recorded(const Recorded&) = delete;
    Recorded& operator=(const Recorded&) = delete;
    ~Recorded() {
        if (journal_ != nullptr) --journal_->depth;
    }

private:
    Journal* journal_;
};

/// Likewise for a call that defines something. Its entry stays only if keep() is called.
class Defined {
public:
    /// `name` is a literal. May throw std::bad_alloc.
    template <class Def>
    Defined(Journal* journal, std::uint64_t Fingerprints::* kind, std::string_view name, const Def& def)
        : Defined(journal, kind, name, Argument{shapeOf<Def>, &def}) {}
    Defined(Journal* journal, std::uint64_t Fingerprints::* kind, std::string_view name, Argument def);
    Defined(const Defined&) = delete;
    Defined& operator=(const Defined&) = delete;
    ~Defined();

    void keep();
    template <class T>
    Result<T> keepIfOk(Result<T> result) {
        if (result) keep();
        return result;
    }

private:
    Journal* journal_;  ///< null once it is kept
    std::uint64_t Fingerprints::* kind_;
    std::string_view name_;
    std::size_t start_ = 0;
    bool hasCallback_ = false;
};

}  // namespace throng::detail
