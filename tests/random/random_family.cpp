#include <fmt/format.h>

#include <algorithm>

#include "random/generators.h"

// The vocabulary is small, so that queries of a family often meet, and often nearly do.

namespace trawl::testing {
namespace {

using Texts = std::vector<std::string>;

struct Value {
  std::string text;
  Texts literals;  ///< To test it against.
};

/// A query over `d` and `i`.
struct Sketch {
  Texts conditions;
  std::string further_loop;
  Texts keys;  ///< Empty unless it groups.
  bool groups_whole = true;
  std::string having;
  Texts columns;
  bool distinct = false;
  Texts sort_keys;
  std::string limit;

  std::string text() const {
    std::string query = "foreach d in network.devices foreach i in d.interfaces\n";
    for (const std::string& condition : conditions) query += "where " + condition + "\n";
    query += further_loop;
    if (!keys.empty()) {
      query +=
          fmt::format("group {} as ms by {} as key\n{}",
                      groups_whole ? "i" : "{mtu: i.mtu, links: i.links}", record(keys), having);
    }
    query += (distinct ? "select distinct " : "select ") + record(columns);
    if (!sort_keys.empty()) query += fmt::format(" order by {}", fmt::join(sort_keys, ", "));
    return query + (!keys.empty() && sort_keys.empty() ? "" : limit);
  }

  static std::string record(const Texts& fields) {
    std::string text;
    for (size_t k = 0; k < fields.size(); ++k)
      text += fmt::format("{}c{}: {}", k > 0 ? ", " : "{", k, fields[k]);
    return text + "}";
  }
};

class FamilyWriter {
 public:
  explicit FamilyWriter(Choices& choices) : choices_(choices) {
    const Texts numbers = {"0", "1", "2", "3", "-1", "null : Integer"};
    const Texts words = {R"("a")", R"("b")", R"("r0")", R"("r1")", R"("e0")", "null : String"};
    const std::vector<Value> all = {{"i.mtu", numbers},
                                    {"length(i.links)", numbers},
                                    {"i.ethernet.switchedVlan?.accessVlan", numbers},
                                    {"d.name", words},
                                    {"i.description", words},
                                    {"d.locationName", words},
                                    {"i.operStatus", {"OperStatus.UP", "OperStatus.DOWN"}},
                                    {R"(ipAddress("10." + toString(1 + length(i.links)) + ".0.1"))",
                                     {R"(ipAddress("10.2.0.1"))"}}};
    for (int count = 0; count < 3; ++count) values_.push_back(one_of(all));
  }

  Texts family() {
    std::vector<Sketch> sketches = {widest()};
    for (int count = 0; count < 7; ++count) {
      Sketch next = sketches[choices_.below(2) == 0 ? 0 : choices_.below(sketches.size())];
      for (size_t changes = 1 + choices_.below(2); changes > 0; --changes) change(next);
      sketches.push_back(next);
    }
    Texts texts;
    for (const Sketch& sketch : sketches) texts.push_back(sketch.text());
    return texts;
  }

 private:
  template <class T>
  T one_of(const std::vector<T>& options) {
    return options[choices_.below(options.size())];
  }

  Sketch widest() {
    Sketch sketch;
    for (size_t count = choices_.below(3); count > 0; --count)
      sketch.conditions.push_back(condition(1));
    for (const Value& value : values_) sketch.columns.push_back(value.text);
    if (choices_.one_in(3)) {
      regroup(sketch, sketch.columns, 6);
    } else {
      sketch.columns.emplace_back("i.links");
    }
    sketch.distinct = choices_.one_in(6);
    if (choices_.one_in(4)) sort(sketch);
    return sketch;
  }

