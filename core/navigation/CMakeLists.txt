target_sources(throng PRIVATE
  archive.cpp bake.cpp builder.cpp crossing.cpp detours.cpp drops.cpp erosion.cpp field.cpp fields.cpp
  goals.cpp guide.cpp heightfield.cpp landmarks.cpp lanes.cpp layout.cpp ledges.cpp meshes.cpp missing_links.cpp
  nav_mesh.cpp navigators.cpp open_ground.cpp orders.cpp pathfinder.cpp queues.cpp routes.cpp runs.cpp search.cpp settings.cpp shape.cpp source.cpp tile.cpp
  tiled_mesh.cpp)
