#include "engine/sets/loaded_set.h"

#include <algorithm>

#include "value/compare.h"

namespace trawl::engine {
namespace {

Word text(Arena& arena, std::string_view bytes) {
  return make_bytes(arena, bytes, is_plain_text(bytes));
}

Word tags_with(const Notes& notes, Word own, Arena& arena) {
  std::vector<std::string> tags;
  for (const Word tag : boxed_items(own)) tags.emplace_back(bytes_of(tag));
  tags = notes.tags_given(std::move(tags));
  const NewWords list = allocate_list(arena, tags.size());
  std::ranges::transform(tags, list.parts.begin(),
                         [&](const std::string& tag) { return text(arena, tag); });
  return list.word;
}

Word attributes_with(const Notes& notes, Word own, Arena& arena) {
  std::map<std::string, std::string> attributes = notes.attributes;
  for (const Word attribute : boxed_items(own))
    attributes.emplace(bytes_of(boxed_fields(attribute)[0]), bytes_of(boxed_fields(attribute)[1]));
  const NewWords list = allocate_list(arena, attributes.size());
  std::ranges::transform(attributes, list.parts.begin(), [&](const auto& attribute) {
    const NewWords record = allocate_record(arena, 2);
    record.parts[0] = text(arena, attribute.first);
    record.parts[1] = text(arena, attribute.second);
    return record.word;
  });
  return list.word;
}

/// Null unless the snapshot has a location of that name.
Word location_id(const View& snapshot, std::string_view name, Arena& arena) {
  const ColumnId names = *find_column(snapshot, "locations.name");
  std::vector<Word> all(snapshot.info(names).rows);
  snapshot.read_run(names, 0, all, arena);
  const auto found = std::ranges::find(all, snapshot.find_text(name).value_or(kNull));
  Word id = kNull;
  if (found != all.end())
    snapshot.read_run(*find_column(snapshot, "locations.id"), found - all.begin(), {&id, 1}, arena);
  return id;
}

/// The same value, with no list or record left in the snapshot.
Word boxed(const View& snapshot, TypeRef type, Word word, Arena& arena) {
  if (!type->is_collection() && !type->is(TypeKind::kRecord)) return word;
  if (type->is_collection()) {
    const std::span<const Word> items = elements_of(snapshot, word, arena);
    const NewWords list = allocate_list(arena, items.size());
    for (size_t i = 0; i < items.size(); ++i)
      list.parts[i] = boxed(snapshot, type->element, items[i], arena);
    return list.word;
  }
  const NewWords record = allocate_record(arena, type->fields.size());
  for (size_t i = 0; i < record.parts.size(); ++i)
    record.parts[i] = field_of(snapshot, word, i, arena);
  return record.word;
}

}  // namespace

LoadedSet::LoadedSet(const state::Records& records, SetVersion version,
                     std::shared_ptr<const TableSchema> schema)
    : version_(std::move(version)), schema_(std::move(schema)) {
  JsonReader reader(JsonReader::Rules::kArgument);
  records.for_each(version_.name, [&](state::Record record) {
    const std::string body = std::exchange(record.body, {});
    Entry& entry = entries_.emplace_back(Entry{std::move(record)});
    if (schema_) {
      entry.row = read_row(reader, *schema_, body, arena_);
    } else {
      entry.notes = Notes::from_json(body);
    }
  });
  if (schema_) {
    sort_rows();
  } else {
    for (const Entry& entry : entries_) by_name_[entry.record.key] = &entry;
  }
}

void LoadedSet::sort_rows() {
  const auto is_before = [&](const Entry& a, const Entry& b) {
    for (const size_t column : schema_->key()) {
      const auto order = compare_values(no_snapshot(), schema_->row_type()->fields[column].type,
                                        boxed_fields(a.row)[column], boxed_fields(b.row)[column]);
      if (order != 0) return order < 0;
    }
    return false;
  };
  // Keys that are one string come sorted.
  if (!std::ranges::is_sorted(entries_, is_before)) std::ranges::sort(entries_, is_before);
}

template <class Change>
void LoadedSet::replace(std::string_view field, store::Overlay& overlay, const View& snapshot,
                        Change change) const {
  const ColumnId records = *find_column(snapshot, version_.name);
  const std::optional<size_t> index = snapshot.info(records).type->find(field);
  if (!index) return;
  const ColumnId column = snapshot.field_column(records, *index);
  overlay.replacements.push_back(
      {column, [self = shared_from_this(), &snapshot, column, change](Arena& arena) {
         const ColumnInfo info = snapshot.info(column);
         std::vector<Word> names(info.rows);
         std::vector<Word> values(info.rows);
         snapshot.read_run(*find_column(snapshot, self->version_.name + ".name"), 0, names, arena);
         snapshot.read_run(column, 0, values, arena);
         for (size_t row = 0; row < values.size(); ++row) {
           values[row] = boxed(snapshot, info.type, values[row], arena);
           const auto noted = self->by_name_.find(bytes_of(names[row]));
           if (noted != self->by_name_.end())
             values[row] = change(noted->second->notes, values[row], arena);
         }
         return values;
       }});
}

void LoadedSet::add_to(store::Overlay& overlay, const View& snapshot) const {
  if (schema_) {
    overlay.extensions.emplace_back([self = shared_from_this()](Arena& arena) {
      const NewWords rows = allocate_list(arena, self->entries_.size());
      std::ranges::transform(self->entries_, rows.parts.begin(), &Entry::row);
      return std::vector{rows.word};
    });
  } else if (!entries_.empty()) {
    replace("tagNames", overlay, snapshot, tags_with);
    replace("attributes", overlay, snapshot, attributes_with);
    replace("locationName", overlay, snapshot, [](const Notes& notes, Word own, Arena& arena) {
      return notes.location ? text(arena, *notes.location) : own;
    });
    replace("locationId", overlay, snapshot,
            [&snapshot](const Notes& notes, Word own, Arena& arena) {
              return notes.location ? location_id(snapshot, *notes.location, arena) : own;
            });
  }
}

std::optional<RecordFacts> LoadedSet::facts(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(facts_of(*found->second));
}

RecordFacts LoadedSet::facts_of(const Entry& entry) const {
  const state::Record& record = entry.record;
  return {version_.name, record.key, record.generation, record.updated, record.expires};
}

}  // namespace trawl::engine