  std::string condition(int depth) {
    if (depth > 0 && choices_.one_in(3)) {
      const std::string left = condition(depth - 1);
      const std::string op = choices_.pick({" && ", " || "});
      const std::string both = "(" + left + op + condition(depth - 1) + ")";
      return choices_.one_in(4) ? "!" + both : both;
    }
    const Value value = one_of(values_);
    const std::string literal = "(" + one_of(value.literals) + ")";
    switch (choices_.below(9)) {
      case 0: return "isPresent(" + value.text + ")";
      case 1: return value.text + " in [" + literal + ", " + one_of(value.literals) + "]";
      case 2: return value.text + " not in [" + literal + "]";
      case 3: return literal + choices_.pick({" < ", " >= "}) + value.text;
      case 4:
        if (!value.text.starts_with("ipAddress"))
          return choices_.pick({"6 / i.mtu > 2", "i.mtu == 1"});
        return value.text + " in ipSubnet(\"" +
               choices_.pick({"10.0.0.0/8", "10.1.0.0/16", "10.2.0.0/15"}) + "\")";
      default:
        return value.text + choices_.pick({" == ", " != ", " < ", " <= ", " > ", " >= "}) + literal;
    }
  }

  std::string measure() {
    return choices_.pick(
        {"length(ms)", "length(ms) * 2", "max(foreach m in ms select m.mtu)",
         "min(foreach m in ms select m.mtu)", "sum(foreach m in ms select length(m.links))",
         "length(foreach m in ms where m.mtu > 1 select m)",
         "min(foreach m in ms where m.mtu > 1 select m.mtu)",
         "max(foreach m in ms where m.mtu < 3 select m.mtu)",
         "length(foreach m in ms select distinct m.mtu)",
         "length(foreach m in ms where m.mtu == max(foreach n in ms select n.mtu) select m)",
         "sum(foreach m in ms select 0.1 * length(m.links))"});
  }

  /// Takes measures that it had, if any.
  void regroup(Sketch& sketch, Texts keys, size_t measures) {
    Texts before = sketch.columns;
    std::erase_if(before,
                  [](const std::string& column) { return column.find("ms") == std::string::npos; });
    sketch.keys = std::move(keys);
    sketch.columns.clear();
    sketch.sort_keys.clear();
    for (size_t k = 0; k < sketch.keys.size(); ++k)
      sketch.columns.push_back(fmt::format("key.c{}", k));
    for (; measures > 0; --measures) {
      sketch.columns.push_back(before.empty() || choices_.one_in(8) ? measure() : one_of(before));
    }
  }

  void sort(Sketch& sketch) {
    if (choices_.one_in(2)) sketch.sort_keys.clear();
    const bool by_all = choices_.one_in(4);
    for (size_t k = 0; k < (by_all ? sketch.columns.size() : 1); ++k) {
      const std::string key = by_all ? sketch.columns[k] : one_of(sketch.columns);
      sketch.sort_keys.insert(sketch.sort_keys.begin(), key + choices_.pick({"", " desc"}));
    }
  }

  void change(Sketch& sketch) {
    switch (choices_.below(12)) {
      case 0:
      case 1: sketch.conditions.push_back(condition(1)); break;
      case 2:
      case 3:
        if (!sketch.conditions.empty()) sketch.conditions[0] = condition(0);
        break;
      case 4:
        if (sketch.columns.size() > 1)
          sketch.columns.erase(sketch.columns.begin() +
                               static_cast<int>(choices_.below(sketch.columns.size())));
        break;
      case 5: sketch.distinct = !sketch.distinct; break;
      case 6: sort(sketch); break;
      case 7: sketch.limit = choices_.pick({"", " limit 2"}); break;
      case 8:
        if (sketch.keys.empty()) {
          sketch.further_loop = "foreach link in i.links\n";
          sketch.columns.emplace_back("link.deviceName");
        } else {
          sketch.having = choices_.pick({"where length(ms) > 1\n", "where length(ms) >= 3\n"});
        }
        break;
      case 9: sketch.columns.push_back("toString(" + one_of(sketch.columns) + ")"); break;
      default:
        sketch.groups_whole = choices_.one_in(3);
        regroup(sketch, {one_of(values_).text}, 1 + choices_.below(2));
    }
  }

  Choices& choices_;
  std::vector<Value> values_;
};

}  // namespace

std::vector<std::string> random_family(Choices& choices) { return FamilyWriter(choices).family(); }

}  // namespace trawl::testing
