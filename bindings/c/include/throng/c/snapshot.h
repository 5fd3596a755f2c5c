// Saving and restoring a world, and recording its calls. docs/snapshots.md is the guide.
#ifndef THRONG_C_SNAPSHOT_H
#define THRONG_C_SNAPSHOT_H

#include "throng/c/world.h"

THRONG_BEGIN_C

typedef struct throng_snapshot throng_snapshot;
typedef struct throng_replay throng_replay;

THRONG_API throng_status throng_snapshot_create(throng_context* context, throng_snapshot** snapshot);
THRONG_API void throng_snapshot_destroy(throng_snapshot* snapshot);
/// Copies all of the world's state, into storage that the next save uses again.
THRONG_API throng_status throng_snapshot_save(throng_snapshot* snapshot, const throng_world* world);
/// `streamed` matters only for another world than the one saved; see throng_world_decode.
THRONG_API throng_status throng_snapshot_restore(const throng_snapshot* snapshot, throng_world* world,
                                                 throng_input streamed);
/// How many the last save copied.
THRONG_API throng_status throng_snapshot_bytes(const throng_snapshot* snapshot, uint64_t* bytes);

/// The state as checksummed bytes. The array is the world's, and lasts until its next encoding or flush.
THRONG_API throng_status throng_world_encode(throng_world* world, const uint8_t** bytes, size_t* count);
/// Every piece must be in both the snapshot's level and the world's, or among the pointers in `streamed`.
THRONG_API throng_status throng_world_decode(throng_world* world, const uint8_t* bytes, size_t count,
                                             throng_input streamed);
/// The same bytes, not compressed. The file is replaced whole or not at all. Paths are UTF-8.
THRONG_API throng_status throng_world_save_file(const throng_world* world, const char* path);
THRONG_API throng_status throng_world_load_file(throng_world* world, const char* path, throng_input streamed);

// These three also store notes: bytes of your own, such as the score.
THRONG_API throng_status throng_snapshot_save_with_notes(throng_snapshot* snapshot, const throng_world* world,
                                                         const uint8_t* notes, size_t length);
THRONG_API throng_status throng_world_encode_with_notes(throng_world* world, const uint8_t* notes,
                                                        size_t length, const uint8_t** bytes, size_t* count);
THRONG_API throng_status throng_world_save_file_with_notes(const throng_world* world, const char* path,
                                                           const uint8_t* notes, size_t length);
/// The array is the snapshot's, and lasts until its next save.
THRONG_API throng_status throng_snapshot_notes(const throng_snapshot* snapshot, const uint8_t** notes,
                                               size_t* count);
/// Checks an encoding, or the bytes of a file that throng_world_save_file_with_notes() wrote, and says where
/// in them the notes lie.
THRONG_API throng_status throng_notes_of_snapshot(const throng_context* context, const uint8_t* bytes,
                                                  size_t count, size_t* offset, size_t* length);

/// Notes its level, definitions and state, and every call that changes it from now on.
THRONG_API throng_status throng_world_start_recording(throng_world* world);
/// What has been noted since the last flush, to add to a .replay file. It lasts as an encoding does.
THRONG_API throng_status throng_world_flush_recording(throng_world* world, const uint8_t** bytes,
                                                      size_t* count);
/// Drops whatever has not been flushed.
THRONG_API throng_status throng_world_stop_recording(throng_world* world);

/// Keeps a copy of the bytes of all of a recording's flushes.
THRONG_API throng_status throng_replay_create(throng_context* context, const uint8_t* bytes, size_t count,
                                              throng_replay** replay);
THRONG_API void throng_replay_destroy(throng_replay* replay);
THRONG_API throng_status throng_replay_length(const throng_replay* replay, uint64_t* ticks);
/// It is not `faithful`, and its hashes do not apply, if another revision of the simulation made it. `cut`
/// counts the bytes of a torn last flush, which is left out.
THRONG_API throng_status throng_replay_fidelity(const throng_replay* replay, throng_bool* faithful,
                                                size_t* cut);
/// A new world, yours to destroy, as the host had it just before its first step.
THRONG_API throng_status throng_replay_start(throng_replay* replay, throng_world** world);
/// Makes the recorded calls up to the next step, and that step.
THRONG_API throng_status throng_replay_tick(throng_replay* replay, throng_world* world);
/// The length of the last tick's step.
THRONG_API throng_status throng_replay_step_seconds(const throng_replay* replay, float* seconds);
/// Those in the world now, by index. The array is the replay's, and lasts until its next start or tick.
THRONG_API throng_status throng_replay_characters(const throng_replay* replay,
                                                  const throng_character** characters, size_t* count);

THRONG_END_C

#endif
