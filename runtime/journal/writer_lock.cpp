#include "weft/journal/writer_lock.hpp"

#include <cerrno>

#include <fcntl.h>

namespace weft::journal {

bool lock_for_writing(const os::Fd& journal) {
  struct flock whole_file{.l_type = F_WRLCK};
  return fcntl(journal.get(), F_OFD_SETLK, &whole_file) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool may_have_writer(const os::Fd& journal) {
  struct flock whole_file{.l_type = F_RDLCK};
  return fcntl(journal.get(), F_OFD_GETLK, &whole_file) != 0 || whole_file.l_type != F_UNLCK;
}

}  // namespace weft::journal
