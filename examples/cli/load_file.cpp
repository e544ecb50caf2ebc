// Linking to libsimdjson would slow every start, and stop the command from running where the library is
// absent.
#include "load_file.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <system_error>

#include <jobmeta/discover.hpp>

namespace cli {
namespace {

/// Below this size, loading the module takes longer than it saves.
bool is_large_json(const std::string& path) {
  constexpr off_t least_bytes = 256L * 1024;
  struct stat file {};
  return path.ends_with(".json") && ::stat(path.c_str(), &file) == 0 && file.st_size >= least_bytes;
}

/// Null unless the module belongs to the owner of this program. Whoever may write beside a lone copy of the
/// program, as in /tmp, could otherwise have code run.
void* open_module() {
  std::error_code failure;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", failure);
  const std::filesystem::path path = program.parent_path().parent_path() / JOBMETA_CLI_SIMDJSON_MODULE;
  const int file = failure ? -1 : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return nullptr;
  struct stat ours {};
  struct stat its {};
  const bool is_trusted =
      ::stat("/proc/self/exe", &ours) == 0 && ::fstat(file, &its) == 0 && ours.st_uid == its.st_uid;
  // The descriptor stays open, since its number is now the module's name.
  return is_trusted ? ::dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_LAZY | RTLD_LOCAL)
                    : nullptr;
}

/// Null if the module or its libraries are not there. It stays loaded, because the group runs its code.
decltype(&jobmeta_load_with_simdjson) simdjson_loader() {
  void* module = open_module();
  void* function = module != nullptr ? ::dlsym(module, "jobmeta_load_with_simdjson") : nullptr;
  return reinterpret_cast<decltype(&jobmeta_load_with_simdjson)>(function);
}

}  // namespace

// A file with a fault is read again, so that the message is the same with every build.
jobmeta::Group load_group_file(const std::string& path) {
  const auto load = is_large_json(path) ? simdjson_loader() : nullptr;
  jobmeta::Group group;
  return load != nullptr && load(path.c_str(), group) ? group : jobmeta::load_group(path);
}

}  // namespace cli
