#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"

namespace jobmeta::inline v0_2::detail {

inline Error write_error(const std::string& path, std::string_view cause) {
  return error_in_file<Error>({.file = path}, cat({"cannot write: ", cause}));
}

/// The status of the file that writing to `path` would replace; nothing if there is none.
/// Throws Error if that file must be left alone.
inline std::optional<struct stat> replaceable_file(const std::string& path) {
  struct stat old {};
  if (::stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) throw write_error(path, system_message());
    return std::nullopt;
  }
  if (!S_ISREG(old.st_mode)) throw write_error(path, "not a regular file");
  // Renaming over a file needs no permission on the file itself, so that is checked here, even for root.
  if ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) throw write_error(path, "the file is read-only");
  if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) throw write_error(path, system_message());
  return old;
}

/// The name at the end of a chain of symbolic links, whether or not a file has it yet.
inline std::string link_target(const std::string& path) {
  constexpr int most_links = 40;
  std::string target = path;
  for (int links = 0; links <= most_links; ++links) {
    std::string next(PATH_MAX, '\0');
    const ssize_t size = ::readlink(target.c_str(), next.data(), next.size());
    if (size < 0) return target;
    next.resize(static_cast<std::size_t>(size));
    target.resize(next.starts_with('/') ? 0 : target.rfind('/') + 1);
    target += next;
  }
  throw write_error(path, system_message(ELOOP));
}

/// Gives `file` the permissions of `old` and, as far as this user may, its owner and group.
inline bool inherit_access(int file, const struct stat& old) {
  constexpr auto same_owner = static_cast<uid_t>(-1);
  [[maybe_unused]] const bool has_group =
      ::fchown(file, old.st_uid, old.st_gid) == 0 || ::fchown(file, same_owner, old.st_gid) == 0;
  return ::fchmod(file, old.st_mode) == 0;
}

/// Writes a regular file in one step, so that a failure leaves the old one whole. A symbolic link stays, and
/// its target is written. Throws Error.
inline void write_file(const std::string& path, std::string_view text) {
  const std::optional<struct stat> old = replaceable_file(path);
  const std::string target = link_target(path);
  for (int attempt = 0;; ++attempt) {
    const std::string draft = cat({target, ".", ::getpid(), ".", attempt, ".tmp"});
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666));
    if (!file.is_open() && errno == EEXIST) continue;
    if (!file.is_open()) throw write_error(path, system_message());
    const bool is_written = (!old || inherit_access(file.number(), *old)) && write_all(file.number(), text) &&
                            ::fsync(file.number()) == 0;
    if (is_written && std::rename(draft.c_str(), target.c_str()) == 0) return;
    const std::string cause = system_message();
    ::unlink(draft.c_str());
    throw write_error(path, cause);
  }
}

}  // namespace jobmeta::inline v0_2::detail
