#include <algorithm>
#include <utility>

#include "random/forms.h"
#include "random/generators.h"

// Each choice is made in a statement of its own, so that their order is the same on any compiler.

namespace trawl::testing {
namespace {

using Type = std::string;

struct Name {
  std::string text;
  Type type;
};

struct Function {
  Name result;
  std::vector<Type> parameters;
};

class QueryWriter {
 public:
  explicit QueryWriter(Choices& choices) : choices_(choices) {}

  std::string query() {
    std::string text;
    for (size_t count = choices_.below(3); count > 0; --count)
      text += choices_.part([&] { return declaration(); });
    const int depth = 2 + static_cast<int>(choices_.below(2));
    const std::vector<Type> columns = {any_type(), scalar_type()};
    const auto table = [&] {
      joining_ = choices_.one_in(3);
      return comprehension(depth, [&] {
        const std::string first = expression(columns[0], depth - 1);
        return "{x: " + first + ", y: " + expression(columns[1], depth - 1) + "}";
      });
    };
    text += choices_.part(table);
    return choices_.one_in(10) ? text + " + " + choices_.part(table) : text;
  }

 private:
  Type scalar_type() {
    return choices_.pick({"i", "s", "i", "s", "b", "p", "n", "a", "o", "f", "u"});
  }

  /// Mostly one that something in scope has.
  Type element_type() {
    if (!scope_.empty() && choices_.below(2) == 1)
      return {scope_[choices_.below(scope_.size())].type.back()};
    return choices_.one_in(4) ? choices_.pick({"D", "I", "L"}) : scalar_type();
  }

  Type any_type() {
    const bool collection = choices_.one_in(4);
    return (collection ? "[" : "") + (choices_.one_in(8) ? element_type() : scalar_type());
  }

  static std::string written(const Type& type) {
    const std::string name(type_name(type.back()));
    return type.size() == 1 ? name : "Bag<" + name + ">";
  }

  std::string new_name() { return "v" + std::to_string(++names_); }

  std::string declaration() {
    Function function{{"f" + std::to_string(functions_.size()), any_type()}};
    std::string head;
    const size_t constants = scope_.size();
    for (size_t count = choices_.below(3); count > 0; --count) {
      const Type type = choices_.one_in(3) ? any_type() : element_type();
      function.parameters.push_back(type);
      scope_.push_back({new_name(), type});
      head += (head.empty() ? "(" : ", ") + scope_.back().text;
      if (choices_.one_in(3)) head += ": " + written(type);
    }
    const std::string body = expression(function.result.type, 2);
    scope_.resize(constants);
    recent_.clear();
    if (head.empty()) scope_.push_back(function.result);
    functions_.push_back(function);
    return function.result.text + head + (head.empty() ? "" : ")") + " = " + body + ";\n";
  }

  /// The variables from number `first` on, and the paths from them; only of `type`, if it is given.
  std::vector<Name> names(const Type& type, size_t first = 0) const {
    std::vector<Name> found;
    for (size_t i = scope_.size(); i-- > first;) {
      found.push_back(scope_[i]);
      for (const Path& path : paths()) {
        if (scope_[i].type == Type{path.owner})
          found.push_back({scope_[i].text + Type(path.text), Type(path.type)});
      }
    }
    std::erase_if(found, [&](const Name& name) { return !type.empty() && name.type != type; });
    return found;
  }

  std::string leaf(const Type& type) {
    if (choices_.one_in(40)) return "(null : " + written(type) + ")";
    const std::vector<Name> known = names(type);
    if (!known.empty() && !choices_.one_in(5)) return known[choices_.below(known.size())].text;
    std::vector<Form> forms;
    std::ranges::copy_if(literal_forms(), std::back_inserter(forms),
                         [&](const Form& f) { return f.type == type; });
    if (!forms.empty()) return std::string(forms[choices_.below(forms.size())].text);
    if (!known.empty()) return known[0].text;
    if (type.size() == 2) return "[" + leaf(type.substr(1)) + "]";
    if (type == "D" || type == "I" || type == "L")
      return "maxBy(" + leaf("[" + type) + ", isPresent)";
    return "(null : " + written(type) + ")";
  }

  std::string expression(const Type& type, int depth) {
    return choices_.part([&] { return any_form(type, depth); });
  }

