#include <sstream>

#include "support/front_ends.hpp"
#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

std::string ids_of(const Group& group) {
  std::string ids;
  for (const Member& member : group.members()) detail::append_item(ids, "|", member.member_id);
  return ids;
}

TEMPLATE_LIST_TEST_CASE("every field of a group file is read", "[group]", FrontEnds) {
  const Group group = load_group<TestType>(sample("distributed.json"));
  CHECK(group.name() == "task-demo");
  CHECK(std::vector{group.rank(), group.size(), group.required_count()} == std::vector{1, 3, 3});
  CHECK((group.complete() && group.is_distributed() && !group.is_master() && group.master().is_master()));
  CHECK(ids_of(group) == "0|1|2");
  CHECK(group.member(2) == Member{"2",
                                  2,
                                  "192.0.2.12",
                                  2,
                                  0,
                                  Timestamp{2027, 1, 2, 9, 15, 6},
                                  "gpu-coral",
                                  "exec-7f3a-0002",
                                  {},
                                  {"192.0.2.12", "fe80::3"},
                                  {"203.0.113.12"}});
  CHECK(group.self().announce_time->text() == "2027-01-02T09:15:05.250118");
  CHECK(group.self() == group.member("1"));
  CHECK(group.master().primary_local_ip() == "192.0.2.10");
  CHECK(group.master().primary_public_ip() == "203.0.113.10");
  CHECK(group == load_group(sample("distributed.yaml")));
  CHECK_FAILS(group.member(3), ValueError, "expected 0 to 2, found 3");
  CHECK_FAILS(group.member(-1), ValueError, "found -1");
  CHECK_FAILS(group.member("x"), ValueError, "no member has the id \"x\"");
  std::ifstream stream(sample("distributed.json"));
  stream.exceptions(std::ios::failbit);
  CHECK(parse_group<TestType>(stream) == group);
}

TEMPLATE_LIST_TEST_CASE("ranks are those that Python's sort gives", "[group]", FrontEnds) {
  const auto order = [](const Strings& ids) { return ids_of(parse_group<TestType>(group_text(ids))); };
  CHECK(order({"10", "9", "2"}) == "2|9|10");
  CHECK(order({"10", "9", "b"}) == "10|9|b");
  CHECK(order({"1", "-2", "+0", "-10", "-0", "01", "-100"}) == "-100|-10|-2|+0|-0|1|01");
  CHECK(order({"100000000000000000000001", "100000000000000000000000", "99"}) ==
        "99|100000000000000000000000|100000000000000000000001");
  CHECK(order({"1_0", " 9", "11"}) == " 9|1_0|11");
  CHECK(order({"é", "z", "Z", "1.0"}) == "1.0|Z|z|é");
}

TEMPLATE_LIST_TEST_CASE("bare numbers, unknown keys and absent parts are accepted", "[group]", FrontEnds) {
  const Group group = parse_group<TestType>(R"({"new": [1], "members": [
      {"member_id": 1, "color": {}, "network": {"public_ips": null, "exposed_ports": {"9000": 80, "81": "81"}}},
      {"member_id": 0, "identity": null, "network": null}],
      "config": {"required_count": "2", "member_id": 1, "group_name": 7}})");
  CHECK(group.rank() == 1);
  CHECK(group.self().exposed_ports == std::vector<PortMapping>{{81, 81}, {9000, 80}});
  CHECK_FALSE(group.master().identity);
  CHECK_FALSE(group.local_rank());
  CHECK_FAILS(group.master().primary_local_ip(), NoAnswerError, "member \"0\" has no local IP");
  CHECK_FAILS(group.self().primary_public_ip(), NoAnswerError, "has no public IP");
  CHECK_FAILS(group.hosts(), NoAnswerError, "usable local address");
}

TEMPLATE_LIST_TEST_CASE("a broken group file is refused with the place and the cause", "[group]", FrontEnds) {
  const std::string good = group_text({"a", "b"});
  const auto with = [&](const char* from, const char* to) {
    return parse_group<TestType>(replaced(good, from, to), "job");
  };
  CHECK_FAILS(with(R"(["192.0.2.1"])", R"("10.0.0.1")"), InputError,
              R"(members[1].network.local_ips: expected a list, found "10.0.0.1")");
  CHECK_FAILS(with(R"("b")", R"("a")"), InputError,
              R"(members[1].member_id: duplicate id "a", also in members[0])");
  CHECK_FAILS(with(R"("member_id": "b",)", ""), InputError,
              R"(members[1]: no value for the required key "member_id")");
  CHECK_FAILS(with(R"("a", "required)", R"("c", "required)"), InputError,
              R"(config.member_id: "c" is not among the members)");
  CHECK_FAILS(with(R"("members")", R"("self": {"member_id": "b"}, "members")"), InputError,
              R"(self.member_id: "b" contradicts config.member_id)");
  CHECK_FAILS(with(": 2}", ": 1}"), InputError, "config.required_count: is 1, but 2 members are listed");
  CHECK_FAILS(with(": 2}", ": 2.5}"), InputError, "expected a positive whole number");
  CHECK_FAILS(with("{}", R"({"80": 70000})"), InputError,
              "exposed_ports.80: expected a port from 1 to 65535");
  CHECK_FAILS(with(R"("network")", R"("announce_time": "2027-13-01T00:00:00", "network")"), InputError,
              "announce_time: expected a time");
  CHECK_FAILS(parse_group<TestType>("[]"), InputError,
              "expected a map with config and members, found a list");
  CHECK_FAILS(parse_group<TestType>(good.substr(0, 90), "job"), InputError, "not valid");
}

