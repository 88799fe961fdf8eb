#include <pugixml.hpp>
#include <stdexcept>

#include "base/blanks.h"
#include "base/line_counter.h"
#include "modules/documents.h"

namespace trawl::modules {
namespace {

constexpr int kDeepest = 100;

std::string local_name(std::string_view name) {
  return std::string(name.substr(name.find(':') + 1));
}

Element element_of(pugi::xml_node node, LineCounter& lines, int depth) {
  Element element{local_name(node.name()), lines.line_at(node.offset_debug())};
  if (depth > kDeepest) {
    throw std::runtime_error("line " + std::to_string(element.line) +
                             ": the elements are nested more than 100 deep");
  }
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    if (name != "xmlns" && !name.starts_with("xmlns:") && !name.starts_with("xsi:"))
      element.children.push_back({local_name(name), element.line, attribute.value()});
  }
  std::string text;
  for (const pugi::xml_node child : node.children()) {
    if (child.type() == pugi::node_element) {
      element.children.push_back(element_of(child, lines, depth + 1));
    } else {
      text += child.value();
    }
  }
  if (element.children.empty()) {
    element.text = trim(text);
  } else if (!trim(text).empty()) {
    element.children.push_back({"text", element.line, std::string(trim(text))});
  }
  return element;
}

}  // namespace
}  // namespace trawl::modules

void trawl_read_xml(const std::string& text, trawl::modules::Element& root) {
  pugi::xml_document document;
  trawl::LineCounter lines(text);
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    throw std::runtime_error(
        "line " + std::to_string(lines.line_at(std::min<size_t>(result.offset, text.size()))) +
        ": this XML is malformed: " + result.description());
  }
  root = trawl::modules::element_of(document.document_element(), lines, 0);
  if (!document.document_element().next_sibling().empty())
    throw std::runtime_error("this XML has more than one root element");
}
