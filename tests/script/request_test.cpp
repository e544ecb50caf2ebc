#include <array>

#include "support/scripts.hpp"

namespace test {
namespace {

using namespace jobmeta;
using namespace std::chrono_literals;

TEST_CASE("settings resolve into a Request of typed values", "[script]") {
  const Request request =
      load_computer(sample("machine.yaml"))
          .request(settings(
              "mpi=64 omp=4 memory_per_node=2.5G array=1-9:2%3 dependency=7,afterany:8 constraint=a&b"));
  CHECK(request.mpi == 64);
  CHECK(request.omp == 4);
  CHECK(request.nodes == 2);
  CHECK(request.mpi_per_node == 32);
  CHECK_FALSE(request.asks_nodes);
  CHECK(request.memory_per_node == Bytes{std::int64_t{2560} << 20});
  CHECK(request.time == 1h);
  CHECK(request.jobname == "run_64x4");
  CHECK_FALSE(request.account.has_value());
  CHECK(request.array == JobArray{{{1, 9, 2}}, 3});
  CHECK(request.dependencies ==
        std::vector<Dependency>{{Dependency::Kind::succeeded, "7"}, {Dependency::Kind::ended, "8"}});
  CHECK(request.constraint == "a&b");
}

TEST_CASE("a Request is checked like a script, and needs a scheduler", "[script]") {
  CHECK_FAILS(load_computer(sample("machine.yaml")).request(settings("time=25h")), ValueError,
              "more than maximum");
  CHECK_FAILS(Computer("lsf").request({{"dependency", "singleton"}}), ValueError,
              "cannot be written for lsf");
  CHECK_FAILS(parse_template("#a#").request(), NoAnswerError, "starts from a scheduler");
  CHECK_FAILS(Computer().request(), NoAnswerError, "starts from a scheduler");
}

TEST_CASE("a resource that a site respells is among its directives", "[script]") {
  const Request request =
      parse_computer<Yaml>("{scheduler: slurm, resources: {dependency: {flag: dependency}}}")
          .request({{"dependency", "aftercorr:7"}});
  CHECK(request.is_left_to_site("dependency"));
  CHECK(request.dependencies.empty());
  CHECK(request.site_directives == std::vector<Directive>{{"dependency", "--dependency=", "aftercorr:7"}});
}

Dialect own_dialect() {
  const auto minutes = [](const Request& request) {
    if (request.time > 24h) throw Refusal("time", "a job runs for a day at most");
    return request.time ? Option::Values{cat({request.time->count() / 60})} : Option::Values();
  };
  return {.name = "own",
          .submitter = "ownsub",
          .pragma = "#OWN",
          .options = {{"mpi", "--ranks=", &Request::mpi},
                      {"time", "--minutes=", +minutes},
                      {"queue", "-q ", &Request::queue}},
          .resources = {{.name = "rack", .flag = "rack"}},
          .launcher = "ownrun -v"};
}

TEST_CASE("a program brings its own dialect and launcher", "[script]") {
  const auto write = [](const Step& step, const Placement& /*placement*/) {
    return LaunchParts{.options = cat({" --ranks ", step.mpi.value()})};
  };
  const Computer own({.dialect = own_dialect(), .launchers = {{.program = "ownrun", .write = +write}}});
  CHECK(own.script({{"mpi", 4}, {"time", 1h}, {"queue", "a b"}, {"rack", 7}}, {"./a"}) ==
        "#!/bin/bash\n#OWN --ranks=4\n#OWN --minutes=60\n#OWN -q \"a b\"\n#OWN --rack=7\n"
        "export OMP_NUM_THREADS=1\nownrun -v --ranks 4 ./a\n");
  CHECK_FAILS(own.script({{"time", 25h}}), ValueError,
              "time=\"25:00:00\" cannot be written for own: a job runs");
  CHECK_FAILS(own.script({{"account", "x"}}), ValueError,
              "account=\"x\" cannot be written for own: it has no option");
  CHECK_FAILS(dump_computer<Json>(own), ValueError, "cannot be saved");
  CHECK_FAILS(Computer({.scheduler = "slurm", .dialect = own_dialect()}), ValueError, "not both");
}

TEST_CASE("an own dialect drops no count of the layout", "[script]") {
  Dialect dialect = own_dialect();
  CHECK_FAILS(Computer({.dialect = dialect}).script({{"nodes", 4}}), ValueError,
              "nodes=\"4\" cannot be written");
  CHECK_FAILS(Computer({.dialect = dialect}).script({{"omp", 4}}), ValueError, "omp=\"4\" cannot be written");
  dialect.options.push_back({"omp"});
  CHECK(Computer({.dialect = dialect}).valid({{"omp", 4}}));
}

TEST_CASE("a slip in an own dialect or launcher is named", "[script]") {
  const auto with_row = [](const Option& row) {
    Dialect dialect = own_dialect();
    dialect.options.push_back(row);
    return Computer({.dialect = dialect});
  };
  CHECK_FAILS(with_row({"acount", "-A ", &Request::account}), ValueError, "did you mean \"account\"");
  CHECK_FAILS(with_row({"account", "-A "}), ValueError, "no member or function");
  CHECK_FAILS(with_row({"account", "-A ", &Request::queue}), ValueError, "another resource's member");
  CHECK_FAILS(with_row({"array", "-a ", &Request::is_array}), ValueError, "needs array_index");
  CHECK_FAILS(Computer({.dialect = Dialect{.name = "own"}}), ValueError, "needs a name, a pragma");
  CHECK_FAILS(Computer({.launchers = {{.program = "/opt/aprun"}}}), ValueError, "without a folder");
  STATIC_REQUIRE_FALSE(std::is_convertible_v<std::string, Literal>);
}

TEST_CASE("a copy of a built-in dialect is a valid own one", "[script]") {
  for (const Dialect& dialect : built_in_dialects()) {
    CAPTURE(dialect.name);
    CHECK(Computer({.dialect = dialect}).script({{"mpi", 2}}) ==
          Computer({.scheduler = dialect.name}).script({{"mpi", 2}}));
  }
}

TEST_CASE("an own dialect reads its own resources, and its code needs no spaces or line ends", "[script]") {
  Dialect dialect = own_dialect();
  dialect.resources.push_back({.name = "fabric", .default_value = "slow"});
  dialect.body = [](const Request& request) {
    return ScriptBody{.setup = "use " + request.dialect_value("fabric").value().text,
                      .launcher_options = "-b"};
  };
  const auto write = [](const Step& /*step*/, const Placement& /*placement*/) {
    return LaunchParts{.setup = "warm_up", .options = "-a"};
  };
  const Computer own({.dialect = dialect, .launchers = {{.program = "ownrun", .write = +write}}});
  CHECK(own.script({{"fabric", "fast"}}, {"./a"}) ==
        "#!/bin/bash\n#OWN --ranks=1\nuse fast\nexport OMP_NUM_THREADS=1\nwarm_up\nownrun -v -a -b ./a\n");
}

TEST_CASE("a program's own dialect also serves a template", "[script]") {
  const Computer computer({.script_template = "#OWN -q #q:format=shell#\n", .dialect = own_dialect()});
  CHECK(computer.script({{"q", "a b"}}) == "#OWN -q \"a b\"\n");
  CHECK(computer.options().submitter == "ownsub");
}

}  // namespace
}  // namespace test
