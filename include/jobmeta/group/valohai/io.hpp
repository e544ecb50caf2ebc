#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "jobmeta/core/arguments.hpp"
#include "jobmeta/core/concepts.hpp"
#include "jobmeta/core/detail/faithful_text.hpp"
#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/document.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/core/limits.hpp"
#include "jobmeta/group/valohai/reader.hpp"
#include "jobmeta/group/valohai/writer.hpp"

// Group files through a front end that the caller names. Reading throws InputError.
namespace jobmeta::inline v0_2 {
namespace detail {

template <DocumentReader Format>
Group group_from_text(std::string text, const std::string& origin) {
  // Unless the document keeps the text, it is freed before the members are indexed.
  const Document document = Format::parse(std::exchange(text, {}), origin);
  return group_from_document(document);
}

/// Whether the text of `group` is sure to load, so that it need not be read back. Only this process's host
/// and the master's can have come from a variable, unchecked.
inline bool is_sure_to_load(const Group& group) {
  const LaunchFacts& launch = GroupAccess::facts(group).launch;
  const auto is_loadable = [](const std::optional<std::string>& host) {
    return !host || can_be_address(*host);
  };
  return is_loadable(launch.host.value) && is_loadable(launch.master_address.value);
}

template <class Writer>
std::string written_directly(const Group& group) {
  constexpr std::size_t usual_bytes_of_a_member = 512;
  return text_within(limits::group_file_bytes, [&](TextStyle style) {
    Writer out(style);
    out.reserve(std::min(group.members().size() * usual_bytes_of_a_member, limits::group_file_bytes));
    write_group(group, out);
    return out.finish();
  });
}

}  // namespace detail

/// From text: `parse_group<Json>(text)`. `origin` names it in messages.
template <DocumentReader Format>
[[nodiscard]] Group parse_group(TextView text, const std::string& origin = "text") {
  detail::check_size(text.size(), limits::group_file_bytes, origin);
  return detail::within_memory(
      origin, [&] { return detail::group_from_text<Format>(detail::padded_copy(text), origin); });
}

/// From the rest of a std::istream.
template <DocumentReader Format, InputStream Stream>
[[nodiscard]] Group parse_group(Stream&& stream, const std::string& origin = "stream") {
  return detail::group_from_text<Format>(detail::read_stream(stream, origin, limits::group_file_bytes),
                                         origin);
}

/// From a file, whatever its name ends in.
template <DocumentReader Format>
[[nodiscard]] Group load_group(const FilePath& path) {
  return detail::group_from_text<Format>(detail::read_file(path, limits::group_file_bytes), path);
}

/// Text that parse_group() reads back; a group that came from a file comes back equal. Throws ValueError if
/// that cannot be, because the text would be too large or is not UTF-8.
template <DocumentWriter Format>
[[nodiscard]] std::string dump_group(const Group& group) {
  if constexpr (requires { typename Format::Writer; }) {
    if (detail::is_sure_to_load(group)) return detail::written_directly<typename Format::Writer>(group);
  }
  return detail::faithful_text<Format>(to_document(group), limits::group_file_bytes, detail::read_group_file);
}

/// Valohai's file for this process, if it has one: distributed.json, else distributed.yaml, in
/// $VH_CONFIG_DIR; else in /valohai/config when VH_JOB_ID is set; else in .valohai/config.
[[nodiscard]] inline std::optional<std::string> default_group_file(
    const Environment& environment = Environment::current()) {
  const std::string_view usual = environment.has("VH_JOB_ID") ? "/valohai/config" : ".valohai/config";
  const std::string_view directory = environment.get("VH_CONFIG_DIR").value_or(usual);
  for (const char* name : {"/distributed.json", "/distributed.yaml"}) {
    std::string path = detail::cat({directory, name});
    if (detail::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace jobmeta::inline v0_2
