#include "app/remote/access.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

/// Its time does not tell how much of a guess is right.
bool is_same_secret(std::string_view guess, std::string_view secret) {
  if (guess.size() != secret.size()) return false;
  volatile int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) {
    difference = difference | (guess[i] ^ secret[i]);
  }
  return difference == 0;
}

bool has_token(std::string_view target, const std::string& token) {
  const std::size_t query = target.find('?');
  return query != std::string_view::npos &&
         std::ranges::any_of(split(target.substr(query + 1), "&"),
                             [&](const std::string& pair) { return is_same_secret(pair, "token=" + token); });
}

bool is_made_of(std::string_view text, std::string_view signs) {
  return !text.empty() && text.find_first_not_of(signs) == std::string_view::npos;
}

std::string without_port(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  const bool has_port = colon != std::string_view::npos && is_made_of(host.substr(colon + 1), "0123456789");
  return folded(has_port ? host.substr(0, colon) : host);
}

bool is_numeric_address(std::string_view name) {
  return is_made_of(name, "0123456789.") ||
         (name.starts_with('[') && is_made_of(name, "[0123456789abcdef:.]"));
}

}  // namespace

std::string random_token() {
  std::random_device random("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::string_view Access::why_forbidden(const Request& request) const {
  if (!has_token(request.target, token)) return "The address lacks the token that nearglow printed.";
  const std::string name = without_port(request.host);
  if (std::ranges::count(host_names, name) == 0 && !(allows_any_address && is_numeric_address(name)))
    return "The Host header does not name this server.";
  const std::string host = folded(request.host);
  if (request.origin && request.origin != "http://" + host && request.origin != "https://" + host)
    return "The request comes from another site.";
  return "";
}

}  // namespace nearglow
