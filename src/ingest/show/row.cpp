#include "ingest/show/row.h"

#include "base/number_text.h"

namespace trawl::ingest::show {

std::optional<int64_t> Row::read_number(Field field) const {
  return read(field, parse_integer, "a number");
}

std::optional<IpAddress> Row::read_address(Field field) const {
  const auto without_zone = [](std::string_view text) {
    std::optional<IpAddress> address = parse_ip_address(text);
    if (!address) address = parse_ip_address(text.substr(0, text.find_first_of("%+")));
    return address;
  };
  return read(field, without_zone, "an IP address");
}

std::optional<IpSubnet> Row::subnet(Field field) const {
  const auto parse = [](std::string_view text) {
    std::optional<IpSubnet> subnet = parse_ip_subnet(text);
    if (subnet) return subnet;
    // Old FRR escapes the slash twice in JSON.
    std::string plain(text);
    std::erase(plain, '\\');
    subnet = parse_ip_subnet(plain);
    return subnet;
  };
  return read(field, parse, "an address with a prefix length");
}

void Row::report(Field field, std::string_view complaint) const {
  std::string_view value = (*this)[field];
  // A heading's field comes again with each row beneath it.
  if (value.data() == last_reported_ || reports_++ > Problems::kMost) return;
  last_reported_ = value.data();
  const std::string reason = "`" + std::string(value) + "` " + std::string(complaint);
  // A value from JSON is a copy, and is placed where the text first has it.
  const std::string_view text = capture_.text;
  if (std::less()(value.data(), text.begin()) || std::less()(text.end(), value.data())) {
    if (const size_t found = text.find(value); found != text.npos) value = text.substr(found);
  }
  problems_.at(value, reason);
}

}  // namespace trawl::ingest::show
