// Saving and restoring a Simulation.
#include "io/scene/progress.hpp"

#include "io/scene/environment.hpp"
#include "io/scene/recurring_events.hpp"
#include "throng/errors.hpp"
#include "throng/geometry.hpp"
#include "throng/hash.hpp"
#include "throng/io/simulation.hpp"
#include "throng/notes.hpp"

THRONG_FIELDS(throng::io::PieceMotion, velocity, spin, sway, swayPeriod);
THRONG_FIELDS(throng::io::PieceProgress, position, angles, motion, since, placement, marker);
THRONG_FIELDS(throng::io::MemberProgress, character, id, crowd);
THRONG_FIELDS(throng::io::EventTimer, start, done);
THRONG_FIELDS(throng::io::Progress, characters, fingerprint, ticksDone, eventsDone, lasting, glides,
              pieceTime, pieces, idLimit, members, timers, orders, staleChasers, shift, orderShifts);

namespace throng::io {
namespace {

using ByteView = std::span<const std::uint8_t>;

bool isSound(const PieceProgress& piece) {
    constexpr double kLargest = 1e24;
    const auto& [velocity, spin, sway, swayPeriod] = piece.motion;
    const Vec3d vectors[] = {piece.position, piece.angles, velocity,
                             spin,           sway,         {piece.since, swayPeriod, 0}};
    return swayPeriod >= kMinSwayPeriod &&
           std::ranges::all_of(vectors, [](Vec3d vector) { return isWithin(vector, kLargest); });
}

}  // namespace

std::uint64_t fingerprintOf(const Scene& scene) {
    std::uint64_t hash = 0;
    const auto add = [&](const auto&... fields) {
        HashedWords words;
        words.addAll(fields...);
        hash = words.hash(hash);
    };
    add(scene.tickRate, std::uint64_t{scene.pieces.size()});
    for (const SceneCrowd& crowd : scene.crowds) add(std::uint64_t{crowd.size()});
    for (const SceneMode& mode : scene.modes) add(mode.velocity, std::uint32_t{mode.followsInput});
    for (const SceneEvent& event : scene.events)
        add(event.time, event.duration, std::uint64_t{event.crowd ? *event.crowd + 1 : 0},
            std::uint64_t{event.piece});
    for (const SceneEvent& event : scene.events) {
        if (event.recurrence || event.count)
            add(event.recurrence.every, event.recurrence.times, std::uint64_t{event.count.value_or(0)});
    }
    return hash;
}

template <class Use>
Status Simulation::withProgress(const Use& use) const {
    return guarded([&]() -> Status {
        if (replayer_) return use({});
        Progress progress = {
            roster_->startCount(), fingerprint_, ticksDone_, eventsDone_, {lasting_.begin(), lasting_.end()},
            hostVelocities_};
        environment_->describe(progress);
        roster_->describe(progress);
        recurring_->describe(progress);
        progress.orders = orders_;
        progress.shift = shift_;
        progress.orderShifts = orderShifts_;
        progress.staleChasers = staleChasers_;
        const Result<Array<std::uint8_t>> notes = encodeNotes(progress);
        return notes ? use(*notes) : notes.status();
    });
}

template <class RestoreWorld>
Status Simulation::resume(std::span<const std::uint8_t> notes, const RestoreWorld& restoreWorld) {
    return guarded([&]() -> Status {
        if (replayer_) return invalid("a recording can only be played from its start");
        if (notes.empty())
            return fail(ErrorCode::OtherDefinitions, "the snapshot is of a world alone, not of a scene");
        Result<Progress> decoded = decodeNotes<Progress>(notes);
        THRONG_TRY(decoded.status());
        Progress& progress = *decoded;
        if (progress.characters != roster_->startCount())
            return fail(ErrorCode::OtherDefinitions, "the snapshot was made for another scene: it has ",
                        progress.characters, " characters, and this one ", roster_->startCount());
        if (progress.fingerprint != fingerprint_)
            return fail(ErrorCode::OtherDefinitions,
                        "the snapshot was made for another scene: the tick rate, crowds, pieces, "
                        "modes or events differ");
        const std::vector<Piece> pieces = environment_->pieces();
        if (progress.orders.empty()) progress.orders.resize(orders_.size());
        if (progress.orderShifts.empty()) progress.orderShifts.resize(orders_.size());
        const auto isOrder = [&](std::uint64_t event) {
            return event == 0 || (event <= events_.size() && events_[event - 1].action == Action::Order);
        };
        const bool fits =
            progress.orderShifts.size() == orders_.size() && roster_->fits(progress) &&
            recurring_->fits(progress) && progress.orders.size() == orders_.size() &&
            std::ranges::all_of(progress.orders, isOrder) &&
            std::ranges::all_of(progress.staleChasers,
                                [&](std::uint64_t crowd) { return crowd < orders_.size(); }) &&
            progress.eventsDone <= events_.size() &&
            progress.hostVelocities.size() == hostVelocities_.size() &&
            std::ranges::all_of(progress.lasting,
                                [&](std::uint64_t event) { return event < progress.eventsDone; }) &&
            progress.pieces.size() == pieces.size() && std::ranges::all_of(progress.pieces, isSound) &&
            std::abs(progress.pieceTime) <= 1e24;
        if (!fits)
            return fail(ErrorCode::BadFile, "the snapshot is damaged: its progress does not fit the scene");
        std::vector<std::size_t> lasting(progress.lasting.begin(), progress.lasting.end());

        THRONG_TRY(restoreWorld(pieces));
        ticksDone_ = progress.ticksDone;
        eventsDone_ = progress.eventsDone;
        lasting_ = std::move(lasting);
        hostVelocities_ = std::move(progress.hostVelocities);
        environment_->resume(progress);
        orders_ = std::move(progress.orders);
        shift_ = progress.shift;
        orderShifts_ = std::move(progress.orderShifts);
        staleChasers_ = std::move(progress.staleChasers);
        recurring_->resume(progress);
        roster_->resume(progress, world_);
        worldSize_ = world_.size();
        return {};
    });
}

Status Simulation::save(Snapshot& snapshot) const {
    return withProgress([&](ByteView notes) { return snapshot.save(world_, notes); });
}

Status Simulation::encode(ByteSink& sink) const {
    return withProgress([&](ByteView notes) { return encodeSnapshot(world_, sink, notes); });
}

Status Simulation::restore(const Snapshot& snapshot) {
    return resume(snapshot.notes(),
                  [&](std::span<const Piece> pieces) { return snapshot.restore(world_, pieces); });
}

Status Simulation::decode(std::span<const std::uint8_t> bytes) {
    const Result<ByteView> notes = notesOfSnapshot(bytes);
    THRONG_TRY(notes.status());
    return resume(*notes,
                  [&](std::span<const Piece> pieces) { return decodeSnapshot(world_, bytes, pieces); });
}

}  // namespace throng::io
