#include "server/http/request_reader.h"

#include <fmt/core.h>

#include <boost/beast/http/parser.hpp>

#include "server/http/listener.h"

namespace trawl::server::http {
namespace {

namespace beast = boost::beast;

/// A body that Beast hands over in pieces.
struct PassedOn {
  using value_type = std::function<void(std::string_view)>;

  struct reader {
    template <class Header>
    reader(Header& /*header*/, value_type& body) : take(body) {}

    static void init(const boost::optional<uint64_t>& /*size*/, beast::error_code& error) {
      error = {};
    }

    size_t put(boost::asio::const_buffer piece, beast::error_code& error) const {
      error = {};
      take({static_cast<const char*>(piece.data()), piece.size()});
      return piece.size();
    }

    static void finish(beast::error_code& error) { error = {}; }

    value_type& take;
  };
};

[[noreturn]] void refuse_size(size_t limit) {
  throw Malformed{413, fmt::format("The body is larger than the limit of {} bytes.", limit)};
}

}  // namespace

struct RequestReader::Parser : beast::http::request_parser<PassedOn> {
  /// Returns false if it needs more.
  bool feed(std::string& input) {
    if (input.empty()) return false;
    beast::error_code error;
    input.erase(0, put(boost::asio::buffer(input), error));
    const bool starved = error == beast::http::error::need_more;
    // Beast has no limit for the size line of a chunk, or for trailers.
    if (error == beast::http::error::header_limit || (starved && input.size() > kMostHeaderBytes)) {
      throw Malformed{
          431, fmt::format("The headers are larger than the limit of {} bytes.", kMostHeaderBytes)};
    }
    if (error == beast::http::error::body_limit) refuse_size(limit);
    if (error && !starved) {
      throw Malformed{400, fmt::format("The request is not valid HTTP: {}.", error.message())};
    }
    return !starved;
  }

  size_t limit = SIZE_MAX;
};

RequestReader::RequestReader() : parser_(std::make_unique<Parser>()) {
  parser_->header_limit(kMostHeaderBytes);
  parser_->body_limit(parser_->limit);
}

RequestReader::~RequestReader() = default;

bool RequestReader::read_headers(std::string& input, Request& request) {
  parser_->feed(input);
  if (!parser_->is_header_done()) return false;
  const auto& message = parser_->get();
  request.method = std::string(message.method_string());
  request.target = std::string(message.target());
  request.headers.reserve(std::distance(message.begin(), message.end()));
  for (const auto& field : message) {
    request.headers.emplace_back(std::string(field.name_string()), std::string(field.value()));
  }
  // A proxy in front might see the body end elsewhere.
  if (!parser_->chunked() && !request.header("Transfer-Encoding").empty()) {
    throw Malformed{400, "The only Transfer-Encoding is `chunked`."};
  }
  return true;
}

void RequestReader::expect_body(size_t limit, std::function<void(std::string_view)> take) {
  if (parser_->content_length().value_or(0) > limit) refuse_size(limit);
  parser_->limit = limit;
  parser_->body_limit(limit);
  parser_->get().body() = std::move(take);
}

bool RequestReader::read_body(std::string& input) {
  while (!is_done() && parser_->feed(input)) continue;
  return is_done();
}

bool RequestReader::is_done() const { return parser_->is_done(); }
bool RequestReader::keeps_alive() const { return parser_->keep_alive(); }
bool RequestReader::is_http_1_0() const { return parser_->get().version() == 10; }

std::string_view reason_phrase(int status) {
  const auto phrase = beast::http::obsolete_reason(beast::http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace trawl::server::http
