add_library(throng STATIC base/angles.cpp base/change_lock.cpp base/context.cpp base/executor.cpp base/float_mode.cpp
  base/frame.cpp base/hash.cpp base/memory.cpp base/spelling.cpp base/zone_scope.cpp)
add_library(throng::throng ALIAS throng)
throng_configure_target(throng)
target_include_directories(throng PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(throng PRIVATE throng_simd)
set_source_files_properties(base/context.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_VERSION="${PROJECT_VERSION}")

if(THRONG_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(throng PRIVATE TBB::tbb)
  set_source_files_properties(base/executor.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_WITH_TBB)
endif()

find_path(THRONG_XXHASH_HEADERS xxhash.h REQUIRED)
target_include_directories(throng SYSTEM PRIVATE ${THRONG_XXHASH_HEADERS})

target_sources(throng PRIVATE
  activation/lods.cpp activation/regions.cpp activation/sleep.cpp activation/stranding.cpp
  crowd/character_store.cpp crowd/crowd_octree.cpp crowd/crowd_state.cpp crowd/event_log.cpp crowd/level_changes.cpp crowd/motion_type.cpp
  crowd/poses.cpp crowd/queries.cpp crowd/read_back.cpp crowd/spawning.cpp crowd/volumes.cpp
  embedding/access.cpp embedding/debug_lines.cpp
  level/box_tree.cpp level/cast.cpp level/facets.cpp level/level.cpp level/mesh.cpp
  level/patches.cpp level/piece.cpp level/piece_access.cpp level/piece_tree.cpp
  movement/area_ground.cpp movement/character.cpp movement/custom_modes.cpp movement/motion.cpp
  movement/occupancy.cpp movement/scatter.cpp
  crowd/gravity.cpp crowd/turned_casts.cpp movement/gravity_scatter.cpp world/gravity_calls.cpp
  schema/checks.cpp schema/generated.cpp
  steering/avoidance.cpp steering/crowding.cpp steering/host_contacts.cpp steering/host_driven.cpp
  steering/pursuit.cpp steering/solver.cpp
  activation/archive.cpp crowd/archive.cpp crowd/lane_state.cpp level/archive.cpp movement/archive.cpp steering/archive.cpp
  world/actions.cpp world/control.cpp world/drawing_calls.cpp world/lod_calls.cpp world/navigation.cpp world/origin.cpp world/placing.cpp
  world/step.cpp world/system_calls.cpp world/trait_calls.cpp world/world.cpp world/world_hold.cpp)
throng_compile_together(throng spatial base schema)
throng_compile_together(throng world activation crowd embedding movement steering traits integration)
throng_compile_together(throng animation drawing mask)
throng_compile_together(throng abilities calls rules)
throng_compile_together(throng net client server)
add_subdirectory(abilities)
add_subdirectory(animation)
add_subdirectory(contacts)
add_subdirectory(drawing)
add_subdirectory(integration)
add_subdirectory(mask)
add_subdirectory(navigation)
add_subdirectory(snapshot)
add_subdirectory(net)
add_subdirectory(spatial)
add_subdirectory(traits)
