#include <unistd.h>

#include <array>
#include <cstdint>
#include <string>

#include <jobmeta/dragon.hpp>
#include <jobmeta/load.hpp>

#include "commands.hpp"
#include "group_report.hpp"
#include "table.hpp"

namespace cli {
namespace {

using jobmeta::detail::cat;
namespace ids = jobmeta::dragon;

template <class T>
T number(std::string_view option, const std::string& text, std::string_view expected) {
  if (const auto value = jobmeta::detail::parse_integer<T>(text)) return *value;
  throw jobmeta::InputError(cat({option, ": expected ", expected, ", found ", jobmeta::excerpt(text)}));
}

std::uint64_t id_number(std::string_view option, const std::string& text) {
  return number<std::uint64_t>(option, text, "a whole number from 0 to 18446744073709551615");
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
  if (arguments.json) return print(jobmeta::Json::write(GroupJson::of(group)));
  print(group_table(group));
  for (const std::string& note : group.notes()) tell("note: " + note);
}

void show_env(const Arguments& arguments) {
  jobmeta::Group group = find_group(arguments);
  if (arguments.port) {
    group =
        group.with_port(number<jobmeta::Port>("--port", *arguments.port, jobmeta::detail::port_description));
  }
  const auto variables_of = arguments.format == "torch"        ? jobmeta::torch_variables
                            : arguments.format == "jax"        ? jobmeta::jax_variables
                            : arguments.format == "tensorflow" ? jobmeta::tensorflow_variables
                                                               : jobmeta::jobmeta_variables;
  print(jobmeta::export_lines(variables_of(group)));
  if (arguments.format.empty()) return;
  for (const std::string& note : group.notes()) tell("note: " + note);
}

void show_hosts(const Arguments& arguments) {
  using Format = jobmeta::HostfileFormat;
  constexpr std::array<jobmeta::detail::Named<Format>, 4> formats{{{"", Format::plain},
                                                                   {"openmpi", Format::openmpi},
                                                                   {"mpich", Format::mpich},
                                                                   {"deepspeed", Format::deepspeed}}};
  const Format format = jobmeta::detail::choose("format", arguments.format, formats).value;
  std::optional<int> slots;
  if (arguments.slots) slots = number<int>("--slots", *arguments.slots, "a positive whole number");
  const jobmeta::Group group = find_group(arguments);
  print(arguments.allocation ? jobmeta::hostfile(group.allocation().hosts, format, slots)
                             : jobmeta::hostfile(group, format, slots));
}

void expand_hostlist(const Arguments& arguments) {
  constexpr std::size_t chunk = 65536;
  std::string lines;
  for (const std::string& name : jobmeta::Hostlist(jobmeta::detail::join(arguments.hosts, ","))) {
    (lines += name) += '\n';
    if (lines.size() < chunk) continue;
    print(lines);
    lines.clear();
  }
  print(lines);
}

void compress_hostlist(const Arguments& arguments) {
  const bool reads_input = arguments.hosts == std::vector<std::string>{"-"};
  const std::string names = reads_input ? jobmeta::detail::read_descriptor(STDIN_FILENO, "standard input",
                                                                           jobmeta::limits::group_file_bytes)
                                        : jobmeta::detail::join(arguments.hosts, ",");
  print(jobmeta::Hostlist(jobmeta::detail::plain_text(names, "standard input")).text() + '\n');
}

void show_ids(const Arguments& arguments) {
  if (!arguments.describe.empty()) {
    return print(describe_id(arguments.describe[0], id_number("--describe", arguments.describe[1])) + '\n');
  }
  Table table;
  const auto add = [&](const char* name, auto id) { table.add({name, cat({id.value})}); };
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
