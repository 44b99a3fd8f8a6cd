#pragma once

#include <string>
#include <string_view>

namespace nearglow {

struct Page {
  std::string html;
  std::string policy;  ///< Its Content-Security-Policy, which allows its own script and one WebSocket.
};

/// `host` is a request's Host header, which Access has admitted.
Page page_for(std::string_view host);

/// The same view as a JavaScript module for anywidget.
std::string widget_module();

}  // namespace nearglow