TEST_CASE("a YAML fault names its line", "[group]") {
  const std::string text = replaced(read(sample("distributed.yaml")), "[203.0.113.12]", "203.0.113.12");
  CHECK_FAILS(parse_group<Yaml>(text, "job.yaml"), InputError,
              "job.yaml:22: members[1].network.public_ips: expected a list");
}

TEST_CASE("an incomplete group has members but no ranks", "[group]") {
  const Group group = json_group(group_text({"2", "0"}, 3));
  CHECK_FALSE(group.complete());
  CHECK(ids_of(group) == "0|2");
  CHECK(group.self().member_id == "2");
  CHECK_FALSE(group.member("0").rank);
  const char* who = R"(2 of 3 members are present ("0", "2"))";
  CHECK_FAILS(group.rank(), NoAnswerError, who);
  CHECK_FAILS(group.size(), NoAnswerError, who);
  CHECK_FAILS(group.master(), NoAnswerError, who);
  CHECK_FAILS(group.master_endpoint(), NoAnswerError, who);
  CHECK_FAILS(jobmeta_variables(group), NoAnswerError, who);
  CHECK_FAILS(hostfile(group), NoAnswerError, who);
  CHECK_FAILS(group.member("0").is_master(), NoAnswerError, "incomplete");
  CHECK(parse_group<Yaml>(dump_group<Yaml>(group)) == group);
  CHECK(group != json_group(group_text({"0", "2"}, 3)));
}

TEST_CASE("timestamps are read as YAML and JSON writers spell them", "[group]") {
  const auto normal = [](const char* text) { return Timestamp::parse(text).value().text(); };
  CHECK(normal("2027-01-02 03:04:05.5") == "2027-01-02T03:04:05.500000");
  CHECK(normal("2027-01-02T03:04:05Z") == "2027-01-02T03:04:05+00:00");
  CHECK(normal("2027-01-02 03:04:05.123456789 -0530") == "2027-01-02T03:04:05.123456789-05:30");
  for (const char* text :
       {"", "2027-01-02", "2027-01-02T24:00:00", "2027-01-02T03:04:05.", "2027-01-02T03:04:05x"}) {
    CHECK_FALSE(Timestamp::parse(text));
  }
}

TEST_CASE("groups come back equal from both formats", "[group][property]") {
  Random random(6);
  for (int i = 0; i < 50; ++i) {
    nlohmann::json tree = nlohmann::json::parse(read(sample("distributed.json")));
    tree.erase("self");
    tree["config"]["group_name"] = random.awkward_text();
    int serial = 0;
    for (nlohmann::json& member : tree["members"]) {
      tree["config"]["member_id"] = member["member_id"] =
          cat({random.chance(80) ? random.pick({"0", "-", "+"}) : random.awkward_text(), ++serial});
      member["identity"] = random.awkward_text();
      member["network"]["exposed_ports"][cat({random.between(1, 65535)})] = random.between(1, 65535);
    }
    const auto group = tree.get<Group>();
    CHECK(parse_group<Json>(dump_group<Json>(group)) == group);
    CHECK(parse_group<Yaml>(dump_group<Yaml>(group)) == group);
  }
}

TEST_CASE("a caller's own trees convert both ways", "[group]") {
  const Group group = load_group(sample("distributed.json"));
  const nlohmann::json tree = group;
  CHECK(tree["config"]["required_count"] == 3);
  CHECK(tree.get<Group>() == group);
  CHECK(nlohmann::ordered_json(group).get<Group>() == group);
  CHECK(YAML::LoadFile(sample("distributed.yaml")).as<Group>() == group);
  CHECK(YAML::Node(group)["members"][2]["identity"].as<std::string>() == "gpu-coral");
  CHECK_FAILS(nlohmann::json::array().get<Group>(), InputError, "nlohmann::json: expected a map");
  CHECK_FAILS(YAML::Load("{a: 1}").as<Group>(), InputError, "required key \"config\"");
}

TEST_CASE("files are found by their ending and at the default location", "[group]") {
  const Folder folder;
  const Group group = load_group(sample("distributed.json"));
  for (const char* name : {"a.JSON", "a.Yml", "distributed.yaml"}) {
    save_group(group, folder / name);
    CHECK(load_group(folder / name) == group);
  }
  CHECK_FAILS(load_group(folder.write("a.txt", "{}")), InputError, ".json, .yaml or .yml");
  CHECK_FAILS(load_group(folder / "none.json"), InputError, "No such file");
  CHECK(load_default_group({{"VH_CONFIG_DIR", folder.path()}, {"VH_JOB_ID", "1"}}) == group);
  CHECK_FALSE(is_distributed_task({{"VH_CONFIG_DIR", folder / "none"}, {"VH_JOB_ID", "1"}}));
  folder.write("distributed.json", "{");
  CHECK_FAILS(is_distributed_task({{"VH_CONFIG_DIR", folder.path()}, {"VH_JOB_ID", "1"}}), InputError,
              "distributed.json:1: not valid JSON");
}

TEST_CASE("nothing that a group returns dangles", "[group]") {
  const auto load = [] { return load_group(sample("distributed.json")); };
  Strings seen;
  for (const auto& ip : load().self().local_ips) seen.push_back(ip);
  for (const auto& member : load().members()) seen.push_back(member.member_id);
  for (const auto& name : load().hosts().names()) seen.push_back(name);
  CHECK(detail::join(seen, " ") == "192.0.2.11 fe80::2 0 1 2 192.0.2.10 192.0.2.11 192.0.2.12");
}

}  // namespace
}  // namespace test
