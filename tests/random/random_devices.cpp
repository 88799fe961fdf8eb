#include <functional>

#include "random/generators.h"

namespace trawl::testing {
namespace {

size_t seldom_zero(Choices& choices, size_t below) {
  const size_t first = choices.below(below);
  return first != 0 ? first : choices.below(below);
}

class DeviceWriter {
 public:
  explicit DeviceWriter(Choices& choices) : choices_(choices) {}

  std::string device(size_t number) {
    std::string json = R"({"name": "r)" + std::to_string(number) + '"';
    json +=
        R"(, "snapshotInfo": {"result": )" +
        choices_.pick({R"("completed")", R"("completed")", R"({"collectionFailed": "IO_ERROR"})",
                       R"({"processingFailed": "DUPLICATE"})"});
    json += R"(}, "locationName": )" + text_or_null();
    json += R"(, "tagNames": )" + list(3, [&](size_t) { return text(); });
    json += R"(, "interfaces": )" + list(5, [&](size_t i) { return interface(i); });
    json += R"(, "files": {"config": )" + (choices_.one_in(8) ? "null" : lines(0));
    json += R"(}, "networkInstances": )" + list(3, [&](size_t) { return instance(); });
    return json + "}\n";
  }

 private:
  using Element = std::function<std::string(size_t)>;

  std::string list(size_t below, const Element& element) {
    return choices_.part([&] { return elements(below, element); });
  }

  std::string elements(size_t below, const Element& element) {
    std::string json = "[";
    for (size_t i = 0, size = seldom_zero(choices_, below); i < size; ++i)
      json += (i > 0 ? ", " : "") + choices_.part([&] { return element(i); });
    return json + "]";
  }

  std::string text() {
    return '"' + choices_.pick({"a", "b", "r0", "r1", "A", "", "a b", "e0"}) + '"';
  }
  std::string text_or_null() { return choices_.one_in(4) ? "null" : text(); }

  std::string interface(size_t number) {
    std::string json = R"({"name": "e)" + std::to_string(number) + R"(", "adminStatus": "UP")";
    json += R"(, "operStatus": ")" + choices_.pick({"UP", "DOWN", "TESTING"});
    json += R"(", "mtu": )" + choices_.pick({"1", "2", "0", "3", "null"});
    json += R"(, "description": )" + text_or_null();
    json += R"(, "ethernet": {"switchedVlan": )" +
            choices_.pick({"null", R"({"accessVlan": 1})", R"({"accessVlan": 2})", "{}"});
    json += R"(}, "links": )" + list(2, [&](size_t) {
              const std::string device = choices_.pick({"r0", "r1", "r2"});
              return R"({"deviceName": ")" + device + R"(", "ifaceName": ")" +
                     choices_.pick({"e0", "e1"}) + "\"}";
            });
    return json + "}";
  }

  std::string lines(int depth) {
    return list(depth < 2 ? 4 - depth : 1, [&](size_t) {
      const std::string line =
          choices_.pick({"mtu 1", "mtu 2", "interface e0", "interface e1", "a b", "mtu x"});
      return R"({"text": ")" + line + R"(", "children": )" + lines(depth + 1) + "}";
    });
  }

  std::string instance() {
    const std::string table =
        choices_.one_in(4) ? "null"
                           : R"({"ipEntries": )" + list(12, [&](size_t) { return route(); }) + "}";
    return R"({"name": "a", "instanceType": "L3VRF", "afts": {"ipv4Unicast": )" + table + "}}";
  }

  std::string route() {
    const std::string prefix =
        choices_.pick({"10.0.0.0/8", "10.1.0.0/16", "10.1.0.1/32", "0.0.0.0/0", "10.1.0.7/16",
                       "2001:db8::/32", "192.0.2.0/24"});
    return R"({"prefix": ")" + prefix + R"(", "nextHops": )" +
           list(3,
                [&](size_t) {
                  return R"({"nextHopType": "REMOTE", "ipAddress": )" +
                         choices_.pick(
                             {R"("10.1.0.1")", R"("10.2.0.1")", R"("2001:db8::1")", "null"}) +
                         "}";
                }) +
           "}";
  }

  Choices& choices_;
};

}  // namespace

std::string random_devices(Choices& choices) {
  DeviceWriter writer(choices);
  std::string json;
  for (size_t i = 0, count = seldom_zero(choices, 6); i < count; ++i)
    json += choices.part([&] { return writer.device(i); });
  return json;
}

}  // namespace trawl::testing
