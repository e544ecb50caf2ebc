#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/environment.hpp"
#include "jobmeta/group/group.hpp"

namespace jobmeta::inline v0_2::detail {

/// Reads a group file; null where no front end is at hand.
using GroupLoader = Group (*)(const std::string& path);

/// What one source says, and the means to read it.
/// A malformed value is an InputError that names its variable.
struct Finding : GroupFacts {
  Finding(const Environment& variables, GroupLoader group_loader)
      : environment(&variables), loader(group_loader) {}

  const Environment* environment;
  GroupLoader loader;
  std::string port_key;      // Names the launch or job, the same on all its ranks.
  bool is_hearsay = false;   // Anyone may have set these variables; nothing shows that a launcher did.
  bool is_launched = false;  // For the reader of an allocation: some launcher numbered this process.

  bool has(const char* variable) const { return environment->has(variable); }
  std::string_view text(const char* variable) const { return environment->get(variable).value_or(""); }

  /// The first of `variables` that is set; the first of all if none is.
  const char* first_set(std::initializer_list<const char*> variables) const {
    for (const char* variable : variables) {
      if (has(variable)) return variable;
    }
    return *variables.begin();
  }

  [[noreturn]] void fail_expected(const char* variable, std::string_view expected) const {
    throw InputError(cat({variable, ": expected ", expected, ", found ", excerpt(text(variable))}));
  }

  std::optional<int> number(const char* variable, int least) const {
    const std::optional<std::string_view> value = environment->get(variable);
    if (!value) return std::nullopt;
    const std::optional<int> parsed = parse_integer<int>(trim(*value));
    if (!parsed || *parsed < least) fail_expected(variable, cat({"a whole number from ", least}));
    return parsed;
  }

  /// A Hostlist or Counts; empty if the variable is unset.
  template <class List>
  List list(const char* variable) const {
    const std::optional<std::string_view> value = environment->get(variable);
    try {
      return value ? List(*value) : List();
    } catch (const InputError& error) {
      throw InputError(cat({variable, ": ", error.what()}));
    }
  }

  void read_rank(const char* rank_variable, const char* size_variable) {
    read(rank, "rank", rank_variable, 0);
    read(size, "size", size_variable, 1);
  }

  void read_local_rank(const char* rank_variable, const char* size_variable) {
    read(local_rank, "local_rank", rank_variable, 0);
    read(local_size, "local_size", size_variable, 1);
  }

  void read_node_index(const char* index_variable, const char* count_variable) {
    read(node_index, "node_index", index_variable, 0);
    read(node_count, "node_count", count_variable, 1);
  }

  void read_host(const char* variable) {
    if (!has(variable)) return;
    if (!is_host_name(text(variable))) fail_expected(variable, "a host name");
    host = text(variable);
    credit("host", variable);
  }

  void read_master(const char* address_variable, const char* port_variable) {
    if (std::string_view address = text(address_variable); !address.empty()) {
      if (address.ends_with(']') && skip(address, "[")) address.remove_suffix(1);
      master_address = address;
      credit("master_addr", address_variable);
    }
    if (has(port_variable)) {
      listen_port = parse_port(text(port_variable));
      if (!listen_port) fail_expected(port_variable, port_description);
      credit("master_port", port_variable);
    }
  }

  /// Names the launch or job by those of `variables` that are set.
  void read_port_key(std::initializer_list<const char*> variables) {
    std::string from;
    port_key.clear();
    for (const char* variable : variables) {
      if (!has(variable)) continue;
      append_item(port_key, ".", text(variable));
      append_item(from, " and ", variable);
    }
    if (!from.empty()) credit("master_port", from);
  }

  /// Starts the allocation of the job that `id_variable` names.
  void read_job(const char* id_variable) {
    allocation.emplace();
    if (has(id_variable)) allocation->job_id = text(id_variable);
    read_port_key({id_variable});
  }

  void allocate(Hosts allocated, std::string_view from) {
    allocation->hosts = std::move(allocated);
    if (allocation->hosts.total_slots()) allocation->slots = allocation->hosts.total_slots();
    if (!allocation->hosts.empty()) credit("hosts", from);
  }

  /// Takes the allocation from a file with one slot a line or, if `has_slots`, `host slots ...` lines.
  /// Often only the job's first host has the file, so a missing one is no error.
  void read_node_file(const char* variable, bool has_slots) {
    if (!has(variable)) return;
    const std::string path(text(variable));
    if (!exists(path)) {
      return notes.push_back(cat({variable, " names ", excerpt(path), ", which is not on this host"}));
    }
    const std::string content = read_file(path, limits::group_file_bytes);
    std::string_view rest = plain_lines(content, path);
    HostTally tally;
    for (std::size_t number = 1; !rest.empty(); ++number) {
      const std::string_view line = trim(take_until(rest, '\n'));
      if (line.empty() || line.front() == '#') continue;
      const std::string_view word = has_slots ? line.substr(0, line.find_first_of(blanks)) : line;
      const std::string_view after = trim(line.substr(word.size()));
      const int slots =
          has_slots ? parse_integer<int>(after.substr(0, after.find_first_of(blanks))).value_or(0) : 1;
      if (!is_host_name(word) || slots < 1) {
        throw InputError(cat({path, ":", number, ": expected a host name", has_slots ? " and its slots" : "",
                              ", found ", excerpt(line)}));
      }
      tally.add(word, slots);
    }
    allocate(tally.hosts(), variable);
    if (allocation->hosts.empty()) {
      throw InputError(cat({path, ": ", variable, " names this file, but it lists no hosts"}));
    }
  }

 private:
  void read(std::optional<int>& field, std::string_view fact, const char* variable, int least) {
    if (variable == nullptr) return;
    field = number(variable, least);
    if (field) credit(fact, variable);
  }
};

}  // namespace jobmeta::inline v0_2::detail
