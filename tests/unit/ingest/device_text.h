#pragma once

#include <string>
#include <vector>

#include "ingest/ingest.h"
#include "value/defaults.h"
#include "value/text_form.h"

namespace trawl::ingest {

/// Adds the text of each value at a path such as `devices.platform.os`, going through lists.
inline void collect(const View& view, TypeRef type, Word word, std::string_view path,
                    std::vector<std::string>& texts) {
  Arena arena;
  if (path.empty() || word == kNull) {
    texts.push_back(to_text(view, type, word));
  } else if (type->is_collection()) {
    for (const Word item : elements_of(view, word, arena)) {
      collect(view, type->element, item, path, texts);
    }
  } else {
    const std::string_view name = path.substr(0, path.find('.'));
    const size_t field = stored_field_index(type, name);
    collect(view, stored_field(type, field).type, field_of(view, word, field, arena),
            path.substr(std::min(name.size() + 1, path.size())), texts);
  }
}

inline std::vector<std::string> texts_at(const Opened& opened, std::string_view path) {
  const View& view = *opened.snapshot;
  std::vector<std::string> texts;
  collect(view, view.info(column_of(view.network())).type, view.network(), path, texts);
  return texts;
}

inline std::vector<std::string> notes_of(const Opened& opened) {
  std::vector<std::string> texts;
  texts.reserve(opened.report.notes.size());
  for (const Note& note : opened.report.notes) texts.push_back(to_string(note));
  return texts;
}

}  // namespace trawl::ingest
