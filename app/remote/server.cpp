#include "app/remote/server.h"

#include <fmt/core.h>

#include <utility>
// Boost 1.74 uses std::exchange without including it.
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <future>
#include <list>

#include "app/remote/access.h"
#include "app/remote/page.h"
#include "app/remote/remote_display.h"
#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using Tcp = asio::ip::tcp;

/// Besides the view's.
constexpr std::size_t most_connections = 32;
constexpr std::size_t most_queued_packets = 64;
constexpr std::chrono::seconds request_time(10);

/// The page knows these by their numbers.
enum CloseCode : std::uint16_t { program_ended = 4000, taken_over = 4001, bad_message = 4002 };

std::string_view view_of(beast::string_view text) {
  return {text.data(), text.size()};
}

class Connection;

/// What the connections of a server share. Only the server's thread uses it.
struct Site {
  RemoteDisplay& display;
  Access access;
  std::weak_ptr<Connection> view;
};

// NOLINTBEGIN(misc-no-recursion): a handler that starts the next operation returns before that one's is
// called.

/// Answers one HTTP request, or becomes a WebSocket. Its pending operations keep it alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, Site& site)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), site_(site) {}

  void start() {
    beast::error_code ignored;
    socket_.next_layer().set_option(Tcp::no_delay(true), ignored);
    abort_after(request_time);
    request_.header_limit(16 << 10);  // A browser sends the cookies of every other server on the host.
    http::async_read_header(socket_.next_layer(), buffer_, request_, handler(&Connection::on_request));
  }

  void close(CloseCode code, std::string_view reason) {
    leave_display();
    abort_after(request_time);
    constexpr std::size_t most_reason_bytes = 123;
    const std::string_view cut = first_bytes(reason, most_reason_bytes);
    socket_.async_close({static_cast<websocket::close_code>(code), {cut.data(), cut.size()}},
                        [self = shared_from_this()](beast::error_code) {});
  }

  void abort() {
    leave_display();
    beast::error_code ignored;
    socket_.next_layer().close(ignored);
  }

  bool has_display() const { return site_.view.lock().get() == this; }

 private:
  /// One type for all handlers, so that Beast's templates are instantiated once. A failure ends the
  /// connection.
  struct Handler {
    std::shared_ptr<Connection> self;
    void (Connection::*next)();

    void operator()(beast::error_code failure, std::size_t /*bytes*/ = 0) const {
      failure ? self->abort() : std::invoke(next, *self);
    }
  };

  Handler handler(void (Connection::*next)()) { return {shared_from_this(), next}; }

  void abort_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](beast::error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->abort();
    });
  }

  void leave_display() {
    if (!has_display()) return;
    site_.view.reset();
    site_.display.disconnect();
  }

  void on_request() {
    const auto& request = request_.get();
    const std::string_view target = view_of(request.target());
    const std::string_view host = view_of(request[http::field::host]);
    const std::string_view why = site_.access.why_forbidden(
        {target, host,
         request.count(http::field::origin) > 0 ? std::optional(view_of(request[http::field::origin]))
                                                : std::nullopt});
    if (!why.empty()) return respond(http::status::forbidden, why);
    if (!target.starts_with("/?")) return respond(http::status::not_found, "There is only one page.");
    if (request.method() != http::verb::get)
      return respond(http::status::method_not_allowed, "Only GET is allowed.");
    if (websocket::is_upgrade(request)) {
      socket_.read_message_max(most_message_bytes);
      socket_.binary(true);
      socket_.auto_fragment(false);
      return socket_.async_accept(request, handler(&Connection::on_upgrade));
    }
    const Page page = page_for(host);
    response_.set("Content-Security-Policy", page.policy);
    respond(http::status::ok, page.html, "text/html; charset=utf-8");
  }

  void respond(http::status status, std::string_view body, const char* type = "text/plain; charset=utf-8") {
    response_.result(status);
    response_.set(http::field::content_type, type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("Referrer-Policy", "no-referrer");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.body() = body;
    response_.prepare_payload();
    http::async_write(socket_.next_layer(), response_, handler(&Connection::abort));
  }

  void on_upgrade() {
    deadline_.cancel();
    if (const auto other = site_.view.lock()) other->close(taken_over, "");
    site_.view = weak_from_this();
    site_.display.connect([weak = weak_from_this(), executor = socket_.get_executor()](std::string packet) {
      asio::post(executor, [weak, packet = std::move(packet)]() mutable {
        if (const auto self = weak.lock(); self && self->has_display()) self->send(std::move(packet));
      });
    });
    read();
  }

  void read() {
    buffer_.clear();
    socket_.async_read(buffer_, handler(&Connection::on_message));
  }

  void on_message() {
    if (!has_display()) return;
    try {
      site_.display.receive({static_cast<const char*>(buffer_.data().data()), buffer_.size()});
    } catch (const std::exception& error) {
      return close(bad_message, error.what());
    }
    read();
  }

  void send(std::string packet) {
    if (packets_.size() >= most_queued_packets) return abort();
    packets_.push_back(std::move(packet));
    if (packets_.size() == 1) write();
  }

  void write() { socket_.async_write(asio::buffer(packets_.front()), handler(&Connection::on_written)); }

  void on_written() {
    packets_.pop_front();
    if (!packets_.empty() && has_display()) write();
  }

  websocket::stream<Tcp::socket, /*deflateSupported=*/false> socket_;
  asio::steady_timer deadline_;
  Site& site_;
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> request_;
  http::response<http::string_body> response_;
  std::deque<std::string> packets_;  ///< The first is being written.
};

