#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "value/catalog.h"
#include "value/view.h"

namespace trawl::store {

/// What a view has in memory, on top of a snapshot.
struct Overlay {
  /// Gives a boxed value for each row of a column. It is called once, when the column is first
  /// read, from any thread. What the values point to must be in the arena, or outlast the view. It
  /// may throw, and is then called again by the next reader.
  using Load = std::function<std::vector<Word>(Arena&)>;

  struct Replacement {
    ColumnId column;  ///< A field of a record of the snapshot.
    Load load;
  };

  std::vector<Replacement> replacements;

  /// The catalog with the extensions; null if there are none.
  std::shared_ptr<const Catalog> catalog;
  std::vector<Load> extensions;  ///< The one value of each that the base lacks, in order.

  /// Is given the snapshot's facts about one of its records, and may change them.
  std::function<void(RecordFacts&)> amend_facts;
  /// The facts about an element of an extension's value, if that is a set.
  std::function<std::optional<RecordFacts>(size_t extension, uint32_t row)> extension_facts;
};

/// The overlay's values are laid out as columns, so queries read them as they do a snapshot's. A
/// string that the snapshot has too becomes its word there. Any of those columns can be searched,
/// by an index that is built when first asked for.
std::shared_ptr<const View> with_overlay(std::shared_ptr<const View> base, Overlay overlay);

}  // namespace trawl::store
