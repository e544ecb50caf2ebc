#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include <jobmeta/jobmeta.hpp>

// One function for each parser.
// A jobmeta::Error is a fine answer to any input; any other exception is a fault.
namespace fuzz {

using namespace jobmeta;

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Runs `step`, which may refuse.
template <class Step>
void attempt(const Step& step) {
  try {
    static_cast<void>(step());
  } catch (const Error&) {
    return;
  }
}

/// Runs `step`, which must not.
template <class Step>
void insist(const Step& step) {
  try {
    step();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

inline void use(const Group& group) {
  attempt([&] { return export_lines(jobmeta_variables(group)); });
  attempt([&] { return export_lines(torch_variables(group)); });
  attempt([&] { return export_lines(torchrun_variables(group)); });
  attempt([&] { return export_lines(jax_variables(group)); });
  attempt([&] {
    expect(group.self().rank == group.known_rank() && group.master().is_master(), "self and master");
  });
  if (group.known_size() > 1000 || (group.has_hosts() && group.hosts().size() > 1000)) return;
  attempt([&] { return hostfile(group, HostfileFormat::mpich); });
  attempt([&] { return tensorflow_variables(group); });
  attempt([&] { return dump_group<Json>(group); });
}

inline void group_schema(std::string_view text) {
  const Group group = text.starts_with('{') ? parse_group<Json>(text) : parse_group<Yaml>(text);
  use(group);
  const std::string saved = dump_group<Json>(group);
  insist([&] {
    expect(parse_group<Json>(saved) == group && parse_group<Yaml>(dump_group<Yaml>(group)) == group,
           "round trip");
  });
}

inline void machine_schema(std::string_view text) {
  if (detail::contains(text, "template") && !detail::contains(text, "template: \"#")) {
    return;  // Or it would open files.
  }
  const Computer computer = text.starts_with('{') ? parse_computer<Json>(text) : parse_computer<Yaml>(text);
  const std::string saved = dump_computer<Json>(computer);
  Settings given;
  for (const std::string& name : computer.missing()) given.push_back({name, "1"});
  const std::string script = computer.script(given, {"a", ":"});
  insist([&] {
    expect(parse_computer<Json>(saved).script(given, {"a", ":"}) == script, "JSON round trip");
    expect(parse_computer<Yaml>(dump_computer<Yaml>(computer)).script(given, {"a", ":"}) == script,
           "YAML round trip");
  });
}

inline void hostlist(std::string_view text) {
  const Hostlist list(text);
  insist([&] {
    const Hostlist again(list.text());
    expect(again.size() == list.size() && (list.size() > 300 || again == list), "compression");
    if (list.empty()) return;
    const std::string name = list[list.size() / 2];
    expect(list[list.find(name).value()] == name, "find");
  });
}

inline void counts(std::string_view text) {
  const int plane = text.empty() ? 1 : 1 + static_cast<unsigned char>(text.front());
  const Counts all(text.substr(text.empty() ? 0 : 1));
  if (all.total() > 100000 && all.runs().size() > 64) return;
  const detail::Layout layout(all, plane);
  insist([&] {
    for (const int rank : {0, all.total() / 2, all.total() - 1}) {
      const detail::RankPlace place = layout.place(rank);
      expect(place.local_rank >= 0 && place.local_rank < all[static_cast<std::size_t>(place.node_index)],
             "place");
    }
  });
}

inline void environment(std::string_view text) {
  Environment variables;
  for (std::string_view line : detail::split(text, "\n")) {
    const std::string name(detail::take_until(line, '='));
    if (detail::contains(name, "FILE") || name.starts_with("VH_") ||
        detail::is_one_of(name, {"OMPI_MCA_orte_default_hostfile", "SM_INPUT_CONFIG_DIR", "TRAINING_JOB_NAME",
                                 "TRAINING_JOB_ARN"})) {
      continue;  // They lead to files.
    }
    if (detail::contains(name, "NODELIST") && Hostlist(line).size() > 100000) {
      return;  // Slow to walk, not wrong.
    }
    variables.set(name, std::string(line));
  }
  use(discover(variables.set_host_name("node01")));
}

inline void node_file(std::string_view text) {
  constexpr std::array formats{NodeFileFormat::line_per_slot, NodeFileFormat::name_and_slots,
                               NodeFileFormat::names, NodeFileFormat::mpi};
  const NodeFileFormat format =
      formats.at(text.empty() ? 0 : static_cast<unsigned char>(text.front()) % formats.size());
  const Hosts hosts = detail::parse_node_file(text.substr(text.empty() ? 0 : 1), "nodes", format);
  if (hosts.empty()) return;
  insist([&] {
    expect(detail::parse_node_file(hostfile(hosts), "again", NodeFileFormat::names).names() == hosts.names(),
           "round trip");
  });
}

inline void formula(std::string_view text) {
  const DynamicValue parsed = DynamicValue::parse(text);
  insist([&] { expect(DynamicValue::parse(parsed.source()).same_as(parsed), "print and parse"); });
  Computer computer;
  computer.define({{.name = "a", .value = 7},
                   {.name = "b", .value = "2G"},
                   {.name = "c"},
                   {.name = "d", .value = parsed}});
  static_cast<void>(computer["d"].text());
}

inline void job_template(std::string_view text) {
  const Computer computer = parse_template(text);
  attempt([&] { return computer.script({}, {"a"}); });
  Settings all;
  for (const std::string& name : computer.arguments()) {
    all.push_back({name, all.size() % 2 == 0 ? "3" : "it's"});
  }
  attempt([&] { return computer.script(all); });
}

inline void request(std::string_view text) {
  Settings given;
  for (std::string_view line : detail::split(text, "\n")) {
    const std::string name(detail::take_until(line, '='));
    given.push_back({name, line});
  }
  for (const std::string& name : scheduler_names()) {
    attempt([&] { return Computer({.scheduler = name}).script(given, {"a"}); });
  }
}

inline void time(std::string_view text) {
  const Value value = Resource({.name = "t", .value = text, .format = Format::time}).value();
  insist([&] {
    expect(Resource({.name = "t", .value = value.text(), .format = Format::time}).value() == value,
           "round trip");
  });
}

inline void size(std::string_view text) {
  const Value value = Resource({.name = "s", .value = text, .format = Format::size}).value();
  const Rational printed =
      Resource({.name = "s", .value = value.text(), .format = Format::size}).value().number();
  expect(printed >= value.number() && printed - value.number() < 1024, "rounding");
}

inline void job_id(std::string_view text) {
  for (const detail::BuiltInClient& client : detail::built_in_clients) {
    const auto job = detail::find_job_id(*client.make(), {}, text);
    if (job) insist([&] { expect(JobId::parse(job->text()).id == job->id, "round trip"); });
  }
  attempt([&] { return JobId::parse(text); });
}

inline void job_script(std::string_view text) {
  static_cast<void>(check_script(text));
  static_cast<void>(import_script(text));
  for (const char* name : {"slurm", "torque", "flux"})
    attempt([&] { return port_script(text, Computer(name)); });
}

struct Target {
  std::string_view name;
  void (*parse)(std::string_view);
};

inline constexpr std::array<Target, 13> targets{{{"group", group_schema},
                                                 {"machine", machine_schema},
                                                 {"hostlist", hostlist},
                                                 {"counts", counts},
                                                 {"environment", environment},
                                                 {"node_file", node_file},
                                                 {"formula", formula},
                                                 {"template", job_template},
                                                 {"request", request},
                                                 {"script", job_script},
                                                 {"time", time},
                                                 {"size", size},
                                                 {"job_id", job_id}}};

inline void run(const Target& target, std::string_view input) {
  attempt([&] { target.parse(input); });
}

}  // namespace fuzz
