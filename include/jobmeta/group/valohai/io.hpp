#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/group/valohai/reader.hpp"

// Group files through a front end that the caller names. Reading throws InputError.
namespace jobmeta::inline v0_2 {

/// From text: `parse_group<Json>(text)`. `origin` names it in messages.
template <DocumentReader Format>
Group parse_group(std::string_view text, const std::string& origin = "text") {
  detail::check_size(text.size(), limits::group_file_bytes, origin);
  return group_from_document(Format::parse(detail::padded_copy(text), origin));
}

/// From the rest of a std::istream.
template <DocumentReader Format, InputStream Stream>
Group parse_group(Stream&& stream, const std::string& origin = "stream") {
  Document document = Format::parse(detail::read_stream(stream, origin, limits::group_file_bytes), origin);
  return group_from_document(std::move(document));
}

/// From a file, whatever its name ends in.
template <DocumentReader Format>
Group load_group(const std::string& path) {
  Document document = Format::parse(detail::read_file(path, limits::group_file_bytes), path);
  return group_from_document(std::move(document));  // By now the file's text is freed.
}

/// Text that parse_group() reads back; a group that came from a file comes back equal.
template <DocumentWriter Format>
std::string dump_group(const Group& group) {
  return Format::write(to_document(group));
}

/// Valohai's file for this process, if it has one: distributed.json, else distributed.yaml, in
/// $VH_CONFIG_DIR; else in /valohai/config when VH_JOB_ID is set; else in .valohai/config.
inline std::optional<std::string> default_group_file(
    const Environment& environment = Environment::current()) {
  const std::string_view directory =
      environment.get("VH_CONFIG_DIR")
          .value_or(environment.has("VH_JOB_ID") ? "/valohai/config" : ".valohai/config");
  for (const char* name : {"/distributed.json", "/distributed.yaml"}) {
    std::string path = detail::cat({directory, name});
    if (detail::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2