std::string name_in_url(const asio::ip::address& address) {
  return address.is_v6() ? "[" + address.to_string() + "]" : address.to_string();
}

}  // namespace

class Server::Listener {
 public:
  Listener(RemoteDisplay& display, const ServerAddress& wanted) : site_{display} {
    try {
      const auto found = Tcp::resolver(context_).resolve(wanted.host, std::to_string(wanted.port),
                                                         Tcp::resolver::numeric_service);
      // A name such as localhost may have both kinds of address.
      const auto v4 = std::find_if(found.begin(), found.end(),
                                   [](const auto& entry) { return entry.endpoint().address().is_v4(); });
      acceptor_ = Tcp::acceptor(context_, (v4 != found.end() ? v4 : found.begin())->endpoint());
    } catch (const boost::system::system_error& error) {
      throw Error(fmt::format("cannot listen on {}, port {}: {}", printable(wanted.host), wanted.port,
                              error.code().message()));
    }
    describe(wanted.host);
    accept();
    running_ = std::async(std::launch::async, [this] { context_.run(); });
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {
    asio::post(context_, [this] {
      beast::error_code ignored;
      acceptor_.close(ignored);
      for (const std::weak_ptr<Connection>& weak : connections_) {
        if (const auto connection = weak.lock())
          connection->has_display() ? connection->close(program_ended, "") : connection->abort();
      }
    });
    running_.wait_for(std::chrono::seconds(1));
    context_.stop();
    running_.wait();
    site_.display.disconnect();
  }

  std::string url;
  std::vector<std::string> advice;

 private:
  void describe(const std::string& wanted_host) {
    const Tcp::endpoint own = acceptor_.local_endpoint();
    const std::string host = own.address().is_unspecified() ? "127.0.0.1" : name_in_url(own.address());
    const std::string machine = asio::ip::host_name();
    const char* user = std::getenv("USER");
    url = fmt::format("http://{}:{}/?token={}", host, own.port(), site_.access.token);
    advice.push_back(
        fmt::format("open that address in a browser. From another machine, first run: ssh -L "
                    "{0}:{1}:{0} {2}{3}",
                    own.port(), host, user != nullptr ? user + std::string("@") : "", machine));
    site_.access.host_names.push_back(host);
    if (own.address().is_loopback()) return;
    site_.access.allows_any_address = true;
    site_.access.host_names.insert(site_.access.host_names.end(), {folded(wanted_host), folded(machine)});
    advice.push_back(
        fmt::format("warning: other machines can reach {}, and nothing is encrypted. Whoever sees the token "
                    "can read and write your files",
                    name_in_url(own.address())));
  }

  void accept() {
    acceptor_.async_accept([this](beast::error_code failure, Tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (!failure) {
        admit(std::make_shared<Connection>(std::move(socket), site_));
        return accept();
      }
      // With no file descriptor left, trying again at once would spin.
      pause_.expires_after(std::chrono::milliseconds(100));
      pause_.async_wait([this](beast::error_code) { accept(); });
    });
  }

  /// The oldest connection makes room, so that idle ones cannot lock the user out.
  void admit(const std::shared_ptr<Connection>& connection) {
    std::erase_if(connections_, std::mem_fn(&std::weak_ptr<Connection>::expired));
    if (connections_.size() > most_connections) {
      const auto oldest = std::next(connections_.begin(), connections_.front().lock()->has_display() ? 1 : 0);
      oldest->lock()->abort();
      connections_.erase(oldest);
    }
    connections_.push_back(connection);
    connection->start();
  }

  asio::io_context context_{1};
  Site site_;
  Tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  std::list<std::weak_ptr<Connection>> connections_;
  std::future<void> running_;
};

// NOLINTEND(misc-no-recursion)

Server::Server(RemoteDisplay& display, const ServerAddress& address)
    : listener_(std::make_unique<Listener>(display, address)) {}

Server::~Server() = default;

const std::string& Server::url() const {
  return listener_->url;
}

const std::vector<std::string>& Server::advice() const {
  return listener_->advice;
}

}  // namespace nearglow
