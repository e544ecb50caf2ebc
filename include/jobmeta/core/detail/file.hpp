#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <system_error>

#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/descriptor.hpp"
#include "jobmeta/core/detail/text.hpp"
#include "jobmeta/core/detail/utf8.hpp"
#include "jobmeta/core/error.hpp"
#include "jobmeta/core/limits.hpp"

// Reading input within limits. Each refusal is an InputError that names `origin`, the file.
namespace jobmeta::inline v0_2::detail {

inline InputError input_error(std::string_view origin, std::string_view problem) {
  return error_in_file({.file = std::string(origin)}, problem);
}

/// What `read()` returns. If memory runs out meanwhile, the error says which file was being read.
template <class Read>
auto within_memory(std::string_view origin, const Read& read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw input_error(origin, "there is not enough memory to read it");
  }
}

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
    throw input_error(origin, cat({"larger than the limit of ", limit / limits::mebibyte, " MiB"}));
  }
}

/// Text is refused early if it is plainly binary, so that /dev/zero is not read up to the limit.
enum class Content { text, any };

/// Everything that `read_some(buffer, size)` gives until it returns 0. `expected` is 0 if the size is
/// unknown.
template <class ReadSome>
std::string read_all(std::string_view origin, std::size_t limit, std::size_t expected, Content content,
                     ReadSome read_some) {
  constexpr std::size_t chunk_size = 16384;
  constexpr std::string_view eight_nuls("\0\0\0\0\0\0\0\0", 8);  // No Unicode encoding of text has them.
  check_size(expected, limit, origin);
  return within_memory(origin, [&] {
    std::string text;
    text.reserve(expected == 0 ? chunk_size : expected + parser_padding);
    std::string chunk(chunk_size, '\0');
    while (const std::size_t size = read_some(chunk.data(), chunk.size())) {
      const std::string_view part(chunk.data(), size);
      if (content == Content::text && text.empty() && contains(part, eight_nuls)) {
        throw input_error(origin, "expected text, found binary data");
      }
      check_size(text.size() + size, limit, origin);
      text += part;
    }
    return text;
  });
}

inline std::string read_descriptor(int descriptor, std::string_view origin, std::size_t limit,
                                   Content content = Content::text) {
  const auto failure = [&] { return input_error(origin, "cannot read: " + system_message()); };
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

/// The bytes of a file, pipe or device.
inline std::string read_file(const std::string& path, std::size_t limit, Content content = Content::text) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) throw input_error(path, "cannot open: " + system_message());
  return read_descriptor(file.number(), path, limit, content);
}

/// The rest of a std::istream, whatever its exception mask.
template <InputStream Stream>
std::string read_stream(Stream& stream, std::string_view origin, std::size_t limit) {
  if (!stream) throw input_error(origin, "cannot read: the stream is in a failed state");
  return read_all(origin, limit, 0, Content::text, [&](char* buffer, std::size_t size) {
    try {
      return static_cast<std::size_t>(stream.rdbuf()->sgetn(buffer, static_cast<std::ptrdiff_t>(size)));
    } catch (const std::system_error& failure) {
      throw input_error(origin, cat({"cannot read: ", failure.what()}));
    }
  });
}

/// False only if nothing is there: a path that cannot be examined is left for reading to report.
inline bool exists(const std::string& path) {
  return ::access(path.c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

/// Plain text without its byte-order mark. It must hold no NULs.
inline std::string_view plain_text(std::string_view text, std::string_view origin) {
  if (contains(text, '\0')) {
    throw input_error(origin, "expected UTF-8 text, found NUL bytes (a binary or UTF-16 file)");
  }
  skip(text, byte_order_mark);
  return text;
}

/// Refuses lines that end in a lone CR, which would make them all one.
inline void refuse_lone_returns(std::string_view text, std::string_view origin) {
  if (contains(trim(text), '\r') && !contains(text, '\n')) {
    throw input_error(origin, "its lines end in CR alone; save it with LF or CRLF");
  }
}

/// plain_text() for a file that is read by lines.
inline std::string_view plain_lines(std::string_view text, std::string_view origin) {
  refuse_lone_returns(text, origin);
  return plain_text(text, origin);
}

/// The line, counted from 1, that holds the byte at `offset`.
inline std::size_t line_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

}  // namespace jobmeta::inline v0_2::detail
