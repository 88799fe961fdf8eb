#pragma once

#include "ingest/capture/source_tree.h"
#include "ingest/job.h"

namespace trawl::ingest {

/// Reads config backups and command output, and finishes the job:
///
///   source tree -> captures -> grouped by device -> device records -> the writer
///
/// Files are read three times, so that each thread holds only one device at a time: to learn whose
/// they are, for the outlines that join devices, and in full. Throws an Error of kind kInput if
/// there is no device at all.
void read_device_files(const SourceTree& tree, Job& job);

}  // namespace trawl::ingest
