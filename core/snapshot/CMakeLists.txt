add_library(throng_snapshots OBJECT
  ../codec/archive.cpp ../codec/codec.cpp ../codec/journal.cpp ../codec/lane_fields.cpp ../codec/rule_shapes.cpp
  ../codec/stored_fields.cpp ../codec/world_shapes.cpp
  calls.cpp recorder.cpp replayer.cpp snapshot.cpp)
throng_configure_target(throng_snapshots)
throng_compile_together(throng_snapshots snapshot codec)
target_include_directories(throng_snapshots PRIVATE ${PROJECT_SOURCE_DIR}/core/include)
target_link_libraries(throng_snapshots PRIVATE throng_simd)
# Saving and restoring spend their time in memcpy.
throng_optimise_lightly(throng_snapshots)
target_sources(throng PRIVATE $<TARGET_OBJECTS:throng_snapshots>)
