// XML: elements of one name in one place are a column, whose values are records, or else leaves.

#include <algorithm>
#include <unordered_map>

#include "base/module_entry.h"
#include "modules/documents.h"
#include "sources/files/columns.h"
#include "sources/files/readers.h"

namespace trawl::sources {
namespace {

using modules::Element;

/// The elements of one name under those of a parent branch.
struct Branch {
  std::string name;
  std::vector<const Element*> elements;
  std::vector<size_t> owners;  ///< For each element, which of the parent's it is in.
  std::vector<Branch> children;
  size_t leaf = 0;  ///< Its place among the columns of text, if it has no children.
};

class TreeReader {
 public:
  explicit TreeReader(const Reading& reading) : reading_(reading) {}

  check::TypedValue read(const Element& root) {
    Branch top{root.name, {&root}, {0}};
    grow(top);
    leaves_ = read_columns(texts_, reading_.source, ',', reading_.arena);
    // A root that only holds rows stands for their list, however many there are.
    const bool only_rows =
        top.children.size() == 1 && (!top.children[0].children.empty() || is_list(top.children[0]));
    const TypedColumn whole = only_rows ? as_lists(top.children[0], 1) : values_of(top);
    if (whole.values[0] == kNull) throw std::runtime_error("it has no value");
    return {whole.field.type, whole.values[0]};
  }

 private:
  void grow(Branch& branch) {
    std::unordered_map<std::string_view, size_t> places;
    for (size_t owner = 0; owner < branch.elements.size(); ++owner) {
      for (const Element& child : branch.elements[owner]->children) {
        const auto [place, is_new] = places.try_emplace(child.name, places.size());
        if (is_new) branch.children.push_back({child.name});
        branch.children[place->second].elements.push_back(&child);
        branch.children[place->second].owners.push_back(owner);
      }
    }
    cells_ += branch.children.size() * branch.elements.size();
    if (branch.children.size() > modules::kMostColumns || cells_ > modules::kMostCells)
      refuse_line(branch.elements[0]->line, "it has more than 1,000 fields or 50,000,000 values");
    if (branch.children.empty()) return add_leaf(branch);
    add_bare_texts(branch);
    for (Branch& child : branch.children) grow(child);
  }

  /// An element with only text, among others that have children, has it as the child `text` too.
  static void add_bare_texts(Branch& branch) {
    Branch texts{"text"};
    for (size_t owner = 0; owner < branch.elements.size(); ++owner) {
      const Element& element = *branch.elements[owner];
      const auto add = [&](const Element& text) {
        texts.elements.push_back(&text);
        texts.owners.push_back(owner);
      };
      if (!element.text.empty()) add(element);
      for (const Element& child : element.children) {
        if (child.name == texts.name) add(child);
      }
    }
    if (texts.elements.empty()) return;
    std::erase_if(branch.children, [&](const Branch& child) { return child.name == texts.name; });
    branch.children.push_back(std::move(texts));
  }

  void add_leaf(Branch& branch) {
    branch.leaf = texts_.size();
    TextColumn& column = texts_.emplace_back(TextColumn{branch.name});
    for (const Element* element : branch.elements)
      column.entries.push_back({element->text, element->line});
  }

  bool is_list(const Branch& branch) const {
    return std::ranges::adjacent_find(branch.owners) != branch.owners.end() ||
           std::ranges::count(reading_.source.lists, branch.name) > 0;
  }

  /// One for each of its elements.
  TypedColumn values_of(const Branch& branch) {
    if (branch.children.empty()) return std::move(leaves_[branch.leaf]);
    const size_t count = branch.elements.size();
    std::vector<TypedColumn> fields;
    for (const Branch& child : branch.children) {
      fields.push_back(is_list(child) ? as_lists(child, count) : as_field(child, count));
      fields.back().field.name = child.name;
    }
    return as_records(fields, count, reading_.types, reading_.arena);
  }

  // These give one for each of the parent's elements.

  TypedColumn as_field(const Branch& branch, size_t owners) {
    const TypedColumn own = values_of(branch);
    TypedColumn spread{own.field, std::vector<Word>(owners, kNull)};
    spread.field.nullable |= own.values.size() < owners;
    for (size_t i = 0; i < own.values.size(); ++i) spread.values[branch.owners[i]] = own.values[i];
    return spread;
  }

  TypedColumn as_lists(const Branch& branch, size_t owners) {
    const TypedColumn own = values_of(branch);
    Type& type = reading_.types.blank() = *reading_.types.list(own.field.type);
    type.nullable_elements = own.field.nullable;
    const std::span<Word> items = allocate_list(reading_.arena, own.values.size()).parts;
    std::ranges::copy(own.values, items.begin());
    TypedColumn lists{{"", &type}, std::vector<Word>(owners)};
    for (size_t owner = 0; owner < owners; ++owner) {
      const auto run = std::ranges::equal_range(branch.owners, owner);
      lists.values[owner] =
          make_list(reading_.arena, items.subspan(run.begin() - branch.owners.begin(), run.size()));
    }
    return lists;
  }

  const Reading& reading_;
  std::vector<TextColumn> texts_;
  std::vector<TypedColumn> leaves_;
  size_t cells_ = 0;
};

}  // namespace

check::TypedValue read_xml_file(const std::string& text, const Reading& reading) {
  Element root;
  module_entry<decltype(trawl_read_xml)>("trawl_xml.so", "trawl_read_xml")(text, root);
  return TreeReader(reading).read(root);
}

}  // namespace trawl::sources
