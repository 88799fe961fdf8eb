#pragma once

#include <memory>
#include <span>

#include "exec/aggregation.h"

namespace trawl::exec {

/// Finds elements by key, in the collections of all the rows of the frame that it was built for.
/// Safe on many threads at once.
class Index {
 public:
  virtual ~Index() = default;

  /// For each row, writes the list of matches in collection number `collections[row]`.
  virtual void find(Vector collections, std::span<const Vector> values, std::span<Word> out,
                    Arena& arena) const = 0;
};

/// From an aggregation without keys that keeps all of an address or subnet, and all elements.
std::shared_ptr<const Index> make_prefix_index(const Aggregates& lists, plan::IndexKind kind,
                                               TypeRef key_type, TypeRef value_type, Arena& arena);

/// Builds an index over each row's collection. Its words are only for `lookup_node`.
/// If it is `narrowing` and a key raises, it finds every element for any value.
NodePtr index_node(Aggregation aggregation, plan::IndexKind kind, TypeRef value_type,
                   bool narrowing);

/// The list of matches for each row. Where the collection is empty the values are not evaluated,
/// just as a loop would not have.
NodePtr lookup_node(NodePtr index, Nodes values);

}  // namespace trawl::exec
