add_library(throng_scratch_folder OBJECT scratch_folder.cpp)
throng_configure_target(throng_scratch_folder)

find_package(ZLIB REQUIRED)
find_library(THRONG_SQUISH squish REQUIRED)
throng_add_tests(io arena_test.cpp battle_test.cpp clip_file_test.cpp dds_test.cpp exports_test.cpp fbx_test.cpp
  fbx_transform_test.cpp gltf_test.cpp growth_test.cpp
  mask_files_test.cpp obj_test.cpp
  rule_files_test.cpp saved_files_test.cpp scene_actions_test.cpp scene_file_test.cpp scene_navigation_test.cpp
  scene_placing_test.cpp scene_spawning_test.cpp siege_test.cpp simulation_test.cpp snapshot_files_test.cpp)
target_include_directories(io_tests SYSTEM PRIVATE ${THRONG_XXHASH_HEADERS})
target_link_libraries(io_tests PRIVATE throng::io throng_scratch_folder ZLIB::ZLIB ${THRONG_SQUISH})

# A locale with a decimal comma. The test that needs it skips if this fails.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE.UTF-8/LC_NUMERIC)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i de_DE -f UTF-8 ${locales}/de_DE.UTF-8 ERROR_QUIET)
endif()
target_compile_definitions(io_tests PRIVATE THRONG_LOCALES_DIR="${locales}"
                                            THRONG_SAMPLES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/samples"
                                            THRONG_SCENES_DIR="${PROJECT_SOURCE_DIR}/examples/scenes")

if(UNIX)
  find_package(nlohmann_json REQUIRED)
  throng_add_tests(command command_test.cpp examples_test.cpp inspect_test.cpp limits_test.cpp
    mask_commands_test.cpp outputs_test.cpp path_test.cpp profile_test.cpp resume_test.cpp scaling_test.cpp shell.cpp
    spawning_test.cpp sweep_test.cpp verify_test.cpp)
  target_link_libraries(command_tests PRIVATE throng_command_parts throng_scratch_folder nlohmann_json::nlohmann_json)
  add_dependencies(command_tests throng_command embed_example)
  set_tests_properties(command PROPERTIES COST 3) # the longest start first
  set_source_files_properties(shell.cpp PROPERTIES COMPILE_DEFINITIONS
    "THRONG_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";THRONG_PROGRAM_DIR=\"$<TARGET_FILE_DIR:throng_command>\"")

  add_test(NAME scripts COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/scripts_test.sh)
endif()
