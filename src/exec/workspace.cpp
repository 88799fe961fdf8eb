#include "exec/workspace.h"

#include <algorithm>

namespace trawl::exec {

void* Workspace::do_allocate(size_t bytes, size_t alignment) {
  const size_t used = used_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  if (used > allowance_) throw Outgrown();
  if (void* memory = budget_.allocate_for_table(bytes, alignment)) return memory;
  // Others have taken the room since. Only a small table is better off staying as it is.
  if (used > budget_.room_for_table()) throw Outgrown();
  return budget_.passing()->allocate(bytes, alignment);
}

void Workspace::do_deallocate(void* memory, size_t bytes, size_t alignment) {
  used_.fetch_sub(bytes, std::memory_order_relaxed);
  budget_.deallocate(memory, bytes, alignment);
}

size_t room_for_table(const RunContext& run) {
  return std::min(run.memory.room_for_table(), run.options.largest_table);
}

Column HoldingNode::evaluate(Frame& frame) const {
  RunContext& run = frame.worker().run();
  const size_t room = room_for_table(run);
  try {
    const auto workspace = std::make_shared<Workspace>(run.memory, room, frame.arena().depth());
    const Column result = in_memory(frame, workspace->arena());
    frame.arena().keep(workspace);
    return result;
  } catch (const Workspace::Outgrown&) {
    constexpr size_t kWorthReleasing = size_t{1} << 20;
    if (room >= kWorthReleasing) MemoryBudget::release_freed_memory();
  }
  return frame.rows() == 1 ? Column::constant(on_disk(frame)) : by_halves(frame);
}

Column HoldingNode::by_halves(Frame& frame) const {
  const Selection rows = frame.worker().run().every_row(frame.rows());
  Word* out = frame.new_words().data();
  for (const Selection half : {rows.first(rows.size() / 2), rows.subspan(rows.size() / 2)}) {
    evaluate(frame.select(half)).scatter(half, out);
  }
  return Column::flat(out);
}

}  // namespace trawl::exec
