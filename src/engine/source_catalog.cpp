#include "engine/source_catalog.h"

#include <algorithm>

#include "engine/query.h"
#include "ingest/ingest.h"
#include "store/overlay.h"
#include "value/extended_catalog.h"
#include "value/remote.h"

namespace trawl::engine {
namespace {

const std::vector<Field>& extensions_in(TypeRef network) {
  return network->fields[*network->find("extensions")].type->fields;
}

class SourceCatalog final : public remote::Tables {
 public:
  struct Entry {
    sources::Source source;
    std::shared_ptr<const sources::Schema> schema;  ///< Null while it is closed.
  };

  SourceCatalog(CatalogRef under, std::vector<Entry> all)
      : base(std::move(under)), entries(std::move(all)) {
    static const Type kUnknown{.kind = TypeKind::kRecord};
    const Catalog& plain = base != nullptr ? *base : data_model();
    std::vector<Extension> extensions;
    for (const Field& table : extensions_in(plain.network()))
      extensions.push_back({table.name, table.type->fields[0].type});
    for (const auto& [source, schema] : entries) {
      if (std::ranges::count(extensions, source.name, &Extension::name) > 0) {
        throw Error(Error::Kind::kUsage,
                    "`" + source.name + "` names a source, and also a table or another source");
      }
      extensions.push_back({source.name, schema != nullptr ? schema->type() : &kUnknown});
      version_ += schema != nullptr ? "\nopen " + schema->version() : "\nclosed";
    }
    whole_ =
        extended_catalog(std::move(extensions), {plain.indexes().begin(), plain.indexes().end()});
    version_ += whole_->version();
  }

  const CatalogRef base;
  const std::vector<Entry> entries;

  const Entry* find(std::string_view name) const {
    const auto found =
        std::ranges::find_if(entries, [&](const Entry& one) { return one.source.name == name; });
    return found != entries.end() ? &*found : nullptr;
  }

  TypeRef network() const override { return whole_->network(); }
  TypeRef find_type(std::string_view name) const override { return whole_->find_type(name); }
  std::span<const TypeRef> named_types() const override { return whole_->named_types(); }
  std::span<const std::string> indexes() const override { return whole_->indexes(); }
  std::string_view version() const override { return version_; }

  const remote::Table* remote_table(std::string_view extension) const override {
    const Entry* entry = find(extension);
    return entry != nullptr && entry->schema != nullptr ? entry->schema->table() : nullptr;
  }

 private:
  CatalogRef whole_;
  std::string version_;
};

const SourceCatalog* sources_in(const CatalogRef& catalog) {
  return dynamic_cast<const SourceCatalog*>(catalog.get());
}

std::vector<SourceCatalog::Entry> entries_of(const CatalogRef& catalog) {
  const SourceCatalog* known = sources_in(catalog);
  return known != nullptr ? known->entries : std::vector<SourceCatalog::Entry>();
}

std::string_view unquoted(std::string_view token) {
  return token.size() > 1 && token.starts_with('"') ? token.substr(1, token.size() - 2) : token;
}

std::vector<Word> never_read(Arena& /*arena*/) {
  broken_invariant("a query to read only the sources that it was found to");
}

}  // namespace

CatalogRef add_sources(const CatalogRef& catalog, std::vector<sources::Source> added) {
  std::vector<SourceCatalog::Entry> entries = entries_of(catalog);
  for (sources::Source& source : added) entries.push_back({std::move(source)});
  return std::make_shared<SourceCatalog>(base_of(catalog), std::move(entries));
}

CatalogRef with_sources_of(const CatalogRef& declared, CatalogRef base) {
  const SourceCatalog* known = sources_in(declared);
  if (known == nullptr) return base;
  return known->base == base ? declared
                             : std::make_shared<SourceCatalog>(std::move(base), known->entries);
}

CatalogRef open_sources(const CatalogRef& catalog, const SetsRead& wanted) {
  if (wanted.is_empty()) return catalog;
  std::vector<SourceCatalog::Entry> entries = entries_of(catalog);
  bool changed = false;
  for (auto& [source, schema] : entries) {
    if (schema != nullptr || !wanted.has(source.name)) continue;
    schema = source.open();
    changed = true;
  }
  return changed ? std::make_shared<SourceCatalog>(base_of(catalog), std::move(entries)) : catalog;
}

CatalogRef base_of(const CatalogRef& catalog) {
  const SourceCatalog* known = sources_in(catalog);
  return known != nullptr ? known->base : catalog;
}

/// By its tokens too, since it cannot be checked before their types are known.
SetsRead extensions_named(const Query& query) {
  SetsRead named = query.sets_read();
  for (uint32_t index = 0; index < query.sources().size(); ++index) {
    const syntax::SourceFile& file = query.sources()[index];
    const auto word = [&](size_t at) {
      return at < file.tokens.size() ? unquoted(file.spelling(file.tokens[at])) : "";
    };
    const auto steps = [&](size_t at) {
      return word(at) == "." || word(at) == "?." || word(at) == "[";
    };
    for (size_t at = 1; at < file.tokens.size(); ++at) {
      if (word(at) != "extensions" || !steps(at - 1)) continue;
      const size_t next = word(at - 1) == "[" ? at + 2 : at + 1;
      named.all |= !steps(next);
      named.names.emplace_back(word(next + 1));
    }
  }
  return named;
}

bool are_only_sources(const SetsRead& read, const CatalogRef& catalog) {
  const SourceCatalog* known = sources_in(catalog);
  return known != nullptr && !read.all && !read.names.empty() &&
         std::ranges::all_of(read.names,
                             [&](const std::string& name) { return known->find(name) != nullptr; });
}

Dataset with_sources(Dataset data, const CatalogRef& catalog, const SetsRead& read) {
  const SourceCatalog* known = sources_in(catalog);
  const auto is_read = [&](const SourceCatalog::Entry& one) {
    return one.schema != nullptr && read.has(one.source.name);
  };
  if (known == nullptr || std::ranges::none_of(known->entries, is_read)) return data;
  if (data.view == nullptr) data.view = ingest::open_json("").snapshot;
  store::Overlay overlay{.catalog = catalog};
  const std::vector<Field>& all = extensions_in(catalog->network());
  const size_t present =
      extensions_in(data.view->info(column_of(data.view->network())).type).size();
  for (const Field& extension : std::span(all).subspan(present)) {
    const SourceCatalog::Entry* entry = known->find(extension.name);
    if (entry == nullptr || !is_read(*entry)) {
      overlay.extensions.emplace_back(never_read);
      continue;
    }
    const sources::State state = entry->schema->state();
    data.sets.push_back({extension.name, state.version, state.expires});
    overlay.extensions.emplace_back(
        [load = state.load](Arena& arena) { return std::vector{load(arena)}; });
  }
  data.view = store::with_overlay(data.view, std::move(overlay));
  data.catalog = catalog;
  return data;
}

Dataset with_sources(Dataset data, const Query& query) {
  return with_sources(std::move(data), query.catalog(), query.sets_read());
}

}  // namespace trawl::engine
