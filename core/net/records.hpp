// What messages are made of. Characters are always named as the server knows them.
#pragma once

#include <variant>

#include "core/net/moves.hpp"
#include "core/net/pose.hpp"
#include "core/net/properties.hpp"
#include "throng/network.hpp"

namespace throng::detail::net {

/// Goes up whenever anything here changes.
inline constexpr std::uint32_t kProtocolVersion = 3;

/// A client's are below kFirstServerKey, and 0 is none.
using Key = std::uint16_t;
inline constexpr Key kFirstServerKey = 0x8000;

/// An activation, as both sides name it.
struct Copy {
    Character owner;
    Id ability = 0;
    Key key = 0;

    friend bool operator==(const Copy&, const Copy&) = default;
};

// Either way.

struct Hello {
    std::uint32_t version = kProtocolVersion;
    std::uint64_t definitions = 0;
};
struct Call {
    std::uint32_t function = 0;
    Character character;
    Bytes bytes;
};
struct Trigger {
    Copy copy;
    Key key = 0;  ///< of what a client predicts from it
    ReplicatedEvent event = ReplicatedEvent::Confirm;
    EventData data;
};

// To the server.

struct Moves {
    static constexpr std::size_t kMost = 8;

    Character owner;
    std::uint64_t first = 0;  ///< a client numbers its steps from 1
    std::size_t count = 0;
    Move moves[kMost];
    std::optional<ReportedPose> reportedPose;  ///< after the last
};
struct Activate {
    Copy copy;
    Id event = gameplay::kNoTag;  ///< without one, only the payload's target counts
    gameplay::Payload payload;
};
struct End {
    enum class How : std::uint8_t {
        Finish,
        Cancel,
        Abandon,  ///< the server's goes on, but the client has no copy any more
    };
    Copy copy;
    How how = How::Finish;
};
struct Input {
    Character owner;
    std::uint32_t input = 0;
    bool isPressed = false;
};

// To a client.

/// For one that the client knows already, its properties start afresh.
struct Introduce {
    Character character;
    Id type = 0;
    std::uint64_t label = 0;
    std::uint8_t place = 0;  ///< of the pose, in its history
    PoseChange pose;
    std::optional<MoveState> owned;
};
struct Forget {
    Id id = 0;
};
struct PropertyChange {
    Id id = 0;
    bool isGone = false;
    Property property;
};
struct TraitsChanged {
    Id id = 0;
    CharacterTraits traits;
};
struct ExecuteCue {
    Character character;
    Property cue = {Property::Kind::Cue};
};
struct Started {
    Copy copy;
    float level = 0;
    gameplay::Payload payload;
};
struct Ended {
    Copy copy;
    Ending ending = Ending::Finished;
};
/// It comes in one message with all that the key brought about. Earlier keys that had no answer have failed.
struct Resolved {
    Key key = 0;
    Refusal refusal = Refusal::None;
};
struct MoveAck {
    Character owner;
    std::uint64_t move = 0;
    std::optional<MoveState> correction;
};

/// A record starts with its place here plus one.
using ToServer = std::variant<Hello, Call, Trigger, Moves, Activate, End, Input>;
using ToClient = std::variant<Hello, Call, Trigger, Introduce, Forget, PropertyChange, ExecuteCue, Started,
                              Ended, Resolved, MoveAck, TraitsChanged>;

template <class Io>
void code(Io& io, Copy& copy) {
    code(io, copy.owner);
    codeId(io, copy.ability, io.catalog.abilities);
    io.number(copy.key);
}

template <class Io>
void code(Io& io, gameplay::Payload& payload) {
    code(io, payload.instigator);
    code(io, payload.target);
    codeReal(io, payload.magnitude, kMaxMagnitude);
    code(io, payload.place);
}

template <class Io>
void code(Io& io, Hello& hello) {
    io.number(hello.version);
    io.whole(hello.definitions);
}

template <class Io>
void code(Io& io, Call& call) {
    io.number(call.function);
    code(io, call.character);
    io.bytes(call.bytes, kMaxCallBytes);
}

template <class Io>
void code(Io& io, Trigger& trigger) {
    code(io, trigger.copy);
    io.number(trigger.key, kFirstServerKey - 1);
    codeChoice(io, trigger.event, ReplicatedEvent::TargetData);
    EventData& data = trigger.data;
    io.number(data.targetCount, kMaxEventTargets);
    for (Character& target : std::span(data.targets).first(data.targetCount)) code(io, target);
    code(io, data.place);
    codeVector(io, data.vector, kMaxMagnitude);
    codeReal(io, data.magnitude, kMaxMagnitude);
}

template <class Io>
void code(Io& io, Moves& run) {
    code(io, run.owner);
    io.number(run.first);
    io.number(run.count, Moves::kMost);
    for (std::size_t i = 0; i < run.count; ++i) code(io, run.moves[i], i == 0 ? Move() : run.moves[i - 1]);
    if (codePresence(io, run.reportedPose)) code(io, *run.reportedPose);
}

template <class Io>
void code(Io& io, Activate& request) {
    code(io, request.copy);
    io.require(request.copy.key != 0 && request.copy.key < kFirstServerKey);
    codeId(io, request.event, io.catalog.tags);
    code(io, request.payload);
}

template <class Io>
void code(Io& io, End& request) {
    code(io, request.copy);
    codeChoice(io, request.how, End::How::Abandon);
}

template <class Io>
void code(Io& io, Input& input) {
    code(io, input.owner);
    codeId(io, input.input, kMaxAbilityInputs);
    io.number(input.isPressed);
}

template <class Io>
void code(Io& io, Introduce& introduction) {
    code(io, introduction.character);
    io.require(static_cast<bool>(introduction.character));
    codeId(io, introduction.type, io.catalog.types);
    io.whole(introduction.label);
    io.number(introduction.place, kPoseHistory - 1);
    code(io, introduction.pose);
    if (codePresence(io, introduction.owned)) code(io, *introduction.owned);
}

template <class Io>
void code(Io& io, Forget& farewell) {
    io.number(farewell.id);
}

template <class Io>
void code(Io& io, PropertyChange& change) {
    codeId(io, change.id, kMaxCharacters);
    io.number(change.isGone);
    codeName(io, change.property);
    if (!change.isGone) codeContent(io, change.property);
}

template <class Io>
void code(Io& io, TraitsChanged& change) {
    CharacterTraits& traits = change.traits;
    codeId(io, change.id, kMaxCharacters);
    codeId(io, traits.type.index, io.catalog.types);
    traits.type.generation = 1;
    io.number(traits.groups);
    io.number(traits.solid);
    io.number(traits.avoids);
}

template <class Io>
void code(Io& io, ExecuteCue& execution) {
    code(io, execution.character);
    codeContent(io, execution.cue);
}

template <class Io>
void code(Io& io, Started& start) {
    code(io, start.copy);
    codeReal(io, start.level, kMaxLevel);
    code(io, start.payload);
}

template <class Io>
void code(Io& io, Ended& end) {
    code(io, end.copy);
    codeChoice(io, end.ending, Ending::Failed);
}

template <class Io>
void code(Io& io, Resolved& answer) {
    io.number(answer.key);
    codeChoice(io, answer.refusal, Refusal::Security);
}

template <class Io>
void code(Io& io, MoveAck& ack) {
    code(io, ack.owner);
    io.number(ack.move);
    if (codePresence(io, ack.correction)) code(io, *ack.correction);
}

/// Appends it whole, or throws std::bad_alloc.
template <class Direction, class Out, class Record>
void writeRecord(Out& out, Record record) {
    Writer writer(out);
    writer.number(Direction(std::in_place_type<Record>).index() + 1);
    code(writer, record);
}

/// Calls visit(record) for each, up to the message's end or a zero.
template <class Direction, class Visit>
void readRecords(Reader& reader, const Visit& visit) {
    constexpr std::size_t kKinds = std::variant_size_v<Direction>;
    const auto read = [&](auto record) {
        code(reader, record);
        if (reader.ok()) visit(record);
    };
    while (reader.hasMore()) {
        std::size_t kind = 0;
        reader.number(kind, kKinds);
        if (kind == 0) return;
        [&]<std::size_t... kIndices>(std::index_sequence<kIndices...>) {
            ((kind == kIndices + 1 ? read(std::variant_alternative_t<kIndices, Direction>()) : void()), ...);
        }(std::make_index_sequence<kKinds>());
    }
}

}  // namespace throng::detail::net
