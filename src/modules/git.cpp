// Reads the files of one revision of a local repository with libgit2.

#include <git2.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "modules/unpack.h"

namespace trawl::modules {
namespace {

void require(int status) {
  if (status >= 0) return;
  const git_error* error = git_error_last();
  throw std::runtime_error(error != nullptr ? error->message : "git failed");
}

/// Calls one of libgit2's functions whose first parameter receives an object.
template <class T, class... Parameters, class... Arguments>
auto make(void (*release)(T*), int (*create)(T**, Parameters...), Arguments... arguments) {
  T* object = nullptr;
  require(create(&object, arguments...));
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

/// The size comes first, so that a huge file is refused before it is inflated.
void add_file(git_odb* objects, const git_oid* id, const std::string& path, EntrySink& sink) {
  size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  require(git_odb_read_header(&size, &type, objects, id));
  if (!sink.begin_file(path, size)) return;
  const auto blob = make(git_odb_object_free, git_odb_read, objects, id);
  sink.append(
      {static_cast<const char*>(git_odb_object_data(blob.get())), git_odb_object_size(blob.get())});
}

void add_tree(git_repository* repository, const git_oid& top, EntrySink& sink) {
  const auto objects = make(git_odb_free, git_repository_odb, repository);
  std::vector<std::pair<std::string, git_oid>> pending{{"", top}};
  while (!pending.empty()) {
    const auto [folder, id] = std::move(pending.back());
    pending.pop_back();
    const auto tree = make(git_tree_free, git_tree_lookup, repository, &id);
    for (size_t i = 0; i < git_tree_entrycount(tree.get()); ++i) {
      const git_tree_entry* entry = git_tree_entry_byindex(tree.get(), i);
      const std::string path = folder + git_tree_entry_name(entry);
      switch (git_tree_entry_filemode(entry)) {
        case GIT_FILEMODE_TREE:
          if (sink.add_folder(path)) pending.emplace_back(path + '/', *git_tree_entry_id(entry));
          break;
        case GIT_FILEMODE_LINK: sink.leave_out(path, "a link, which is not followed"); break;
        case GIT_FILEMODE_COMMIT: sink.leave_out(path, "a submodule, which is not read"); break;
        default: add_file(objects.get(), git_tree_entry_id(entry), path, sink);
      }
    }
  }
}

}  // namespace
}  // namespace trawl::modules

void trawl_unpack(const char* path, const char* revision, trawl::modules::EntrySink& sink) {
  using namespace trawl::modules;
  static const int kStarted = git_libgit2_init();
  require(kStarted);
  const auto repository = make(git_repository_free, git_repository_open, path);
  const auto named = make(git_object_free, git_revparse_single, repository.get(), revision);
  const auto tree = make(git_object_free, git_object_peel, named.get(), GIT_OBJECT_TREE);
  add_tree(repository.get(), *git_object_id(tree.get()), sink);
}