  std::string any_form(const Type& type, int depth) {
    if (depth <= 0 || choices_.below(4) == 0) return leaf(type);
    if (type.size() == 2 && choices_.below(3) > 0) {
      return comprehension(depth, [&] { return expression(type.substr(1), depth - 1); });
    }
    // Repeating an expression gives the optimizer something to share.
    for (const Name& earlier : recent_) {
      if (earlier.type == type && choices_.one_in(5)) return earlier.text;
    }
    for (const Function& function : functions_) {
      if (function.result.type == type && choices_.one_in(2)) return call(function, depth);
    }
    std::vector<Form> forms;
    const Type generic = type.size() == 1 ? "T" : "[T";
    const bool general = choices_.one_in(4);
    for (const Form& form : compound_forms()) {
      if (form.type == (general ? generic : type)) forms.push_back(form);
    }
    if (forms.empty()) return leaf(type);
    const Form form = forms[choices_.below(forms.size())];
    std::string text = fill(form.text, general ? Type{type.back()} : element_type(), depth);
    recent_.push_back({text, type});
    return text;
  }

  std::string call(const Function& function, int depth) {
    std::string text = function.result.text + "(";
    for (const Type& type : function.parameters) {
      text += text.ends_with('(') ? "" : ", ";
      text += expression(type, depth - 1);
    }
    return text + ")";
  }

  std::string fill(std::string_view form, const Type& t, int depth) {
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      const char sigil = form[i];
      if (sigil != '$' && sigil != '@') {
        text += sigil;
        continue;
      }
      const bool collection = form[++i] == '[';
      const char letter = form[i += collection ? 1 : 0];
      const Type element = letter == 'T' ? t : letter == 'U' ? scalar_type() : Type{letter};
      // A collection as an operand is nearly the whole point of its form, so it keeps the depth.
      const int inner =
          sigil == '@' ? 0 : depth - (collection && choices_.one_in(2) && ++deep_ < 4 ? 0 : 1);
      text += expression((collection ? "[" : "") + element, inner);
    }
    return text;
  }

  template <class Select>
  std::string comprehension(int depth, Select select) {
    const size_t outer = scope_.size();
    const std::vector<Name> recent = recent_;
    const bool was_list = std::exchange(all_lists_, true);
    const bool joins = std::exchange(joining_, false) || (outer > 0 && choices_.one_in(8));
    std::string text =
        "(" + choices_.part([&] { return joins ? join(depth, outer) : loop(depth); });
    for (size_t count = choices_.below(joins ? 2 : depth + 2); count > 0; --count) {
      text += choices_.part([&] {
        const size_t kind = choices_.below(13);
        if (kind == 0) return std::string();
        return "\n" +
               (kind == 12 ? group(depth, outer, recent) : qualifier(kind - 1, depth, outer));
      });
    }
    text += choices_.one_in(6) ? "\nselect distinct (" : "\nselect (";
    text += select() + ")";
    const bool sorted = choices_.one_in(5);
    for (size_t key = 0, keys = sorted ? 1 + choices_.below(2) : 0; key < keys; ++key) {
      text += (key == 0 ? " order by " : ", ") + expression(any_type(), 1);
      text += choices_.pick({"", " desc"});
    }
    scope_.resize(outer);
    recent_ = recent;
    const bool is_list = std::exchange(all_lists_, was_list) || sorted;
    if (is_list && choices_.one_in(sorted ? 2 : 5)) text += " limit " + leaf("i");
    return text + ")";
  }

  std::string loop(int depth) {
    std::vector<Name> sources = names("");
    std::erase_if(sources, [](const Name& name) { return name.type.size() == 1; });
    Name source{"network.devices", "[D"};
    const size_t kind = choices_.below(8);
    if (kind >= 4 && !sources.empty()) {
      source = sources[std::min(choices_.below(sources.size()), choices_.below(sources.size()))];
    } else if (kind >= 2) {
      source.type = "[" + (choices_.one_in(6) ? "V" : element_type());
      source.text = expression(source.type, depth - 1);
    }
    all_lists_ = all_lists_ && source.text.find('.') != std::string::npos &&
                 source.text.find('(') == std::string::npos;
    std::string text = "foreach " + scope_.emplace_back(new_name(), source.type.substr(1)).text +
                       " in " + source.text;
    if (source.type == "[V" && !choices_.one_in(6)) {
      text += " where isPresent(" + scope_.back().text + ".afts.ipv4Unicast)";
    }
    return text;
  }

