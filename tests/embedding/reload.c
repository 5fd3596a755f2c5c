// reload LIBRARY: loads it, steps a crowd and unloads it 100 times, as an editor does with a plugin.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <throng/throng.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, mode) LoadLibraryA(path)
#define dlsym GetProcAddress
#define dlclose FreeLibrary
#define dlerror() "it cannot be loaded"
#else
#include <dlfcn.h>
#endif

#define COUNT 6000
#define CALL(name, ...)                                                      \
    do {                                                                     \
        __typeof__(&name) function; /* NOLINT(bugprone-macro-parentheses) */ \
        *(void**)&function = dlsym(library, #name);                          \
        function(__VA_ARGS__);                                               \
    } while (0)

static uint64_t runOnce(const char* path) {
    void* library = dlopen(path, RTLD_NOW);
    if (library == NULL) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    static throng_vec3 feet[COUNT];
    static throng_character crowd[COUNT];
    const throng_box box = {{-5000, -5000, -100}, {5000, 5000, 0}};
    throng_spawn_def spawn = {.size = sizeof spawn, .feet = {feet, COUNT}};
    throng_context* context = NULL;
    throng_world* world = NULL;
    throng_piece* piece = NULL;
    uint64_t hash = 0;
    CALL(throng_context_create, NULL, &context);
    CALL(throng_world_create, context, NULL, &world);
    CALL(throng_piece_bake_box, context, &box, &piece);
    CALL(throng_world_add_piece, world, piece, NULL, NULL);
    CALL(throng_world_add_type, world, NULL, &spawn.type);
    CALL(throng_world_scatter, world, NULL, 1, (throng_output){feet, COUNT});
    CALL(throng_world_spawn, world, &spawn, crowd, COUNT);
    CALL(throng_world_wander, world, crowd, COUNT);
    CALL(throng_world_step, world, 0.02F);
    CALL(throng_world_step, world, -1);  // a failure, which touches thread-local storage
    throng_stats stats = {.size = sizeof stats};
    CALL(throng_world_stats, world, &stats);
    if (stats.grounded == COUNT) CALL(throng_world_state_hash, world, &hash);
    CALL(throng_piece_destroy, piece);
    CALL(throng_world_destroy, world);
    CALL(throng_context_destroy, context);
    dlclose(library);
    return hash;
}

static size_t bytesInUse(void) {
#ifdef _WIN32
    size_t bytes = 0;
    for (_HEAPINFO block = {0}; _heapwalk(&block) == _HEAPOK;)
        bytes += block._useflag == _USEDENTRY ? block._size : 0;
    return bytes;
#else
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#endif
}

int main(int count, char** arguments) {
    if (count != 2) return 2;
    const uint64_t first = runOnce(arguments[1]);
    size_t settled = 0;
    for (int round = 1; round < 100; ++round) {
        if (first == 0 || runOnce(arguments[1]) != first)
            return fprintf(stderr, "round %d went wrong\n", round), 1;
        if (round == 20) settled = bytesInUse();
    }
    // The heap's own caches vary by a few kilobytes. One world is megabytes.
    const long growth = (long)bytesInUse() - (long)settled;
    printf("the heap grew by %ld bytes over the last 79 rounds\n", growth);
    return growth > 16384;
}
