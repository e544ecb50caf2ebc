#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <jobmeta/discover.hpp>
#include <jobmeta/dragon.hpp>

#include "commands.hpp"
#include "find_group.hpp"
#include "group_report.hpp"
#include "number.hpp"
#include "table.hpp"

namespace cli {
namespace {

namespace ids = jobmeta::dragon;

std::uint64_t id_number(const std::string& option, const std::string& text) {
  return number<std::uint64_t>(option, text, "a whole number from 0 to 18446744073709551615");
}

void tell_notes(const jobmeta::Group& group) {
  for (const std::string& note : group.notes()) tell("note: " + note);
}

void print_report(const jobmeta::Group& group) {
  if (jobmeta::write_group_report<jobmeta::Json>(group, print) > jobmeta::limits::group_file_bytes)
    tell("note: this is too large to load as a group file");
}

std::vector<jobmeta::Variable> variables_for(const std::string& program, const jobmeta::Group& group) {
  if (program == "torchrun") return jobmeta::torchrun_variables(group);
  if (program == "torch") return jobmeta::torch_variables(group);
  if (program == "jax") return jobmeta::jax_variables(group);
  if (program == "tensorflow") return jobmeta::tensorflow_variables(group);
  return jobmeta::jobmeta_variables(group);
}

/// What `env` prints and `exec` sets.
std::vector<jobmeta::Variable> framework_settings(const Arguments& arguments, Afterwards afterwards) {
  std::optional<jobmeta::Port> port;
  if (arguments.port) port = number<jobmeta::Port>("--port", *arguments.port, "a port from 1 to 65535");
  const auto settings = [&](const jobmeta::Group& group) {
    return variables_for(arguments.format, port ? group.with_port(*port) : group);
  };
  const bool is_for_framework = !arguments.format.empty();
  const auto [group, for_mpi] = find_group(arguments, afterwards, is_for_framework ? settings : Need());
  std::vector<jobmeta::Variable> variables = settings(group);
  variables.insert(variables.end(), for_mpi.begin(), for_mpi.end());
  if (is_for_framework) tell_notes(group);
  return variables;
}

/// For the commands that print no settings, and so can only tell of them.
jobmeta::Group group_to_show(const Arguments& arguments, const Need& need = {}) {
  const auto [group, for_mpi] = find_group(arguments, Afterwards::exit, need);
  if (!for_mpi.empty() && group.is_master()) {
    const std::string lines = jobmeta::export_lines(for_mpi);
    tell("note: to start in these tasks now, MPI needs: " + lines.substr(0, lines.size() - 1));
  }
  return group;
}

jobmeta::Hostlist hosts_in_standard_input() {
  jobmeta::Hostlist hosts = jobmeta::Hostlist::read(std::cin, "standard input");
  // std::cin reads through stdin, and takes a failure for the end of the input.
  if (std::ferror(stdin) != 0) throw jobmeta::InputError("standard input: cannot read");
  return hosts;
}

jobmeta::Hostlist hosts_in(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"-"}) return hosts_in_standard_input();
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : ",") + word;
  return jobmeta::Hostlist(list);
}

std::string describe_id(const std::string& kind, std::uint64_t value) {
  if (kind == "puid") return ids::describe(ids::Puid{value}).text();
  if (kind == "cuid") return ids::describe(ids::Cuid{value}).text();
  return kind == "muid" ? ids::describe(ids::Muid{value}).text() : ids::describe(ids::Guid{value}).text();
}

}  // namespace

void show_group(const Arguments& arguments) {
  const jobmeta::Group group = group_to_show(arguments);
  if (arguments.json) return print_report(group);
  print(group_table(group));
  tell_notes(group);
}

void show_env(const Arguments& arguments) {
  const std::vector<jobmeta::Variable> settings = framework_settings(arguments, Afterwards::exit);
  std::string lines = jobmeta::export_lines(settings);
  for (const std::string& name : jobmeta::outdated_variables(settings)) lines += "unset " + name + '\n';
  print(lines);
}

void exec_command(const Arguments& arguments) {
  const std::vector<jobmeta::Variable> settings = framework_settings(arguments, Afterwards::exec);
  for (const std::string& name : jobmeta::outdated_variables(settings)) ::unsetenv(name.c_str());
  set_variables(settings);
  std::vector<std::string> words = arguments.command;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  ::execvp(pointers[0], pointers.data());
  const int code = errno;
  throw CannotRun(code, std::generic_category(), "cannot run " + jobmeta::excerpt(words[0]));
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
  const auto text = [&](const jobmeta::Group& group) {
    return arguments.allocation ? jobmeta::hostfile(group.allocation().hosts, format, slots)
                                : jobmeta::hostfile(group, format, slots);
  };
  print(text(group_to_show(arguments, text)));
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

void compress_hostlist(const Arguments& arguments) { print(hosts_in(arguments.hosts).text() + '\n'); }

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
