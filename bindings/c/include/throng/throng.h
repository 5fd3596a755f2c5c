// Throng's C API. docs/embedding.md is the guide. A field means what its namesake in the C++ headers does.
//
// - Lengths and directions are in the context's throng_space. Angles are degrees in every space: a yaw of 0
//   faces forward, and a positive one turns right.
// - A call that fails changes nothing, and leaves its reason in throng_last_error().
// - A struct that starts with `size` may grow in later releases, so set that first. A null def stands for the
//   defaults.
//
//       throng_world_def def = {sizeof def};
//       throng_world_def_default(context, &def);
#ifndef THRONG_THRONG_H
#define THRONG_THRONG_H

#include "throng/c/abilities.h"
#include "throng/c/animation.h"
#include "throng/c/base.h"
#include "throng/c/characters.h"
#include "throng/c/contacts.h"
#include "throng/c/context.h"
#include "throng/c/drawing.h"
#include "throng/c/level.h"
#include "throng/c/lod.h"
#include "throng/c/mask.h"
#include "throng/c/navigation.h"
#include "throng/c/network.h"
#include "throng/c/snapshot.h"
#include "throng/c/spatial.h"
#include "throng/c/world.h"

#endif
