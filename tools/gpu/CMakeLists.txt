# The programs of the folder that tools/pack makes.
enable_language(CUDA)

add_library(throng_cub_sum OBJECT cub_sum.cu)
set_target_properties(throng_cub_sum PROPERTIES
  CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON POSITION_INDEPENDENT_CODE ON
  CUDA_ARCHITECTURES "${THRONG_CUDA_ARCHITECTURES}")

add_executable(throng_gpu_timing tables.cpp timing.cpp $<TARGET_OBJECTS:throng_cub_sum>)
throng_configure_target(throng_gpu_timing UNINSTRUMENTED)
throng_optimise_lightly(throng_gpu_timing)
target_link_libraries(throng_gpu_timing PRIVATE throng::throng CUDA::cudart_static)

# The command without Draco, which would take the folder near its limit.
if(TARGET throng_command)
  add_executable(throng_gpu_command $<TARGET_OBJECTS:throng_command> ${PROJECT_SOURCE_DIR}/io/gltf/draco.cpp)
  throng_configure_target(throng_gpu_command UNINSTRUMENTED)
  target_link_libraries(throng_gpu_command PRIVATE throng_command_parts)
  # Draco exports a copy of stb, and would be kept for TinyGLTF's sake unless stb's own library came first.
  find_library(THRONG_STB NAMES stb libstb.so.0)
  if(THRONG_STB AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(throng_gpu_command PRIVATE "LINKER:--no-as-needed,${THRONG_STB},--as-needed")
  endif()
endif()
