#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace nearglow {

class RemoteDisplay;

/// --host and --port.
struct ServerAddress {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  ///< 0 takes a free one.
};

/// Serves a display's page over HTTP, and carries its messages over a WebSocket, on a thread of its own. The
/// newest WebSocket has the display. Boost.Beast is slow to compile, so only server.cpp includes it.
class Server {
 public:
  /// Throws an Error if it cannot listen there. The display must outlive it.
  Server(RemoteDisplay& display, const ServerAddress& address);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Tells the view that the program has ended.
  ~Server();

  /// With the token.
  const std::string& url() const;

  /// Lines for the user: how to reach it, and a warning if other machines can.
  const std::vector<std::string>& advice() const;

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace nearglow
