#pragma once

#include "weft/os/fd.hpp"

// A lock on the journal marks its one writer. It works across NFS clients, and a dead owner's frees itself.
namespace weft::journal {

/// False if another writer holds it. A file system without locks always grants it.
bool lock_for_writing(const os::Fd& journal);
/// False only if the file system says that nobody holds the lock.
bool may_have_writer(const os::Fd& journal);

}  // namespace weft::journal
