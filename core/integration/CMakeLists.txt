target_sources(throng PRIVATE ability_feed.cpp attack_slots.cpp placement.cpp saved_drives.cpp slot_planner.cpp
  spawn_places.cpp summons.cpp)
