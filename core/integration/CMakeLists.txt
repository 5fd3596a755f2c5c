target_sources(throng PRIVATE ability_feed.cpp placement.cpp)
