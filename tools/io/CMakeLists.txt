find_package(nlohmann_json REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(throng_io STATIC
  base/csv.cpp base/files.cpp
  clip/bvh_rig.cpp clip/clip_file.cpp clip/gltf_rig.cpp
  gltf/accessor.cpp gltf/document.cpp gltf/model.cpp gltf/sampler.cpp gltf/transform.cpp
  level/arena.cpp level/arena_props.cpp level/gltf_level.cpp level/level_file.cpp level/obj_level.cpp
  level/polygon.cpp
  mask/png_file.cpp mask/stroke_file.cpp
  rules/ability_keys.cpp rules/attribute_keys.cpp rules/effect_keys.cpp rules/rule_use.cpp rules/use_keys.cpp
  rules/value_keys.cpp
  unreal/curve_table.cpp unreal/tag_list.cpp
  scene/character_keys.cpp scene/event_keys.cpp scene/level_keys.cpp scene/mask_keys.cpp scene/mode_keys.cpp
  scene/order_keys.cpp scene/scene.cpp scene/scene_checks.cpp scene/scene_file.cpp scene/simulation.cpp
  scene/clip_keys.cpp scene/repertoire.cpp scene/stage.cpp scene/table_reader.cpp)
add_library(throng::io ALIAS throng_io)
throng_configure_target(throng_io)
throng_embed_text(throng_io ${PROJECT_SOURCE_DIR}/examples/scenes/battle.toml)
target_include_directories(throng_io PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(throng_io
  PUBLIC throng::throng
  PRIVATE throng_simd nlohmann_json::nlohmann_json PNG::PNG TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus)
