// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/schema/avoidance.hpp"
#include "throng/schema/character.hpp"
#include "throng/schema/lod.hpp"
#include "throng/schema/navigate.hpp"
#include "throng/schema/navigation.hpp"
#include "throng/schema/seek.hpp"
#include "throng/schema/world.hpp"
