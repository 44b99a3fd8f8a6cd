#include "app/remote/page.h"

#include <fmt/core.h>

#include "app/remote/access.h"
#include "assets/assets.h"

namespace nearglow {

Page page_for(std::string_view host) {
  const std::string nonce = random_token();
  constexpr const char* html = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>nearglow</title>
<link rel="icon" href="data:,">
<body>
<script type="module" nonce="{}">
{}
{}</script>
</html>
)";
  // A policy cannot name an IPv6 address, and not every browser counts a WebSocket as 'self'.
  const std::string socket = host.starts_with('[') ? "" : fmt::format(" ws://{0} wss://{0}", host);
  return {fmt::format(html, nonce, asset("assets/remote/view.js"), asset("assets/remote/page.js")),
          fmt::format("default-src 'none'; script-src 'nonce-{}'; connect-src 'self'{}; img-src data:; "
                      "base-uri 'none'; frame-ancestors 'none'",
                      nonce, socket)};
}

std::string widget_module() {
  return fmt::format("{}\n{}\nexport default {{ render: renderWidget }};\n", asset("assets/remote/view.js"),
                     asset("assets/remote/widget.js"));
}

}  // namespace nearglow
