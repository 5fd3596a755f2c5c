// toml++, compiled in, so that the C library needs no other beside it.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
