#pragma once

#include <string>

#include <jobmeta/group/group.hpp>

/// Whether it loaded. No exception leaves the module, since the command may have a C++ runtime of its own.
extern "C" [[gnu::visibility("default")]] bool jobmeta_load_with_simdjson(const char* path,
                                                                          jobmeta::Group& group) noexcept;

namespace cli {

/// jobmeta::load_group(), but sooner for a large JSON file if the build found simdjson.
jobmeta::Group load_group_file(const std::string& path);

}  // namespace cli
