
#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;

Computer machine(std::string_view yaml) { return parse_computer<Yaml>(yaml, "m.yaml"); }

void check_round_trip(const Computer& computer, const Settings& given = {}) {
  const std::string saved = dump_computer<Yaml>(computer);
  CAPTURE(saved);
  const auto outcome = [&](const Computer& each) {
    return each.valid(given, {"./a"}) ? each.script(given, {"./a"})
                                      : message_of<Error>([&] { return each.script(given, {"./a"}); });
  };
  for (const Computer& reloaded :
       {parse_computer<Yaml>(saved), parse_computer<Json>(dump_computer<Json>(computer))}) {
    CHECK(outcome(reloaded) == outcome(computer));
    CHECK(reloaded.options().connection == computer.options().connection);
    CHECK(dump_computer<Yaml>(reloaded) == saved);
  }
}

TEST_CASE("a machine file starts from a built-in", "[script]") {
  const Computer site = load_computer(sample("machine.yaml"));
  CHECK(site.script(settings("mpi=64 omp=4 constraint=a&b")) ==
        "#!/bin/bash\n#SBATCH --ntasks=64\n#SBATCH --cpus-per-task=4\n#SBATCH --nodes=2\n#SBATCH "
        "--ntasks-per-node=32\n"
        "#SBATCH --time=01:00:00\n#SBATCH --partition=batch\n#SBATCH --job-name=run_64x4\n#SBATCH "
        "--constraint=\"a&b\"\n"
        "export OMP_NUM_THREADS=4\nmodule load openmpi\n");
  CHECK_FAILS(site.script(settings("time=25h")), ValueError, "more than maximum value 24:00:00");
  CHECK_FAILS(machine("{scheduler: slurm, resources: {cores_per_node: 8, nodes: {max: 2}}}")
                  .script(settings("mpi=17")),
              ValueError, "3 for nodes is more than maximum value 2");
  const Computer sge = machine(
      "scheduler: sge\nresources:\n  gpus_per_node: {flag: l gpu, separator: =}\n  time: {hidden: true}\n  "
      "x: {flag: l x, separator: =}");
  CHECK(directives(sge, settings("gpus_per_node=2 time=1h")) == "-S /bin/bash; -cwd; -l gpu=2");
  CHECK_FAILS(sge.script(settings("x=1,h_rt=0")), ValueError, "would start another request");
  CHECK_HAS(
      directives(
          machine(
              "{scheduler: slurm, resources: {per_task: 2G, memory_per_node: '{per_task * mpi_per_node}'}}"),
          settings("mpi=6 nodes=2")),
      "--mem=6144M");
}

TEST_CASE("nothing that a site or caller asks for is lost", "[script]") {
  const Computer strict =
      machine("{scheduler: slurm, resources: {mpi: {required: true}, gpus_per_node: {requires: nodes}}}");
  CHECK(strict.missing() == Strings{"mpi"});
  CHECK(strict.missing(settings("mpi=1 gpus_per_node=1")) == Strings{"nodes"});
  CHECK(strict.valid(settings("nodes=2 mpi_per_node=2 gpus_per_node=1")));
  const Computer twice = machine(
      "{scheduler: slurm, resources: {part: {flag: partition, default: batch}, array: {flag: array}}}");
  CHECK_FAILS(twice.script(settings("queue=debug")), ValueError,
              "part: a built-in resource already writes #SBATCH --partition=");
  CHECK_HAS(twice.script(settings("array=1-2")), "export JOBMETA_ARRAY_INDEX=$SLURM_ARRAY_TASK_ID");
  CHECK_FAILS(twice.script(settings("partition=debug")), ValueError, "did you mean \"queue\"");
  CHECK_FAILS(twice.script(settings("mem=1G")), ValueError, "did you mean \"memory_per_node\"");
  CHECK_FAILS(machine("{template: '#a#', resources: {qos: {flag: qos}}}"), InputError,
              "a flag does nothing beside a template");
  CHECK_FAILS(machine("{template: '#a#', shebang: '#!/bin/sh'}"), InputError, "a shebang does nothing");
  CHECK(machine("{template: '#extra:default=true#', extra: date}").script() == "date");
  CHECK_FAILS(machine("extra: \"open\nscheduler: slurm\n"), InputError, "a quote is not closed");

  Computer odd = with_resources({{.name = "2d", .value = 4}, {.name = "n", .flag = "n"}});
  odd["n"] = odd["2d"] * 2;
  CHECK_FAILS(dump_computer<Json>(odd), ValueError, "cannot name \"2d\"");
}

