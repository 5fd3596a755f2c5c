target_sources(throng PRIVATE traits.cpp)
