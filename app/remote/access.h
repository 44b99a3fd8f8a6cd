#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// 128 random bits in hexadecimal.
std::string random_token();

/// Decides which HTTP requests a server answers.
struct Access {
  /// A request's target, and its Host and Origin headers.
  struct Request {
    std::string_view target;
    std::string_view host;
    std::optional<std::string_view> origin;
  };

  std::string token = random_token();
  /// What a browser may call the server, in lower case. Any other name could be DNS rebinding. The port is
  /// free, since a tunnel may change it.
  std::vector<std::string> host_names{"127.0.0.1", "localhost", "[::1]"};
  bool allows_any_address = false;

  /// Why the request is forbidden, or nothing.
  std::string_view why_forbidden(const Request& request) const;
};

}  // namespace nearglow
