find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but the command line is a library, so that tests can reach its parts.
add_library(throng_command_parts STATIC
  inspect_command.cpp json_report.cpp mask_commands.cpp output_file.cpp progress_bar.cpp run_command.cpp
  run_record.cpp scene_options.cpp text_report.cpp trace_writer.cpp workers.cpp)
throng_configure_target(throng_command_parts)
target_link_libraries(throng_command_parts PUBLIC throng::io PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
if(THRONG_WITH_TBB)
  find_package(TBB REQUIRED)
  target_link_libraries(throng_command_parts PRIVATE TBB::tbb)
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_DEFINITIONS THRONG_WITH_TBB)
endif()

add_executable(throng_command main.cpp)
set_target_properties(throng_command PROPERTIES OUTPUT_NAME throng)
throng_configure_target(throng_command)
target_link_libraries(throng_command PRIVATE throng_command_parts CLI11::CLI11)
if(NOT MSVC)
  # CLI11 is slow to optimise and runs once.
  target_compile_options(throng_command PRIVATE -O0)
endif()
