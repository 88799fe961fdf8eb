#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/source.h"

namespace trawl::syntax {

/// A `/** ... */` comment, without its stars.
struct DocComment {
  struct Tag {
    std::string name;  ///< Without the `@`.
    std::string text;
  };

  std::string text;  ///< What comes before the first tag.
  std::vector<Tag> tags;

  /// The text of the first tag of that name, such as "intent"; otherwise empty.
  std::string_view tag(std::string_view name) const;
};

/// The first doc comment of a file that has been lexed, which describes the query; or an empty one.
DocComment first_doc_comment(const SourceFile& file);

}  // namespace trawl::syntax
