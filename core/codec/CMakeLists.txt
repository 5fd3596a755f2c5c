target_sources(throng PRIVATE codec.cpp journal.cpp rule_shapes.cpp world_shapes.cpp)
