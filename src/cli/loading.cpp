#include "cli/loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"

namespace trawl::cli {

Loading::Loading(const Settings& settings, const StopSignal* stop)
    : options_{.threads = static_cast<unsigned>(settings.run.threads),
               .os = settings.os,
               .stop = stop},
      progress_("Reading", [this] { return done_.load(); }) {
  options_.progress = [this](const ingest::Progress& now) {
    done_ = static_cast<double>(now.bytes_read) /
            static_cast<double>(std::max<uint64_t>(now.bytes_in_all, 1));
  };
}

void print_notes(const ingest::Report& report, size_t most) {
  std::vector<ingest::Note> notes = report.notes;
  std::ranges::sort(notes, [](const ingest::Note& a, const ingest::Note& b) {
    return a.kind != b.kind ? a.kind > b.kind : a < b;
  });
  for (const ingest::Note& note : std::span(notes).first(std::min(most, notes.size()))) {
    note.kind == ingest::Note::Kind::kSkipped ? print_remark("skipped: " + to_string(note))
                                              : print_warning(to_string(note));
  }
  if (notes.size() > most) {
    print_remark(fmt::format("and {} more; `trawl import` lists them all", notes.size() - most));
  }
}

}  // namespace trawl::cli
