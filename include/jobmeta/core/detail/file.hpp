#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

namespace jobmeta::inline v0_2::detail {

inline std::string system_message(int code = errno) { return std::generic_category().message(code); }

/// Owns a file descriptor; a negative one stands for a failed call.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

/// Spare capacity after a text, which lets a parser that reads past its end work in place.
inline constexpr std::size_t parser_padding = 64;

inline std::string padded_copy(std::string_view text) {
  std::string copy;
  copy.reserve(text.size() + parser_padding);
  copy = text;
  return copy;
}

inline void check_size(std::size_t size, std::size_t limit, std::string_view origin) {
  if (size > limit) {
    throw InputError(cat({origin, ": larger than the limit of ", limit / limits::mebibyte, " MiB"}));
  }
}

/// Text is refused early if it is plainly binary, so that /dev/zero is not read up to the limit.
enum class Content { text, any };

/// Everything that `read_some(buffer, size)` gives until it returns 0. Throws InputError past `limit`.
template <class ReadSome>
std::string read_all(std::string_view origin, std::size_t limit, std::size_t expected, Content content,
                     ReadSome read_some) {
  constexpr std::size_t chunk_size = 16384;
  check_size(expected, limit, origin);
  std::string text;
  text.reserve(expected == 0 ? chunk_size : expected + parser_padding);
  std::string chunk(chunk_size, '\0');
  while (const std::size_t size = read_some(chunk.data(), chunk.size())) {
    const std::string_view part(chunk.data(), size);
    // No Unicode encoding of text has eight NULs in a row.
    if (content == Content::text && text.empty() && contains(part, std::string_view("\0\0\0\0\0\0\0\0", 8))) {
      throw InputError(cat({origin, ": expected text, found binary data"}));
    }
    check_size(text.size() + size, limit, origin);
    text += part;
  }
  return text;
}

inline std::string read_descriptor(int descriptor, std::string_view origin, std::size_t limit,
                                   Content content = Content::text) {
  const auto failure = [&] { return InputError(cat({origin, ": cannot read: ", system_message()})); };
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) throw failure();
  const std::size_t expected = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  return read_all(origin, limit, expected, content, [&](char* buffer, std::size_t size) {
    for (;;) {
      const ssize_t count = ::read(descriptor, buffer, size);
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) throw failure();
    }
  });
}

/// The bytes of a file, pipe or device. Throws InputError.
inline std::string read_file(const std::string& path, std::size_t limit, Content content = Content::text) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) throw InputError(cat({path, ": cannot open: ", system_message()}));
  return read_descriptor(file.number(), path, limit, content);
}

template <class T>
concept InputStream = requires(T& stream) {
  stream.rdbuf()->sgetc();
};

/// The rest of a std::istream, whatever its exception mask. Throws InputError.
template <InputStream Stream>
std::string read_stream(Stream& stream, std::string_view origin, std::size_t limit) {
  if (!stream) throw InputError(cat({origin, ": cannot read: the stream is in a failed state"}));
  return read_all(origin, limit, 0, Content::text, [&](char* buffer, std::size_t size) {
    try {
      return static_cast<std::size_t>(stream.rdbuf()->sgetn(buffer, static_cast<std::ptrdiff_t>(size)));
    } catch (const std::system_error& failure) {
      throw InputError(cat({origin, ": cannot read: ", failure.what()}));
    }
  });
}

/// False only if nothing is there: a path that cannot be examined is left for reading to report.
inline bool exists(const std::string& path) {
  return ::access(path.c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

/// Whether all of `text` was written; if not, errno says why.
inline bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

/// Replaces a regular file in one step, so that a failure leaves the old one whole. Keeps its
/// permissions and follows a symbolic link. Throws Error.
inline void write_file(const std::string& path, std::string_view text) {
  const auto failure = [&](int code) { return Error(cat({path, ": cannot write: ", system_message(code)})); };
  std::string target = path;
  struct stat old {};
  const bool replaces = ::stat(path.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) throw Error(cat({path, ": cannot write: not a regular file"}));
  if (char* resolved = ::realpath(path.c_str(), nullptr)) {
    target = resolved;
    std::free(resolved);
  }
  for (int attempt = 0;; ++attempt) {
    const std::string draft = cat({target, ".", ::getpid(), ".", attempt, ".tmp"});
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file.is_open() && errno == EEXIST) continue;
    if (!file.is_open()) throw failure(errno);
    if ((!replaces || ::fchmod(file.number(), old.st_mode) == 0) && write_all(file.number(), text) &&
        ::fsync(file.number()) == 0 && std::rename(draft.c_str(), target.c_str()) == 0) {
      return;
    }
    const int code = errno;
    ::unlink(draft.c_str());
    throw failure(code);
  }
}

/// Plain text without its byte-order mark. Throws InputError if it holds NULs.
inline std::string_view plain_text(std::string_view text, std::string_view origin) {
  if (contains(text, '\0')) {
    throw InputError(cat({origin, ": expected UTF-8 text, found NUL bytes (a binary or UTF-16 file)"}));
  }
  skip(text, "\xEF\xBB\xBF");
  return text;
}

/// Throws InputError if lines end in a lone CR, which would make them all one.
inline void refuse_lone_returns(std::string_view text, std::string_view origin) {
  if (contains(trim(text), '\r') && !contains(text, '\n')) {
    throw InputError(cat({origin, ": its lines end in CR alone; save it with LF or CRLF"}));
  }
}

/// plain_text() for a file that is read by lines.
inline std::string_view plain_lines(std::string_view text, std::string_view origin) {
  refuse_lone_returns(text, origin);
  return plain_text(text, origin);
}

}  // namespace jobmeta::inline v0_2::detail
