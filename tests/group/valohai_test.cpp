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
  CHECK(group.rank() == 1);
  CHECK(group.size() == 3);
  CHECK(group.required_count() == 3);
  CHECK(group.complete());
  CHECK(group.is_distributed());
  CHECK_FALSE(group.is_master());
  CHECK(group.master().is_master());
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
  const auto error = error_of<InputError>([&] { static_cast<void>(parse_group<Yaml>(text, "job.yaml")); });
  REQUIRE(error);
  CHECK(error->file() == "job.yaml");
  CHECK(error->line() == 22U);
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

TEST_CASE("saving keeps the keys that jobmeta does not know, at every level", "[group]") {
  nlohmann::json tree = nlohmann::json::parse(read(sample("distributed.json")));
  std::sort(tree["members"].begin(), tree["members"].end(),
            [](const auto& a, const auto& b) { return a["member_id"] < b["member_id"]; });
  const std::vector<nlohmann::json::json_pointer> places{
      "/new"_json_pointer,           "/config/new"_json_pointer,
      "/members/0/new"_json_pointer, "/members/0/network/new"_json_pointer,
      "/self/new"_json_pointer,      "/self/network/new"_json_pointer};
  for (const auto& place : places)
    tree[place] = {{"at", place.to_string()}, {"typed", {1, "1", 2.5, true, nullptr}}};
  const Folder folder;
  save_group(json_group(tree.dump()), folder / "copy.yaml");
  save_group(load_group(folder / "copy.yaml"), folder / "copy.json");
  const nlohmann::json saved = nlohmann::json::parse(read(folder / "copy.json"));
  const nlohmann::json report =
      nlohmann::json::parse(Json::write(group_report(load_group(folder / "copy.json"))));
  for (const auto& place : places) {
    CAPTURE(place.to_string());
    CHECK(saved.at(place) == tree.at(place));
    CHECK(report.at(place) == tree.at(place));
  }
}

TEST_CASE("JSON that is written directly is that of the Document, and loads again", "[group]") {
  nlohmann::json tree = nlohmann::json::parse(read(sample("distributed.json")));
  tree["members"][0]["identity"] = nullptr;
  tree["members"][1]["identity"] = "\"caf\u00e9\"\t\\\x7f";
  tree["members"][2]["more\n"] = {1.5, nlohmann::json::object(), {{"rank", false}}};
  for (const Group& group : {json_group(tree.dump()), load_group(sample("distributed.yaml")),
                             discovered("RANK=1 WORLD_SIZE=3000 MASTER_ADDR=head")}) {
    const std::string text = dump_group<Json>(group);
    CHECK(text == Json::write(to_document(group)));
    CHECK(json_group(text).size() == group.size());
    if (group.source() == "valohai") CHECK(json_group(text) == group);

    Strings parts;
    const std::size_t size =
        write_group_report<Json>(group, [&](std::string_view part) { parts.emplace_back(part); });
    const std::string report = Json::write(group_report(group));
    CHECK(detail::join(parts, "") == report);
    CHECK(size == report.size());
    CHECK((parts.size() > 1) == (group.size() == 3000));
  }
}

TEST_CASE("JSON that is not read back holds nothing that a reader would refuse", "[group]") {
  const std::string huge = repeated("9", 400);
  const Group group =
      parse_group<Yaml>(read(sample("distributed.yaml")) + "more: [12e4567, 1e308, -0, " + huge + "]");
  const Document again = Json::parse(dump_group<Json>(group), "again");
  CHECK_HAS(Json::write_compact(again), R"("more":["12e4567",1e308,-0,")" + huge + "\"]");
  CHECK_FAILS(dump_group<Json>(json_group(group_text({"0"}, 1, R"({"8080": "80", "08080": "81"})"))),
              ValueError, "exposes port 8080 twice");
}

TEST_CASE("no part of a report is passed on if a later one cannot be written", "[group]") {
  const Group group = discover({{"RANK", "2999"}, {"WORLD_SIZE", "3000"}, {"PBS_JOBID", "caf\xe9"}});
  bool has_part = false;
  CHECK_FAILS(write_group_report<Json>(group, [&](std::string_view) { has_part = true; }), ValueError,
              "is not UTF-8");
  CHECK_FALSE(has_part);
}

TEST_CASE("a report that is loaded again reports what is true now", "[group]") {
  const auto report_of = [](const Group& group) {
    return nlohmann::json::parse(Json::write(group_report(group)));
  };
  const Group group = load_group(sample("distributed.json"));
  const Group again = json_group(report_of(group).dump());
  CHECK(again == group);
  CHECK(report_of(again.with_port(99))["master_port"] == 99);
}

TEST_CASE("a group that would not load again is not saved", "[group]") {
  const Folder folder;
  const std::string path = folder.write("group.yaml", "old");
  const Group latin1 = discover({{"PBS_JOBID", "caf\xe9"}});
  CHECK_FAILS(save_group(latin1, path), ValueError,
              "group.yaml: not saved: config.group_name: \"pbs-caf\\xe9\"");
  const Group padded = discover({{"RANK", "1"}, {"WORLD_SIZE", "2"}, {"MASTER_ADDR", "head "}});
  CHECK_FAILS(save_group(padded, path), ValueError, "would not load again: members[0].network.local_ips[0]");
  CHECK(read(path) == "old");
  CHECK_FAILS(dump_group<Json>(latin1), ValueError, "config.group_name: \"pbs-caf\\xe9\"");
  CHECK_FAILS(dump_group<Json>(padded), ValueError, "would not load again: members[0].network.local_ips[0]");
}

TEST_CASE("a null pointer or an empty document is an error and no crash", "[group]") {
  const char* unset = nullptr;
  CHECK_FAILS(load_group(unset), ValueError, "null pointer");
  CHECK_FAILS(parse_group<Json>(unset), ValueError, "null pointer");
  CHECK_FAILS(discovered("").member(unset), ValueError, "null pointer");
  CHECK_FAILS(Hostlist(unset), ValueError, "null pointer");
  CHECK_FAILS(Counts(unset), ValueError, "null pointer");
  CHECK_FAILS(Endpoint::parse(unset), ValueError, "null pointer");
  CHECK_FAILS(group_from_document(Document()), InputError,
              "expected a map with config and members, found nothing");
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
TEST_CASE("what has been moved from is empty and usable", "[group]") {
  Counts counts("2(x3)");
  const Counts other_counts = std::move(counts);
  counts.add(5);
  CHECK(counts.total() == 5);
  CHECK(other_counts.total() == 6);
  Members members = load_group(sample("distributed.json")).members();
  const Members other_members = std::move(members);
  CHECK_FAILS(members[0], ValueError, "no member 0 among 0");
  CHECK(other_members.size() == 3);
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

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
  CHECK(seen == Strings{"192.0.2.11", "fe80::2", "0", "1", "2", "192.0.2.10", "192.0.2.11", "192.0.2.12"});
  Hostlist::Iterator name = Hostlist("a,b").begin();
  CHECK(*++name == "b");
}

}  // namespace
}  // namespace test