  /// Two walks down from `network`, with tests along the second that tie it to the first.
  std::string join(int depth, size_t outer) {
    std::string text;
    const bool routes = choices_.one_in(3);
    for (size_t walk = outer == 0 ? 0 : 1; walk < 2; ++walk) {
      text += "foreach " + scope_.emplace_back(new_name(), "D").text + " in network.devices\n";
      for (size_t steps = (routes ? 2 : 0) + choices_.below(routes ? 2 : 3); steps > 0; --steps) {
        if (walk == 1 && choices_.one_in(2))
          text += qualifier(choices_.one_in(2) ? 8 : choices_.below(8), depth - 1, outer) + "\n";
        text += step_down(routes);
      }
    }
    return text + qualifier(8, depth, outer);
  }

  std::string step_down(bool routes) {
    const Name above = scope_.back();
    const auto leads_on = [&](const Path& path) {
      return above.type == Type{path.owner} && path.type.size() == 2 &&
             std::string_view(routes ? "VRH" : "IK").find(path.type[1]) != std::string_view::npos;
    };
    const auto path = std::ranges::find_if(paths(), leads_on);
    if (path == paths().end()) return "";
    const std::string guard =
        above.type == "V" ? "where isPresent(" + above.text + ".afts.ipv4Unicast) " : "";
    return guard + "foreach " + scope_.emplace_back(new_name(), Type{path->type[1]}).text + " in " +
           above.text + Type(path->text) + "\n";
  }

  std::string qualifier(size_t kind, int depth, size_t outer) {
    if (kind < 2) return "where " + expression("b", depth - 1);
    if (kind < 5) return loop(depth);
    if (kind < 7) {
      const Type type = any_type();
      const std::string value = expression(type, depth - 1);
      return "let " + scope_.emplace_back(new_name(), type).text + " = " + value;
    }
    std::vector<Name> own = names("", kind == 7 ? outer : scope_.size() - 1);
    const auto is_compound = [](const Name& name) {
      return name.type.size() == 2 || std::isupper(name.type[0]) != 0;
    };
    if (kind > 7 && !std::ranges::all_of(own, is_compound) && !choices_.one_in(6))
      std::erase_if(own, is_compound);
    const Name subject = own[choices_.below(own.size())];
    if (kind == 7) return "where isPresent(" + subject.text + ")";
    // A join, most of the time: something of the latest variable against something earlier.
    const Name latest = scope_.back();
    scope_.pop_back();
    const std::vector<Name> recent = std::exchange(recent_, {});
    const bool within = subject.type == "a" || (subject.type == "n" && choices_.one_in(2));
    const bool around = subject.type == "n" && !within && choices_.one_in(2);
    const std::string value = expression(within   ? "n"
                                         : around ? "a"
                                                  : subject.type,
                                         static_cast<int>(choices_.below(2)));
    scope_.push_back(latest);
    recent_ = recent;
    // A key that is computed, and may raise.
    std::string key = subject.text;
    if (choices_.one_in(4)) {
      if (subject.type == "s") key = "toLowerCase(" + key + ")";
      if (subject.type == "i") key = "(2 / " + key + ")";
      if (subject.type == "n") key = "ipSubnet(address(" + key + "), length(" + key + ") - 8)";
    }
    if (around) return "where " + value + " in " + key;
    return "where " + key + (within ? " in " : choices_.one_in(5) ? " != " : " == ") + value;
  }

  std::string group(int depth, size_t outer, const std::vector<Name>& recent) {
    const Type member = element_type();
    const Type key = any_type();
    std::string text = "group " + expression(member, depth - 2) + " as ";
    const std::string by = expression(key, depth - 1);
    scope_.resize(outer);
    recent_ = recent;
    all_lists_ = false;
    text += scope_.emplace_back(new_name(), "[" + member).text + " by " + by + " as ";
    return text + scope_.emplace_back(new_name(), key).text;
  }

  Choices& choices_;
  std::vector<Name> scope_;
  std::vector<Name> recent_;  ///< Expressions whose variables are all still in scope.
  std::vector<Function> functions_;
  size_t names_ = 0;
  size_t deep_ = 0;
  bool joining_ = false;
  bool all_lists_ = true;  ///< Whether the present comprehension is certain to be a List.
};

}  // namespace

std::string random_query(Choices& choices) { return QueryWriter(choices).query(); }

}  // namespace trawl::testing
