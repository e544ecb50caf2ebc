#include <charconv>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <jobmeta/discover.hpp>
#include <jobmeta/dragon.hpp>

#include "commands.hpp"
#include "group_report.hpp"
#include "table.hpp"

namespace cli {
namespace {

namespace ids = jobmeta::dragon;

template <class T>
T number(const std::string& option, const std::string& text, const std::string& expected) {
  T value{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure == std::errc() && end == text.data() + text.size()) return value;
  throw jobmeta::InputError(option + ": expected " + expected + ", found " + jobmeta::excerpt(text));
}

std::uint64_t id_number(const std::string& option, const std::string& text) {
  return number<std::uint64_t>(option, text, "a whole number from 0 to 18446744073709551615");
}

void tell_notes(const jobmeta::Group& group) {
  for (const std::string& note : group.notes()) tell("note: " + note);
}

/// A report is also a group file, so it loses its indentation if that would make it too large to load.
void print_report(const jobmeta::Group& group) {
  const jobmeta::Document report = jobmeta::group_report(group);
  std::string text = jobmeta::Json::write(report);
  if (text.size() > jobmeta::limits::group_file_bytes) text = jobmeta::Json::write_compact(report);
  print(text);
  if (text.size() > jobmeta::limits::group_file_bytes)
    tell("note: this is too large to load as a group file");
}

std::vector<jobmeta::Variable> variables_for(const std::string& program, const jobmeta::Group& group) {
  if (program == "torch") return jobmeta::torch_variables(group);
  if (program == "jax") return jobmeta::jax_variables(group);
  if (program == "tensorflow") return jobmeta::tensorflow_variables(group);
  return jobmeta::jobmeta_variables(group);
}

jobmeta::Hostlist hosts_in(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : ",") + word;
  return jobmeta::Hostlist(list);
}

jobmeta::Hostlist hosts_in_standard_input() {
  jobmeta::Hostlist hosts = jobmeta::Hostlist::read(std::cin, "standard input");
  // std::cin reads through stdin, and takes a failure for the end of the input.
  if (std::ferror(stdin) != 0) throw jobmeta::InputError("standard input: cannot read");
  return hosts;
}

jobmeta::Group find_group(const Arguments& arguments) {
  return arguments.file ? jobmeta::with_overrides(jobmeta::load_group(*arguments.file)) : jobmeta::discover();
}

std::string describe_id(const std::string& kind, std::uint64_t value) {
  if (kind == "puid") return ids::describe(ids::Puid{value}).text();
  if (kind == "cuid") return ids::describe(ids::Cuid{value}).text();
  return kind == "muid" ? ids::describe(ids::Muid{value}).text() : ids::describe(ids::Guid{value}).text();
}

}  // namespace

void show_group(const Arguments& arguments) {
  const jobmeta::Group group = find_group(arguments);
  if (arguments.json) return print_report(group);
  print(group_table(group));
  tell_notes(group);
}

void show_env(const Arguments& arguments) {
  jobmeta::Group group = find_group(arguments);
  if (arguments.port)
    group = group.with_port(number<jobmeta::Port>("--port", *arguments.port, "a port from 1 to 65535"));
  print(jobmeta::export_lines(variables_for(arguments.format, group)));
  if (!arguments.format.empty()) tell_notes(group);
}

void show_hosts(const Arguments& arguments) {
  using Format = jobmeta::HostfileFormat;
  const std::map<std::string, Format> formats{{"", Format::plain},
                                              {"openmpi", Format::openmpi},
                                              {"mpich", Format::mpich},
                                              {"deepspeed", Format::deepspeed}};
  const Format format = formats.at(arguments.format);
  std::optional<int> slots;
  if (arguments.slots) slots = number<int>("--slots", *arguments.slots, "a positive whole number");
  const jobmeta::Group group = find_group(arguments);
  print(arguments.allocation ? jobmeta::hostfile(group.allocation().hosts, format, slots)
                             : jobmeta::hostfile(group, format, slots));
}

void expand_hostlist(const Arguments& arguments) {
  constexpr std::size_t chunk = 65536;
  std::string lines;
  for (const std::string& name : hosts_in(arguments.hosts)) {
    lines += name;
    lines += '\n';
    if (lines.size() < chunk) continue;
    print(lines);
    lines.clear();
  }
  print(lines);
}

void compress_hostlist(const Arguments& arguments) {
  const bool reads_input = arguments.hosts == std::vector<std::string>{"-"};
  print((reads_input ? hosts_in_standard_input() : hosts_in(arguments.hosts)).text() + '\n');
}

void show_ids(const Arguments& arguments) {
  if (!arguments.describe.empty()) {
    return print(describe_id(arguments.describe[0], id_number("--describe", arguments.describe[1])) + '\n');
  }
  Table table;
  const auto add = [&](const char* name, auto id) { table.add({name, std::to_string(id.value)}); };
  if (arguments.node) {
    ids::node_ids(number<std::int64_t>("--node", *arguments.node, "a node index from 0 to 16777215"))
        .for_each(add);
  }
  if (arguments.host_id) {
    ids::host_ids(*arguments.host_id == "self" ? ids::host_id() : id_number("--host-id", *arguments.host_id))
        .for_each(add);
  }
  print(table.text());
}

}  // namespace cli
