#pragma once

#include "ingest/capture/source_tree.h"
#include "ingest/job.h"

namespace trawl::ingest {

/// Reads config backups and command output, and finishes the job:
///
///   source tree -> captures -> grouped by device -> device records -> the writer
///
/// Most files are read once to learn whose they are, and again to be parsed, so that memory does
/// not grow with their number. A device that names others waits for the outlines of all, and is
/// parsed a second time if too many do. Throws an Error of kind kInput if there is no device at
/// all.
void read_device_files(const SourceTree& tree, Job& job);

}  // namespace trawl::ingest
