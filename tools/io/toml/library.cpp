// toml++, compiled in, so that the C library needs no other beside it.

// Some of its assertions fail on bad text that it then goes on to refuse. With NDEBUG they would become
// assumptions for the optimiser, and without it they would abort the host.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)

#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
