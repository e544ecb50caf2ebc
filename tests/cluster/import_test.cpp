// What we import from a script is what the real scheduler records of it.
#include "cluster/cluster.hpp"

namespace test {
namespace {

using namespace jobmeta;

/// Directives with the options in a random layout: alone or several on a line, and with comments.
std::string spread_over_lines(Random& random, const std::string& pragma, const Strings& options) {
  std::string text = "#!/bin/bash\n" + pragma;
  for (const std::string& option : options) {
    text +=
        " " + option +
        (&option == &options.back() ? ""
                                    : random.pick({"", "", "\n" + pragma, " # -N x\n\n# Note.\n" + pragma}));
  }
  return text + "\n";
}

std::string slurm_option(Random& random, const Strings& flags, const std::string& value) {
  const std::string flag = random.pick(flags);
  const std::string quote = random.pick({"", "", "\"", "'"});
  return cat(
      {flag, flag.size() == 2 ? random.pick({"", " "}) : random.pick({"=", " "}), quote, value, quote});
}

TEST_CASE("Slurm records what is imported from random spellings", "[slurm]") {
  const WorkFolder folder;
  Random random(41);
  for (int i = 0; i < 60; ++i) {
    const auto number = [&](int most) { return cat({random.between(1, most)}); };
    Strings options;
    for (int repeat = random.between(1, 2); repeat > 0; --repeat) {
      const std::string time =
          random.pick({number(999), number(59) + ":" + number(59), number(99) + ":07:" + number(59),
                       number(9) + "-" + number(23), "1-2:" + number(59)});
      options.push_back(slurm_option(random, {"-t", "--time"}, time));
      options.push_back(slurm_option(random, {"-n", "--ntasks"}, number(9)));
      options.push_back(slurm_option(random, {"-c", "--cpus-per-task", "--cpus-per-t"}, number(9)));
      options.push_back(
          slurm_option(random, {"--mem"}, number(99) + random.pick({"", "k", "M", "mb", "G", "gb"})));
      options.push_back(
          slurm_option(random, {"-p", "--partition", "--part"}, random.pick({"batch", "debug"})));
      options.push_back(random.pick({"-J ", "--job-name=", "--job "}) +
                        random.pick({"a", R"("a b")", R"('a\'b')", R"(a\#b)", "a\"#\"b", "é,=;"}));
    }
    const std::string text =
        spread_over_lines(random, "#SBATCH", options) + " #SBATCH -n 77\ntrue\n#SBATCH -t 7\n";
    CAPTURE(text);
    const Request request = import_script(text).request;
    const std::string id = split(run({"sbatch", "--hold", "--parsable"}, text).checked()).at(0);
    const std::string record = run({"scontrol", "show", "job", id}).checked();
    CHECK(field(record, " NumTasks=") == cat({request.mpi}));
    CHECK(field(record, " CPUs/Task=") == cat({request.cores_per_task}));
    CHECK(detail::parse_time(field(record, " TimeLimit=")) == Rational(request.time.value().count()));
    CHECK(detail::parse_size(field(record, " MinMemoryNode=")) ==
          Rational(request.memory_per_node.value().count));
    CHECK(field(record, " Partition=") == request.queue);
    CHECK(field(record, " JobName=", "\n") == request.jobname);
    run({"scancel", id}).checked();
  }
}

TEST_CASE("Grid Engine records what is imported from random spellings", "[sge]") {
  const WorkFolder folder;
  Random random(42);
  for (int i = 0; i < 40; ++i) {
    const auto number = [&](int most) { return cat({random.between(1, most)}); };
    const std::string time = random.pick({number(9999), number(99) + ":90:" + number(59), "::" + number(59)});
    const std::string memory = number(99) + random.pick({"M", "G", ".5G"});
    const Strings options{"-N first", "-l h_rt=5", "-pe " + random.pick({"mpi ", "rr  "}) + number(16),
                          cat({"-l h_rt=", time, random.pick({",", " -l "}), "h_vmem=", memory}),
                          "-t " + number(3) + "-9:" + number(3)};
    const std::string text = spread_over_lines(random, "#$", options) + "true\n#$ -N " +
                             random.pick({"late", "'a.b'", "a#b"}) + "\n #$ -N indented\n";
    CAPTURE(text);
    const Request request = import_script(text).request;
    const std::string id = split(split(run({"qsub", "-h", "-terse"}, text).checked()).back(), ".").at(0);
    const std::string record = run({"qstat", "-j", id}).checked();
    CHECK(field(record, "parallel environment:") ==
          request.dialect_value("parallel_environment").value().text);
    CHECK(field(record, " range:") == cat({request.mpi}));
    CHECK(field(record, "h_rt=", ",\n") == cat({request.time.value().count()}));
    CHECK(detail::parse_size(field(record, "h_vmem=", ",\n")) ==
          Rational(request.memory_per_core.value().count));
    CHECK(field(record, "job_name:") == request.jobname);
    CHECK(JobArray::parse(field(record, "job-array tasks:")) == request.array);
    run({"qdel", id}).checked();
  }
}

TEST_CASE("Grid Engine refuses the quotes that are found in the middle of a directive", "[sge]") {
  const WorkFolder folder;
  const std::string text = "#!/bin/bash\n#$ -pe 'rr' 4\ntrue\n";
  CHECK(check_script(text).size() == 1);
  CHECK_THROWS(run({"qsub", "-h", "-terse"}, text).checked());
}

}  // namespace
}  // namespace test
