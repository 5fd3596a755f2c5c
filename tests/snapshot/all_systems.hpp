#pragma once

#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "throng/ability_system.hpp"
#include "throng/recording.hpp"

namespace throng::testing {

using Bytes = std::vector<std::uint8_t>;

struct ByteKeeper final : ByteSink {
    Status write(std::span<const std::uint8_t> more) override {
        bytes.insert(bytes.end(), more.begin(), more.end());
        return {};
    }

    Bytes bytes;
};

inline Bytes encoded(const World& world) {
    ByteKeeper sink;
    must(encodeSnapshot(world, sink));
    return sink.bytes;
}

inline Status replayAll(const Bytes& bytes, const Runtime& runtime = {}) {
    Result<Replayer> replayer = Replayer::open(bytes, runtime);
    if (!replayer) return replayer.status();
    Result<World> world = replayer->start();
    Status status = world.status();
    for (std::uint64_t tick = 0; status && tick < replayer->info().ticks; ++tick)
        status = replayer->tick(*world);
    return status;
}

/// Of its state and of both kinds of event.
std::uint64_t digestOf(const World& world);

struct AllSystemsDef {
    Runtime runtime;
    std::size_t characters = 60;
    bool hasCallbacks = true;  ///< a custom mode and a modifier
};

/// A world that uses every system, and a host that makes every call that changes one. The version 1 fixture
/// was made for its level and definitions, so those must never change.
class AllSystemsFixture {
public:
    explicit AllSystemsFixture(const AllSystemsDef& def = {});

    /// The host's part of a tick. It depends on the world, the book and the salt, and on nothing else.
    void order(std::uint64_t salt = 0);
    /// Returns the digest.
    std::uint64_t step();
    /// Whole ticks. Returns the last digest.
    std::uint64_t play(int ticks, std::uint64_t salt = 0);

    /// What the host remembers, and so has to roll back itself.
    struct Book {
        int tick = 0;
        Vec3d shift;
        std::vector<Character> characters;
        std::vector<Placement> placements;  ///< beside `pieces`
        Marker marker;
        EffectSpec spec;
    };

    std::vector<Piece> pieces;  ///< the ground, a tile that comes and goes, and a deck that moves too
    World world;
    Book book;

private:
    void addRepertoire(bool hasCallbacks);
    void addRules();
    void giveMask();
    void spawn(std::size_t count, Dice& dice);
    void movePieces(Dice& dice);
    Vec3d spot(Dice& dice) const;

    using Some = std::span<const Character>;
    void steer(int choice, Some some, Vec3 vector, Dice& dice);
    void arrange(int choice, Some some, Dice& dice);
    void changeTraits(int choice, Dice& dice);
    void animate(int choice, Some some, Vec3 vector, Dice& dice);
    void affect(int choice, Some some, Dice& dice);
    void navigate(int choice, Dice& dice);
    void command(int choice, Some some, Dice& dice);

    Runtime runtime_;
    std::vector<CharacterType> types_;
    CustomMode mode_;
    std::vector<Clip> clips_;
    Clip warp_;
    std::vector<Source> sources_;
};

}  // namespace throng::testing
