// Linking to libsimdjson would slow every start, and stop the command from running where the library is
// absent.
#include "load_file.hpp"

#include <dlfcn.h>
#include <sys/stat.h>

#include <jobmeta/discover.hpp>

namespace cli {
namespace {

/// Below this size, loading the module takes longer than it saves.
bool is_large_json(const std::string& path) {
  constexpr off_t least_bytes = 256L * 1024;
  struct stat file {};
  return path.ends_with(".json") && ::stat(path.c_str(), &file) == 0 && file.st_size >= least_bytes;
}

/// Null if the module or its libraries are not there. It stays loaded, because the group runs its code.
decltype(&jobmeta_load_with_simdjson) simdjson_loader() {
  void* module = ::dlopen("$ORIGIN/../" JOBMETA_CLI_SIMDJSON_MODULE, RTLD_LAZY | RTLD_LOCAL);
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
