target_sources(throng PRIVATE
  claims.cpp endpoint.cpp event_cache.cpp properties.cpp link.cpp mailbox.cpp moves.cpp pose.cpp
  client/client.cpp client/copies.cpp client/inbox.cpp client/predictions.cpp client/replicas.cpp client/saved_moves.cpp
  client/showing.cpp
  server/authority.cpp server/move_queue.cpp server/pose_feed.cpp server/requests.cpp server/sending.cpp
  server/server.cpp server/server_state.cpp server/sampled_characters.cpp server/views.cpp)
