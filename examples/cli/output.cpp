#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <system_error>

#include "commands.hpp"

namespace cli {
namespace {

bool write(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

void print(std::string_view text) {
  if (!write(stdout, text)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void tell(std::string_view message) { write(stderr, "jobmeta: " + std::string(message) + '\n'); }

void show_progress(std::string_view line) {
  if (::isatty(STDERR_FILENO) != 0) write(stderr, "\r\x1b[K" + std::string(line));
}

}  // namespace cli