TEST_CASE("a machine file starts from nothing, or from a template", "[script]") {
  const Computer own = machine(R"(
pragma: "#OAR"
shebang: "#!/bin/sh"
resources:
  zeta: &count {flag: z, default: 007}
  alpha: {<<: *count, flag: a, format: int, requires: [zeta]}
  switch: {flag: s, default: true}
extra: [one, two])");
  CHECK(own.script() == "#!/bin/sh\n#OAR --z=007\n#OAR --a=7\n#OAR --s\none\ntwo\n");
  const Folder folder;
  folder.write("job.sh", "#PBS -l x=#x#\n");
  const Computer templated =
      load_computer(folder.write("m.YML", "template: job.sh\nresources: {x: '{y * 2}', y: 4}"));
  CHECK(templated.script() == "#PBS -l x=8\n");
  check_round_trip(templated);
}

TEST_CASE("a mistake in a machine file is named, with the near word", "[script]") {
  CHECK_FAILS(machine("schedular: slurm"), InputError,
              "m.yaml:1: schedular: unknown key \"schedular\"; did you mean \"scheduler\"?");
  CHECK_FAILS(machine("scheduler: pbs"), InputError,
              "m.yaml:1: scheduler: unknown scheduler \"pbs\"; did you mean \"pbspro\"?");
  CHECK_FAILS(machine("scheduler: slurm\nresources:\n  tiem: {default: 1h}"), InputError,
              "m.yaml:3: resources.tiem: unknown resource \"tiem\"; did you mean \"time\"?");
  CHECK_FAILS(machine("resources:\n  a:\n    defualt: 1"), InputError,
              "m.yaml:3: resources.a.defualt: unknown key \"defualt\"; did you mean \"default\"?");
  CHECK_FAILS(machine("resources: {mpi: 1, n: '{mip}'}"), InputError, "did you mean \"mpi\"");
  CHECK_FAILS(machine("resources: {a: {default: {mpi * 2}}}"), InputError, "put a formula in quotes");
  CHECK_FAILS(machine("resources: {a: {default: 9, max: 2}}"), InputError,
              "resources.a: 9 for a is more than maximum");
  CHECK_FAILS(machine("resources: {a: 1, A: 2}"), InputError, "duplicate resource");
  CHECK_FAILS(
      machine("pragma: #SBATCH\nshebang: x"), InputError,
      "m.yaml:1: pragma: expected a value, found nothing; in YAML, put text that starts with # in quotes");
  CHECK_FAILS(machine("host: -oProxyCommand=x"), InputError, "expected a host or user name");
  CHECK_FAILS(machine("version: 3"), InputError, "newest version");
  CHECK_FAILS(machine(""), InputError, "expected a map");
  CHECK_FAILS(machine(std::string(limits::machine_file_bytes + 1, ' ')), InputError, "limit of 4 MiB");
  CHECK_FAILS(load_computer("slrum"), InputError, "did you mean \"slurm\"");
}

TEST_CASE("a mistake in a machine file has its facts as fields", "[script]") {
  const auto fault = [](const std::string& text) {
    return error_of<InputError>([&] { return machine(text); }).value();
  };
  CHECK(fault("scheduler: slurm\nresources: {mpi: {default: abc}}").resource() == "mpi");
  CHECK(fault("resources: {a: {format: nonsense}}").resource() == "a");
  CHECK(fault("submitter: x\ntemplate: |\n  #!/bin/sh\n  #a:mni=1#\n").line() == 2);

  const Folder folder;
  const std::string script = folder.write("job.sh", "#!/bin/sh\n\n#a:mni=1#\n");
  const auto in_file =
      error_of<InputError>([&] { return load_computer(folder.write("m.yaml", "template: job.sh")); });
  CHECK(in_file.value().file() == script);
  CHECK(in_file.value().line() == 3);
}

TEST_CASE("a value that YAML would lose or change is refused with its place", "[script]") {
  const std::string start = "scheduler: slurm\nresources:\n";
  CHECK_FAILS(machine(start + "  account: #1234"), InputError,
              "m.yaml:3: resources.account: expected a value");
  CHECK_FAILS(machine(start + "  account:\n    default: #1234"), InputError,
              "m.yaml:4: resources.account.default");
  CHECK_FAILS(machine(start + "  account: !ENV ACCOUNT"), InputError, "m.yaml:3");
  CHECK_HAS(machine(start + "  account: '#1234'").script(), "--account=\"#1234\"");
  CHECK_HAS(machine(start + "  jobname: \"a\\_b\"").script(), "--job-name=a\u00a0b");
  CHECK(machine(start + "  account:  # Each project sets this.\n").valid());
  CHECK_FALSE(machine(start + "  omp: {default: null}").evaluate(named("omp")).has_value());

  const auto error = error_of<InputError>([&] { return machine(start + "  time: soon"); });
  CHECK(error.value().file() == "m.yaml");
  CHECK(error.value().line() == 3);
}

