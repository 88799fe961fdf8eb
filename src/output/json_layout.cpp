#include "output/layouts.h"
#include "value/text_form.h"

namespace trawl::output {
namespace {

Layout object_layout(TypeRef row_type, const std::string& opening, const std::string& closing) {
  Layout layout{.after_row = row_type->fields.empty() ? opening + closing : closing,
                .append_cell = append_json,
                .null_text = "null",
                .quotes_text = true};
  ByteBuffer key;
  for (const Field& field : row_type->fields) {
    key.clear();
    key.append(layout.before_cell.empty() ? opening : ",");
    append_json_string(field.name, key);
    key.push_back(':');
    layout.before_cell.emplace_back(key.view());
  }
  return layout;
}

}  // namespace

Layout json_layout(TypeRef row_type) {
  Layout layout = object_layout(row_type, ",\n{", "}");
  layout.header = "[";
  layout.separator_size = 1;
  layout.footer = "\n]\n";
  layout.footer_if_empty = "]\n";
  return layout;
}

Layout json_lines_layout(TypeRef row_type) { return object_layout(row_type, "{", "}\n"); }

}  // namespace trawl::output
