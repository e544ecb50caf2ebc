#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <string>

#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/group/exchange/detail/deadline.hpp"

namespace jobmeta::inline v0_2::detail {

/// Lets the ranks of one node wait until all of them have left their PMIx server. That server takes a rank
/// that disconnects, however politely, for lost to any fence that another has begun. So a quick rank that
/// went on to MPI_Init would break it for all.
///
/// Each rank shares a lock on the server's folder until it has left. Where ranks see no common folder, none
/// waits.
class DepartureGate {
 public:
  explicit DepartureGate(const std::string& folder)
      : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}
  DepartureGate(const DepartureGate&) = delete;
  DepartureGate& operator=(const DepartureGate&) = delete;

  /// The wait is short, since the others may mean to stay.
  ~DepartureGate() {
    if (!is_inside_) return;
    ::flock(folder_.number(), LOCK_UN);
    const ExchangeDeadline deadline(std::chrono::seconds(5));
    while (::flock(folder_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           !deadline.has_passed()) {
      ::poll(nullptr, 0, 1);
    }
  }

  /// Call it between two fences: after the first, no rank still waits at an earlier gate, and after the
  /// second, all are inside this one.
  void enter() {
    if (!is_inside_) is_inside_ = ::flock(folder_.number(), LOCK_SH | LOCK_NB) == 0;
  }

 private:
  Descriptor folder_;
  bool is_inside_ = false;
};

}  // namespace jobmeta::inline v0_2::detail
