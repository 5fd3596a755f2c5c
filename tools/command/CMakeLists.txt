find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
# Clang 18 and later name some of fmt's templates otherwise than the compiler that built its library.
set(fmt $<IF:$<CXX_COMPILER_ID:Clang>,fmt::fmt-header-only,fmt::fmt>)

add_library(throng_command_formats OBJECT
  formats/machine_reports.cpp formats/pages.cpp formats/phrases.cpp formats/profile_reports.cpp formats/run_json.cpp
  formats/run_text.cpp formats/scaling_reports.cpp formats/sweep_json.cpp formats/sweep_text.cpp formats/text.cpp
  formats/verify_reports.cpp)
throng_configure_target(throng_command_formats UNINSTRUMENTED)
throng_embed_text(throng_command_formats
  page/charts.js page/common.js page/player.js page/run.html page/run.js page/style.css page/sweep.html page/sweep.js)
target_link_libraries(throng_command_formats PRIVATE throng::io ${fmt} nlohmann_json::nlohmann_json)

# All but the command line is a library, so that tests can reach its parts.
add_library(throng_command_parts STATIC
  crowding.cpp inspect_command.cpp interrupt.cpp jostling.cpp machine.cpp mask_commands.cpp output_file.cpp
  path_command.cpp progress_bar.cpp
  run_command.cpp run_record.cpp scene_options.cpp trace_writer.cpp workers.cpp
  profile/kernel_recorder.cpp profile/profile_command.cpp profile/rewinding_allocator.cpp
  profile/scaling.cpp profile/scaling_model.cpp profile/task_timer.cpp
  replay/level_picture.cpp replay/octree_cells.cpp replay/packing.cpp replay/replay_recorder.cpp
  sweep/baseline.cpp sweep/size_search.cpp sweep/sweep_command.cpp sweep/trial.cpp
  verify/comparison.cpp verify/difference.cpp verify/frame.cpp verify/plant.cpp verify/recording.cpp
  verify/verify_command.cpp)
throng_configure_target(throng_command_parts)
throng_compile_together(throng_command_parts command profile replay sweep verify)
target_include_directories(throng_command_parts SYSTEM PRIVATE ${THRONG_ZSTD_HEADERS})
target_link_libraries(throng_command_parts
  PUBLIC throng::io
  PRIVATE throng_command_formats throng_simd ${fmt} nlohmann_json::nlohmann_json ZLIB::ZLIB ${THRONG_ZSTD})
set_source_files_properties(machine.cpp PROPERTIES
  COMPILE_DEFINITIONS "THRONG_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
if(THRONG_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(throng_command_parts PRIVATE TBB::tbb)
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_WITH_TBB)
endif()

add_executable(throng_command cli/arguments.cpp cli/file_commands.cpp cli/main.cpp cli/scene_commands.cpp)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng)
throng_configure_target(throng_command UNINSTRUMENTED)
target_link_libraries(throng_command PRIVATE throng_command_parts CLI11::CLI11)
if(NOT MSVC)
  # CLI11 and the reports are slow to optimise and run once. Nothing else here is part of a tick.
  target_compile_options(throng_command PRIVATE -O0)
  target_compile_options(throng_command_formats PRIVATE -O0)
endif()
throng_optimise_lightly(throng_command_parts)
