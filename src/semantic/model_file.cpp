#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/decode_text.h"
#include "base/file_system.h"
#include "base/letter_case.h"
#include "semantic/files.h"
#include "semantic/model.h"

namespace trawl::semantic {
namespace {

constexpr size_t kLargestFile = size_t{4} << 20;

using Node = toml::node;
using Entries = std::vector<std::pair<std::string, const Node*>>;

/// Adds what one file declares to a model. A name that the model has already is hidden from then
/// on.
class ModelReader {
 public:
  ModelReader(Model& model, std::string path) : model_(model), path_(std::move(path)) {}

  void read(std::string_view text) {
    try {
      read_layers(toml::parse(text));
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
  }

 private:
  void read_layers(const Node& file) {
    allow(file, {"physical", "dimensions", "facts", "areas"});
    for (const auto& [name, node] : entries(file, "physical")) add_physical(name, *node);
    std::vector<const Node*> logical;
    for (const auto& [name, node] : entries(file, "dimensions")) {
      add_dimension(name, *logical.emplace_back(node));
    }
    for (const auto& [name, node] : entries(file, "facts")) {
      add_fact(name, *logical.emplace_back(node));
    }
    for (size_t table = first_table_; const Node* node : logical) {
      for (const Node* source : items(*node, "sources")) add_source(table, *source);
      for (const auto& [name, formula] : entries(*node, "derived")) {
        add_column(*formula, table, name,
                   {.kind = Column::Kind::kDerived, .formula = logical_expression(*formula)});
      }
      ++table;
    }
    for (const auto& [name, node] : entries(file, "areas")) add_area(name, *node);
  }

  // TOML.

  std::string place(const toml::source_region& region) const {
    return fmt::format("{}:{}:{}", path_, region.begin.line, region.begin.column);
  }

  [[noreturn]] void fail(const toml::source_region& region, std::string_view reason) const {
    throw Error(Error::Kind::kUsage, fmt::format("{}: {}", place(region), reason));
  }

  /// In the order of the file.
  Entries entries(const Node& table) const {
    if (!table.is_table()) fail(table.source(), "this must be a table");
    Entries all;
    for (const auto& [key, node] : *table.as_table()) all.emplace_back(key.str(), &node);
    std::ranges::sort(all, [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    return all;
  }

  void allow(const Node& table, std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, node] : entries(table)) {
      if (std::ranges::count(keys, key) > 0) continue;
      fail(node->source(),
           fmt::format("`{}` means nothing here; the keys are {}", key, fmt::join(keys, ", ")));
    }
  }

  static const Node* find(const Node& table, std::string_view key) {
    return table.as_table()->get(key);
  }

  const Node& need(const Node& table, std::string_view key) const {
    if (const Node* found = find(table, key)) return *found;
    fail(table.source(), fmt::format("`{}` is missing", key));
  }

  Entries entries(const Node& table, std::string_view key) const {
    return find(table, key) != nullptr ? entries(need(table, key)) : Entries();
  }

  std::vector<const Node*> items(const Node& table, std::string_view key) const {
    std::vector<const Node*> all;
    const Node* list = find(table, key);
    if (list == nullptr) return all;
    if (!list->is_array()) fail(list->source(), fmt::format("`{}` must be an array", key));
    for (const Node& item : *list->as_array()) all.push_back(&item);
    return all;
  }

  const std::string& text(const Node& node) const {
    if (!node.is_string()) fail(node.source(), "this must be a string");
    return node.as_string()->get();
  }

  // Names.

  template <class Named>
  size_t newest(const std::vector<Named>& all, std::string_view name, const Node& node,
                std::string_view what) const {
    for (size_t i = all.size(); i-- > 0;) {
      if (equal_ignoring_case(all[i].name, name)) return i;
    }
    fail(node.source(), fmt::format("there is no {} `{}`", what, name));
  }

  ColumnId column(std::string_view name, const Node& node) const {
    const size_t table =
        newest(model_.tables, name.substr(0, name.find('.')), node, "dimension or fact");
    const ColumnId id = newest(model_.columns, name, node, "column");
    if (model_.columns[id].table == table) return id;
    fail(node.source(), fmt::format("there is no column `{}`", name));
  }

  void require_plain(std::string_view name, const Node& node) const {
    if (name.empty() || name.find_first_of(".*") != name.npos)
      fail(node.source(), fmt::format("`{}` cannot be a name: it is empty, or has . or *", name));
  }

  Expr expression(const Node& node) const {
    try {
      return parse_expression(text(node));
    } catch (const Mistake& mistake) {
      fail(node.source(), mistake.what());
    }
  }

  void look_up(Expr& expr, const Node& node) const {
    for (Expr& arg : expr.args) look_up(arg, node);
    if (expr.kind != Expr::Kind::kName) return;
    expr.kind = Expr::Kind::kColumn;
    expr.index = column(expr.text, node);
    expr.text = model_.columns[expr.index].name;
  }

  Expr logical_expression(const Node& node) const {
    Expr expr = expression(node);
    look_up(expr, node);
    return expr;
  }

  // The physical layer.

  void add_physical(const std::string& name, const Node& node) {
    allow(node, {"query", "declarations", "source"});
    const Node* source = find(node, "source");
    const Node* declarations = find(node, "declarations");
    if ((source == nullptr) == (find(node, "query") == nullptr))
      fail(node.source(), "give either `query` or `source`");
    model_.physical.push_back({name, declarations != nullptr ? text(*declarations) + '\n' : "",
                               source != nullptr ? rows_of_extension(text(*source))
                                                 : '(' + text(need(node, "query")) + "\n  )",
                               place(node.source())});
  }

  // The logical layer.

  size_t add_table(const std::string& name, const Node& node) {
    require_plain(name, node);
    for (const LogicalTable& other : std::span(model_.tables).subspan(first_table_)) {
      if (equal_ignoring_case(other.name, name))
        fail(node.source(), fmt::format("`{}` is taken", name));
    }
    model_.tables.push_back({name});
    return model_.tables.size() - 1;
  }

  ColumnId add_column(const Node& node, size_t table, const std::string& name, Column column) {
    require_plain(name, node);
    column.table = table;
    column.name = model_.tables[table].name + '.' + name;
    for (const Column& other : model_.columns) {
      if (other.table == table && equal_ignoring_case(other.name, column.name))
        fail(node.source(), fmt::format("`{}` is taken", column.name));
    }
    model_.columns.push_back(std::move(column));
    return model_.columns.size() - 1;
  }

  void add_level(const Node& node, size_t table, const std::string& name, double size) {
    std::vector<LogicalTable::Level>& levels = model_.tables[table].levels;
    levels.push_back({add_column(node, table, name, {.level = levels.size()}), size});
  }

  void add_dimension(const std::string& name, const Node& node) {
    allow(node, {"levels", "calendar", "sources"});
    const size_t table = add_table(name, node);
    if (const Node* calendar = find(node, "calendar"); calendar && calendar->value_or(false)) {
      allow(node, {"calendar"});
      model_.tables[table].is_calendar = true;
      for (const auto& [level, size] :
           {std::pair("Year", 1), {"Quarter", 4}, {"Month", 12}, {"Day", 365}, {"Snapshot", 1000}})
        add_level(node, table, level, size);
      return;
    }
    for (const Node* level : items(node, "levels")) {
      allow(*level, {"name", "size", "attributes"});
      const double size = need(*level, "size").value_or(0.0);
      if (size < 1) fail(level->source(), "`size` is the number of the level's members");
      add_level(*level, table, text(need(*level, "name")), size);
      for (const Node* attribute : items(*level, "attributes")) {
        add_column(*attribute, table, text(*attribute),
                   {.level = model_.tables[table].levels.size() - 1});
      }
    }
    if (model_.tables[table].levels.empty()) fail(node.source(), "a dimension needs `levels`");
  }

  void add_fact(const std::string& name, const Node& node) {
    allow(node, {"measures", "derived", "sources"});
    const size_t table = add_table(name, node);
    for (const auto& [measure, rule] : entries(node, "measures")) {
      const auto* named = std::ranges::find(kRuleNames, text(*rule));
      if (named == std::end(kRuleNames))
        fail(rule->source(), fmt::format("the rules are {}", fmt::join(kRuleNames, ", ")));
      add_column(*rule, table, measure,
                 {.kind = Column::Kind::kMeasure, .rule = static_cast<Rule>(named - kRuleNames)});
    }
  }

  void add_source(size_t table, const Node& node) {
    allow(node, {"table", "columns", "where", "history"});
    const Node& physical = need(node, "table");
    Source source{.table = newest(model_.physical, text(physical), physical, "physical table"),
                  .place = place(node.source())};
    if (const Node* filter = find(node, "where")) source.filter = expression(*filter);
    if (const Node* history = find(node, "history")) {
      source.history = newest(model_.tables, text(*history), *history, "calendar");
      if (!model_.tables[*source.history].is_calendar)
        fail(history->source(), "`history` names a calendar");
    }
    for (const auto& [name, value] : entries(need(node, "columns"))) {
      if (value->is_table()) {
        for (const auto& [inner, part] : entries(*value))
          map_column(source, table, fmt::format("{}.{}", name, inner), *part);
      } else {
        map_column(source, table, name, *value);
      }
    }
    model_.tables[table].sources.push_back(std::move(source));
  }

  void map_column(Source& source, size_t table, const std::string& name, const Node& node) const {
    const bool is_own = name.find('.') == name.npos;
    const ColumnId id = column(is_own ? model_.tables[table].name + '.' + name : name, node);
    const Column& mapped = model_.columns[id];
    const bool of_dimension = !model_.tables[table].levels.empty();
    if (mapped.table != table && (of_dimension || mapped.kind != Column::Kind::kAttribute))
      fail(node.source(), fmt::format("{} cannot come from this source", mapped.name));
    const auto is_beside = [&](const auto& other) {
      return model_.columns[other.first].table == mapped.table;
    };
    if (model_.is_in_calendar(id) && (mapped.level == kSnapshot || source.history == mapped.table ||
                                      std::ranges::any_of(source.columns, is_beside))) {
      fail(node.source(), "give a calendar either `history` or its finest column, up to Day");
    }
    if (!source.columns.emplace(id, expression(node)).second)
      fail(node.source(), fmt::format("{} is given twice", mapped.name));
  }

  // The presentation layer.

  Audience audience(const Node& node) const {
    if (find(node, "roles") == nullptr) return {};
    std::vector<std::string> roles;
    for (const Node* role : items(node, "roles")) roles.push_back(text(*role));
    return {roles};
  }

  void add_area(const std::string& name, const Node& node) {
    allow(node, {"tables", "roles", "filters"});
    require_plain(name, node);
    SubjectArea area{name, audience(node)};
    for (const auto& [table, value] : entries(need(node, "tables"))) present(area, table, *value);
    for (const auto& [role, value] : entries(node, "filters")) {
      const Expr& filter = area.row_filters[role] = logical_expression(*value);
      // AGO would read past a filter on time.
      if (filter.has([&](const Expr& part) {
            return part.kind == Expr::Kind::kColumn &&
                   (model_.columns[part.index].kind != Column::Kind::kAttribute ||
                    model_.is_in_calendar(part.index));
          }))
        fail(value->source(), "a row filter cannot test a measure or a calendar");
    }
    std::erase_if(model_.areas,
                  [&](const SubjectArea& old) { return equal_ignoring_case(old.name, name); });
    model_.areas.push_back(std::move(area));
  }

  void present(SubjectArea& area, const std::string& table, const Node& node) const {
    require_plain(table, node);
    if (node.is_string()) {
      const size_t logical = newest(model_.tables, text(node), node, "dimension or fact");
      for (ColumnId id = 0; id < model_.columns.size(); ++id) {
        const Column& each = model_.columns[id];
        if (each.table == logical)
          area.items.push_back({table, each.name.substr(each.name.find('.') + 1), id});
      }
      return;
    }
    if (node.is_array()) {
      for (const Node& part : *node.as_array()) present(area, table, part);
      return;
    }
    for (const auto& [name, value] : entries(node)) {
      require_plain(name, *value);
      if (value->is_table()) allow(*value, {"column", "roles"});
      const Node& target = value->is_table() ? need(*value, "column") : *value;
      area.items.push_back({table, name, column(text(target), target),
                            value->is_table() ? audience(*value) : Audience{}});
    }
  }

  Model& model_;
  std::string path_;
  size_t first_table_ = model_.tables.size();
};

}  // namespace

Model read_model(const std::string& path) {
  Model model;
  ModelReader(model, "<built-in model>").read(built_in_file("network.toml"));
  if (path.empty()) return model;
  std::string bytes = local_files().open(path).read_rest(kLargestFile + 1);
  if (bytes.size() > kLargestFile) throw Error(Error::Kind::kUsage, path + " is larger than 4 MB");
  ModelReader(model, path).read(decode_text(std::move(bytes)));
  return model;
}

}  // namespace trawl::semantic
