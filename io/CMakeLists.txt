# The readers of rules stand apart, since the C API has them too.
find_path(THRONG_TOML_HEADERS toml++/toml.h REQUIRED)
find_path(THRONG_JSON_HEADERS nlohmann/json.hpp REQUIRED)
add_library(throng_toml INTERFACE)
target_include_directories(throng_toml SYSTEM INTERFACE ${THRONG_TOML_HEADERS})
target_compile_definitions(throng_toml INTERFACE TOML_HEADER_ONLY=0 TOML_ENABLE_FORMATTERS=0)

add_library(throng_toml_library OBJECT toml/library.cpp)
throng_configure_target(throng_toml_library UNINSTRUMENTED)
target_link_libraries(throng_toml_library PRIVATE throng_toml)

add_library(throng_rule_files STATIC
  base/csv.cpp base/decimal_marks.cpp base/descriptor.cpp base/files.cpp base/output_file.cpp
  rules/ability_keys.cpp rules/attribute_keys.cpp rules/effect_keys.cpp rules/rules_file.cpp rules/use_keys.cpp
  rules/value_keys.cpp
  scene/table_reader.cpp scene/toml_text.cpp unreal/curve_table.cpp unreal/tag_list.cpp
  $<TARGET_OBJECTS:throng_toml_library>)
throng_configure_target(throng_rule_files)
throng_compile_together(throng_rule_files rules base scene unreal)
target_include_directories(throng_rule_files PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(throng_rule_files SYSTEM PRIVATE ${THRONG_JSON_HEADERS})
target_link_libraries(throng_rule_files
  PUBLIC throng
  PRIVATE throng_simd $<BUILD_INTERFACE:throng_toml>)
throng_optimise_lightly(throng_toml_library)
throng_optimise_lightly(throng_rule_files)

if(NOT THRONG_BUILD_IO)
  return()
endif()
find_package(PNG 1.6 REQUIRED)
find_package(TinyGLTF QUIET)
find_package(ZLIB REQUIRED)
find_path(THRONG_ZSTD_HEADERS zstd.h REQUIRED)
find_library(THRONG_ZSTD zstd REQUIRED)

add_library(throng_io STATIC
  clip/bvh_rig.cpp clip/clip_file.cpp clip/facing.cpp clip/fbx_rig.cpp clip/gltf_rig.cpp clip/rig.cpp
  fbx/curve.cpp fbx/document.cpp fbx/records.cpp fbx/transform.cpp
  gltf/accessor.cpp gltf/document.cpp gltf/draco.cpp gltf/extensions.cpp gltf/meshopt.cpp gltf/model.cpp gltf/sampler.cpp
  gltf/transform.cpp
  level/arena.cpp level/arena_props.cpp level/fbx_level.cpp level/gltf_level.cpp level/level_file.cpp level/obj_level.cpp
  level/node_filter.cpp level/path_file.cpp level/polygon.cpp
  mask/image_file.cpp mask/png_file.cpp mask/shape_channel.cpp mask/stroke_file.cpp
  rules/rule_use.cpp
  scene/character_keys.cpp scene/event_keys.cpp scene/level_keys.cpp scene/lod_keys.cpp scene/mask_keys.cpp scene/mode_keys.cpp
  scene/navigation_keys.cpp scene/order_keys.cpp scene/scene.cpp scene/scene_checks.cpp scene/scene_file.cpp scene/scene_inputs.cpp
  scene/level_center.cpp scene/placer.cpp scene/recurring_events.cpp scene/roster.cpp scene/scene_mover.cpp scene/simulation.cpp
  scene/spawn_keys.cpp scene/spawning.cpp
  scene/clip_keys.cpp scene/progress.cpp scene/scene_animations.cpp scene/environment.cpp
  snapshot/snapshot_file.cpp)
add_library(throng::io ALIAS throng_io)
throng_configure_target(throng_io)
throng_compile_together(throng_io scene mask rules snapshot)
throng_compile_together(throng_io gltf clip fbx level)
# tools/gpu links its own form of this in its place.
set_source_files_properties(gltf/draco.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
throng_embed_text(throng_io ${PROJECT_SOURCE_DIR}/examples/scenes/battle.toml)
target_include_directories(throng_io SYSTEM PRIVATE ${THRONG_JSON_HEADERS} ${THRONG_ZSTD_HEADERS})
target_link_libraries(throng_io
  PUBLIC throng throng_rule_files
  PRIVATE throng_simd PNG::PNG ZLIB::ZLIB ${THRONG_ZSTD} $<BUILD_INTERFACE:throng_toml>)

if(TARGET TinyGLTF::TinyGLTF)
  target_link_libraries(throng_io PRIVATE TinyGLTF::TinyGLTF)
else()
  # As vcpkg has it: the header alone.
  find_path(THRONG_TINYGLTF_HEADERS tiny_gltf.h REQUIRED)
  target_include_directories(throng_io SYSTEM PRIVATE ${THRONG_TINYGLTF_HEADERS})
  target_compile_definitions(throng_io PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
  target_sources(throng_io PRIVATE tinygltf/library.cpp)
endif()

# Without one of these, a file that needs it is refused with the reason.
function(throng_read_with option package target)
  if(${option})
    find_package(${package} CONFIG QUIET)
  endif()
  if(${option} AND TARGET ${target})
    target_link_libraries(throng_io PRIVATE ${target})
    target_compile_definitions(throng_io PRIVATE ${option})
    set_property(TARGET throng_io APPEND PROPERTY THRONG_OPTIONAL_PACKAGES ${package})
  elseif(${option})
    message(STATUS "${package} was not found, so files that need it will be refused")
  endif()
endfunction()
throng_read_with(THRONG_WITH_DRACO draco draco::draco)
throng_read_with(THRONG_WITH_MESHOPT meshoptimizer meshoptimizer::meshoptimizer)
