#include "state/updates.h"

namespace trawl::state {
namespace {

constexpr const char* kSelect =
    "SELECT id, owner, request, snapshot, raw_text, phase, message, selected, visited, changed, "
    "created FROM updates ";

UpdateStatus update_in(const Rows& rows) {
  return {rows.integer(0),      rows.text(1),    rows.text(2),    rows.text(3),
          rows.integer(4) != 0, rows.text(5),    rows.text(6),    rows.integer(7),
          rows.integer(8),      rows.integer(9), rows.integer(10)};
}

}  // namespace

int64_t Updates::add(const UpdateStatus& update, std::span<const Target> targets) const {
  database_.execute(
      "DELETE FROM updates WHERE id IN (SELECT id FROM updates WHERE phase != 'running' ORDER BY "
      "id DESC LIMIT -1 OFFSET ?)",
      {kMostEnded});
  int64_t id = 0;
  for (Rows rows = database_.query(
           "INSERT INTO updates VALUES (NULL, ?, ?, ?, ?, 'running', '', ?, 0, 0, ?) RETURNING id",
           {update.owner, update.request, update.snapshot, int64_t{update.raw_text},
            std::ssize(targets), update.created});
       rows.next();) {
    id = rows.integer(0);
  }
  for (int64_t position = 0; const Target& target : targets) {
    database_.execute("INSERT INTO update_targets VALUES (?, ?, ?, ?)",
                      {id, position++, target.set, target.key});
  }
  return id;
}

std::optional<UpdateStatus> Updates::find(int64_t id) const {
  Rows rows = database_.query(std::string(kSelect) + "WHERE id = ?", {id});
  return rows.next() ? std::optional(update_in(rows)) : std::nullopt;
}

std::vector<UpdateStatus> Updates::list() const {
  std::vector<UpdateStatus> all;
  for (Rows rows = database_.query(std::string(kSelect) + "ORDER BY id DESC"); rows.next();)
    all.push_back(update_in(rows));
  return all;
}

std::vector<Target> Updates::next_targets(const UpdateStatus& update, size_t most) const {
  std::vector<Target> targets;
  for (Rows rows = database_.query("SELECT set_name, key FROM update_targets WHERE id = ? AND "
                                   "position >= ? ORDER BY position LIMIT ?",
                                   {update.id, update.visited, static_cast<int64_t>(most)});
       rows.next();) {
    targets.push_back({rows.text(0), rows.text(1)});
  }
  return targets;
}

void Updates::save(const UpdateStatus& update) const {
  database_.execute(
      "UPDATE updates SET phase = ?, message = ?, visited = ?, changed = ? WHERE id = ?",
      {update.phase, update.message, update.visited, update.changed, update.id});
  if (!update.is_running())
    database_.execute("DELETE FROM update_targets WHERE id = ?", {update.id});
}

}  // namespace trawl::state
