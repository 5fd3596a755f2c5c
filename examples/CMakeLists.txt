add_executable(embed_example embed.cpp)
throng_configure_target(embed_example)
target_link_libraries(embed_example PRIVATE throng::throng)
if(NOT MSVC)
  # As game engines build.
  target_compile_options(embed_example PRIVATE -fno-exceptions -fno-rtti)
endif()
