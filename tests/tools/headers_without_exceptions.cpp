// Compiled with exceptions and RTTI off, as game engines build.
#include "throng/io/arena.hpp"
#include "throng/io/level_file.hpp"
#include "throng/io/scene.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
