#include "semantic/sql.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace trawl::semantic {

bool Expr::operator==(const Expr& other) const {
  return kind == other.kind && text == other.text && index == other.index && args == other.args;
}

std::optional<int64_t> whole_number(const Expr& literal) {
  if (literal.kind != Expr::Kind::kInteger && literal.kind != Expr::Kind::kString)
    return std::nullopt;
  int64_t number = 0;
  const char* end = literal.text.data() + literal.text.size();
  const auto [stop, error] = std::from_chars(literal.text.data(), end, number);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

std::string to_string(const Expr& expr) {
  if (expr.kind == Expr::Kind::kString) return '\'' + expr.text + '\'';
  if (expr.kind != Expr::Kind::kCall) return expr.text;
  if (expr.is_order_term()) return to_string(expr.args[0]);
  const auto is_symbol = [](const Expr& call) {
    return call.kind == Expr::Kind::kCall && std::ispunct(static_cast<uint8_t>(call.text[0])) != 0;
  };
  std::vector<std::string> args;
  args.reserve(expr.args.size());
  for (const Expr& arg : expr.args)
    args.push_back(is_symbol(expr) && is_symbol(arg) ? '(' + to_string(arg) + ')' : to_string(arg));
  if (!is_symbol(expr)) return fmt::format("{}({})", expr.text, fmt::join(args, ", "));
  return args.size() == 1 ? expr.text + args[0]
                          : fmt::to_string(fmt::join(args, ' ' + expr.text + ' '));
}

}  // namespace trawl::semantic
