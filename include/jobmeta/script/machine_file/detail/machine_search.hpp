#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/detail/file_type.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/script/machine_file/machine_reader.hpp"

// Machine files that are found by name, or that extend others. Faults are InputErrors.
namespace jobmeta::inline v0_2::detail {

/// The first machine file of this bare name in the folders of JOBMETA_MACHINE_PATH.
inline std::optional<std::string> find_machine(const std::string& name) {
  if (name.empty() || contains(name, '/') || file_type(name) != FileType::other) return std::nullopt;
  const std::string folders = Environment::current().get("JOBMETA_MACHINE_PATH").value_or("");
  for (const std::string_view folder : split(folders, ":")) {
    for (const char* ending : {".yaml", ".yml", ".json"}) {
      const std::string path = cat({folder, "/", name, ending});
      if (exists(path)) return path;
    }
  }
  return std::nullopt;
}

inline std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// The file that `extends` names: a path from the folder of the file that it stands in, or a bare name.
inline std::string extended_path(Document::Node extends, const std::string& path) {
  const std::string name(extends.text());
  if (file_type(name) != FileType::other) return name.starts_with('/') ? name : folder_of(path) + name;
  if (const std::optional<std::string> found = find_machine(name)) return *found;
  extends.fail_expected("a .yaml, .yml or .json file, or the name of one in JOBMETA_MACHINE_PATH");
}

using MachineParser = Document (*)(const std::string& path);

/// A machine file with all that it extends.
inline Computer load_machine(const std::string& path, MachineParser parse, std::size_t depth = 0) {
  const Document document = parse(path);
  const Document::Node root = document.root();
  std::optional<Computer> parent;
  if (const auto extends = root.kind() == Document::Kind::map ? root.find("extends") : std::nullopt) {
    if (depth == limits::extended_files) {
      extends->fail(
          cat({"the files extend each other in a circle, or past the limit of ", limits::extended_files}));
    }
    const std::string other = extended_path(*extends, path);
    if (!exists(other)) extends->fail("there is no file " + excerpt(other));
    parent = load_machine(other, parse, depth + 1);
  }
  return within_memory(path,
                       [&] { return read_machine(document, folder_of(path), parent ? &*parent : nullptr); });
}

template <class FrontEnd>
Document parse_machine_file(const std::string& path) {
  return FrontEnd::parse(read_file(path, limits::machine_file_bytes), path);
}

}  // namespace jobmeta::inline v0_2::detail
