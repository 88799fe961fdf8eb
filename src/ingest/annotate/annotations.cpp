#include "ingest/annotate/annotations.h"

#include <algorithm>

#include "ingest/record_builder.h"
#include "value/catalog.h"
#include "value/defaults.h"

namespace trawl::ingest {
namespace {

/// A boxed record of the data model, with its type.
struct Record {
  TypeRef type;
  Word word;

  Record operator[](std::string_view field) const {
    const size_t index = stored_field_index(type, field);
    return {stored_field(type, index).type, boxed_fields(word)[index]};
  }

  /// Makes this a copy that differs in one field, since the original may be shared.
  void replace(std::string_view field, Word value, Arena& arena) {
    const NewWords copy = allocate_record(arena, stored_field_count(type));
    std::copy_n(boxed_fields(word), copy.parts.size(), copy.parts.begin());
    copy.parts[stored_field_index(type, field)] = value;
    word = copy.word;
  }

  /// Adds to a field that is a list.
  void append(std::string_view field, std::span<const Word> items, Arena& arena) {
    const std::span<const Word> old = boxed_items((*this)[field].word);
    const NewWords list = allocate_list(arena, old.size() + items.size());
    std::ranges::copy(items, std::ranges::copy(old, list.parts.begin()).out);
    replace(field, list.word, arena);
  }
};

void apply_inventory(const Inventory& inventory, Record& device, Arena& arena) {
  std::vector<std::string_view> names{bytes_of(device["name"].word)};
  for (const Word name : boxed_items(device["system"]["hostNames"].word))
    names.push_back(bytes_of(name));
  const Inventory::Entry* entry = inventory.match(names);
  if (entry == nullptr) return;
  if (!entry->site.empty()) {
    device.replace("locationName", make_bytes(arena, entry->site), arena);
    device.replace("locationId", make_bytes(arena, entry->site), arena);
  }
  std::vector<Word> tags;
  for (const std::string& tag : entry->tags) {
    const std::span<const Word> old = boxed_items(device["tagNames"].word);
    if (std::ranges::count(old, tag, bytes_of) == 0) tags.push_back(make_bytes(arena, tag));
  }
  device.append("tagNames", tags, arena);
}

void add_locations(std::set<std::string> sites, Record& network, Arena& arena) {
  const Record known = network["locations"];
  for (const Word location : boxed_items(known.word)) {
    sites.erase(std::string(bytes_of(Record{known.type->element, location}["name"].word)));
  }
  std::vector<Word> locations;
  locations.reserve(sites.size());
  for (const std::string& site : sites) {
    locations.push_back(
        RecordBuilder("Location", arena).set_text("name", site).set_text("id", site).build());
  }
  network.append("locations", locations, arena);
}

}  // namespace

Annotations::Annotations(const Options& options, unsigned workers) : arenas_(workers) {
  if (!options.inventory.empty())
    inventory_.emplace(options.inventory, options.files->read(options.inventory));
  if (!options.cves.empty()) cves_.emplace(options);
}

Word Annotations::apply_to_device(unsigned worker, Word device) {
  if (!inventory_ && !cves_) return device;
  Arena& arena = arenas_[worker];
  arena.reset();
  Record record{data_model().find_type("Device"), device};
  if (inventory_) apply_inventory(*inventory_, record, arena);
  const Record result = record["snapshotInfo"]["result"];
  if (cves_ && result.type->fields[alternative_of(result.word)].name == "completed") {
    const Record os = record["platform"]["os"];
    const Word version = record["platform"]["osVersion"].word;
    record.replace("cveFindings",
                   cves_->findings(bytes_of(record["name"].word), os.type->fields[os.word].name,
                                   version == kNull ? "" : bytes_of(version)),
                   arena);
  }
  return record.word;
}

Word Annotations::apply_to_network(Word network) {
  Record record{data_model().network(), network};
  if (inventory_) add_locations(inventory_->sites(), record, arenas_.front());
  if (cves_) record.replace("cveDatabase", cves_->record(), arenas_.front());
  return record.word;
}

std::vector<Note> Annotations::notes() const {
  std::vector<Note> notes = inventory_ ? inventory_->notes() : std::vector<Note>();
  if (cves_) std::ranges::move(cves_->notes(), std::back_inserter(notes));
  return notes;
}

}  // namespace trawl::ingest
