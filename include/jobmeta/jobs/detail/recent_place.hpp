#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/jobs/detail/process.hpp"

namespace jobmeta::inline v0_2::detail {

/// Keeps what bash last said about the place of a submission on this host. Asking it again for each job of a
/// sweep would take twice as long as sbatch does.
class RecentPlace {
 public:
  /// `folder` is the journal's, relative to the home.
  RecentPlace(std::string_view folder, std::string_view site_code) {
    // Writing past a limit on the size of files would end this process, and not just bash.
    rlimit file_size{};
    if (::getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur != RLIM_INFINITY) return;
    const char* home = std::getenv("HOME");
    std::array<char, PATH_MAX> directory{};
    std::array<char, limits::host_name_bytes + 1> host{};
    if (home == nullptr || ::getcwd(directory.data(), directory.size()) == nullptr ||
        ::gethostname(host.data(), host.size() - 1) != 0) {
      return;
    }
    std::string circumstances =
        cat({host.data(), "\n", directory.data(), "\n", ::geteuid(), "\n", site_code});
    for (char** variable = environ; variable != nullptr && *variable != nullptr; ++variable)
      append(circumstances, {"\n", *variable});
    stamp_ = cat({std::hash<std::string>()(circumstances), "\n"});
    path_ = cat({home, "/", folder, "/recent"});
  }

  /// What keep() was given with the same host, user, folder and variables; otherwise empty.
  std::string recall() const {
    if (!path_) return "";
    try {
      const std::string text = read_file(*path_, limits::mebibyte);
      const bool is_ours =
          text.size() > 2 * stamp_.size() && text.starts_with(stamp_) && text.ends_with(stamp_);
      return is_ours ? text.substr(stamp_.size(), text.size() - 2 * stamp_.size()) : "";
    } catch (const Error&) {
      return "";
    }
  }

  /// The stamp stands at both ends, so a failure or a second writer only costs the next submission some time.
  void keep(std::string_view answer) const {
    if (!path_) return;
    const Descriptor file(::open(path_->c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (file.is_open()) write_all(file.number(), cat({stamp_, answer, stamp_}));
  }

 private:
  std::optional<std::string> path_;
  std::string stamp_;
};

}  // namespace jobmeta::inline v0_2::detail
