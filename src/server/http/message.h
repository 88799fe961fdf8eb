#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_buffer.h"

/// HTTP/1.1, with nothing of Trawl's API in it.
namespace trawl::server::http {

inline constexpr std::string_view kJson = "application/json";

struct Request {
  std::string method;
  std::string target;  ///< The path and the query string, as sent.
  std::string peer;    ///< The client's address.
  std::vector<std::pair<std::string, std::string>> headers;

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }

  /// The first of that name, in any case; empty if there is none.
  std::string_view header(std::string_view name) const;

  /// From the query string, decoded; empty if there is none.
  std::string parameter(std::string_view name) const;
};

struct Response {
  int status = 200;
  std::string_view content_type = kJson;  ///< Text that never goes away.
  std::string headers;                    ///< Further lines, each with its CRLF.
  std::string body;
  /// If set, appends the next part of the body, and returns whether more follows. It is called on
  /// an I/O thread each time that the client has taken the part before, so must be quick.
  std::function<bool(ByteBuffer&)> more;

  enum class Then : uint8_t { kMore, kEnd, kCutShort };
  using Deliver = std::function<void(std::string part, Then then)>;
  /// In place of `more`, for parts that take time to make: it is to call its argument once, later
  /// and from any thread. It is destroyed when the reply ends or the client goes.
  std::function<void(Deliver)> more_later;
};

/// About how much `Response::more` should append.
inline constexpr size_t kPartBytes = size_t{128} << 10;

/// One request and its reply. Safe on any thread; once the client has gone, calls do nothing.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual const Request& request() const = 0;

  /// Gives `take` the body in pieces, then calls `done`, both on an I/O thread. A body past `limit`
  /// is answered with 413 instead, and an exception from `take` with 500.
  virtual void read_body(size_t limit, std::function<void(std::string_view)> take,
                         std::function<void()> done) = 0;

  /// The connection closes afterwards if the body was not read.
  virtual void reply(Response response) = 0;

  /// Calls `abandon` on an I/O thread if the client goes before the reply.
  virtual void on_abandon(std::function<void()> abandon) = 0;
};

/// Is given each request on an I/O thread, once its headers have come. Must not throw.
using Handler = std::function<void(const std::shared_ptr<Exchange>&)>;

/// The body that every error has. `members` are more of the JSON object, each after a comma.
Response error_response(const Request& request, int status, std::string_view message,
                        std::string_view members = {});

/// Takes what comes before the next `separator` off `text`, and the separator too.
std::string_view take_until(std::string_view& text, char separator);

/// Undoes `%20` and the like. The result is valid UTF-8.
std::string percent_decoded(std::string_view text);

/// The value of `name` in a header such as `text/csv; q=0.5`, without quotes; empty if it has none.
std::string_view header_parameter(std::string_view header, std::string_view name);

/// The offered media type that an `Accept` header likes best; of equals, the first.
std::optional<std::string_view> negotiate(std::string_view accept,
                                          std::span<const std::string_view> offered);

/// The content of the part called `name` in a `multipart/form-data` body.
std::optional<std::string_view> form_part(std::string_view body, std::string_view boundary,
                                          std::string_view name);

}  // namespace trawl::server::http