TEST_CASE("a machine file with another name is not taken for a template", "[script]") {
  const Folder folder;
  for (const char* text :
       {"scheduler: slurm\n", "resources:\n  mpi: 4\n", "", "{\"scheduler\": \"slurm\"}",
        "# Our site.\n---\ntemplate: |\n  #SBATCH -n #mpi#\n", "\xEF\xBB\xBFscheduler: pbspro\r\n"}) {
    CAPTURE(text);
    CHECK_FAILS(load_computer(folder.write("machine.yaml.txt", text)), InputError,
                "must end in .yaml, .yml or .json");
  }
  for (const char* text : {"#!/bin/sh\ndate\n", "#PBS -l x=1\ndate\n", "date #when:default=-u#\n"}) {
    CHECK(load_computer(folder.write("job", text)).valid());
  }
}

TEST_CASE("a saved template keeps its fractions and its explicit treatments", "[script]") {
  Computer computer = parse_template("echo #a# #b# #c#\n#d#");
  computer["a"] = 0.001;
  computer["b"] = DynamicValue(7) / 2;
  computer["c"] = Rational(1) / 3;
  computer.define({{.name = "d", .empty_treatment = EmptyTreatment::line}});
  CHECK(computer.script() == "echo 0.001 4 0.3333333333333333\n");
  check_round_trip(computer);
}

TEST_CASE("saved Computers give the same scripts", "[script]") {
  for (const std::string& name : scheduler_names()) {
    check_round_trip(built_in(name), settings("mpi=4 time=1h"));
  }
  Computer site = load_computer(sample("machine.yaml"));
  site.set_connection({.host = "login",
                       .user = "me",
                       .port = 2222,
                       .ssh = "ssh -J gate",
                       .timeout = std::chrono::seconds(5)});
  site["time"] = std::chrono::minutes(90);
  site["memory_per_node"] = site["omp"] * Bytes{1 << 30};
  site.define({{.name = "omp", .value = 2}, {.name = "spare", .default_value = 1}});
  check_round_trip(site, settings("mpi=4"));

  Computer own =
      with_resources({{.name = "mpi_per_node", .flag = "z", .value = 2},
                      {.name = "mpi", .flag = "y", .value = 7.5},
                      {.name = "x", .flag = "x", .value = "x"},
                      {.name = "nodes", .flag = "a", .default_value = named("mpi") / named("mpi_per_node")},
                      {.name = "b", .flag = "b", .value = named("mpi") * 2}});
  CHECK(directives(parse_computer<Yaml>(dump_computer<Yaml>(own))) == "--z=2; --y=8; --x=x; --a=4; --b=16");
  own["x"] = Resource({.name = "outside", .value = 1});
  CHECK_FAILS(dump_computer<Yaml>(own), ValueError, "standalone Resource");

  Computer templated = load_computer(sample("job.template"));
  templated["time"] = 5400;
  templated["input"] = "a b";
  templated["account"] = raw("$A");
  check_round_trip(templated, settings("mpi=4"));
  const Folder folder;
  save_computer(templated, folder / "saved.json");
  CHECK_HAS(load_computer(folder / "saved.json").script(settings("mpi=4")),
            "--time=01:30:00\n#SBATCH --account=$A\n");
}

TEST_CASE("random Computers survive saving", "[script][property]") {
  Random random(11);
  for (int i = 0; i < 100; ++i) {
    Computer computer({.pragma = random.pick({"#SBATCH", "#PBS", ""}),
                       .separator = random.pick({"=", " ", ""}),
                       .extra = random.awkward_text()});
    computer.add({.name = "base", .default_value = random.between(1, 99)});
    for (int n = 0; n < 4; ++n) {
      const std::array<DynamicValue, 7> values{DynamicValue(),
                                               random.between(0, 999),
                                               random.between(1, 999) / 8.0,
                                               random.awkward_text(),
                                               random.chance(),
                                               computer["base"] / 7,
                                               random.awkward_text() + computer["base"]};
      const auto any = [&] { return values.at(static_cast<std::size_t>(random.between(0, 6))); };
      message_of<ValueError>([&] {  // Some of these definitions are refused.
        computer.add({.name = cat({"r", n}),
                      .flag = random.pick({"f", "g", ""}),
                      .default_value = any(),
                      .value = any(),
                      .optional = random.chance(90),
                      .format = static_cast<Format>(random.between(0, 8)),
                      .hidden = random.chance(10),
                      .description = random.awkward_text()});
      });
    }
    check_round_trip(computer);
  }
}

TEST_CASE("a machine file of version 1 opens whole", "[script]") {
  const std::string path = source_path("tests/data/machine-v1.yaml");
  CHECK(dump_computer<Yaml>(load_computer(path)) == read(path));
}

}  // namespace
}  // namespace test
