#include <jobmeta/group.hpp>

#include "support/groups.hpp"

namespace test {
namespace {

using namespace jobmeta;

static_assert(std::ranges::input_range<Hostlist>);
static_assert(std::ranges::forward_range<Hosts>);
static_assert(std::ranges::forward_range<Members>);

Strings names_of(const Hostlist& list) { return {list.begin(), list.end()}; }

TEST_CASE("host lists agree with scontrol, except where it is wrong", "[group]") {
  const auto rows = table("hostlists.tsv");
  REQUIRE(rows.size() > 80);
  for (const Strings& row : rows) {
    CAPTURE(row);
    const std::string expected = row[5] == "same" ? row[3] : row[5];
    if (expected == "refuse") {
      CHECK_FAILS(Hostlist(row[1]), InputError, ": position ");
    } else if (row[0] == "hostlist") {
      CHECK(Hostlist(row[1]).text() == expected);
    } else if (row[0] == "hostnames") {
      const Strings names = names_of(Hostlist(row[1]));
      CHECK((names.size() > 40
                 ? cat({"(", names.size(), " names: ", names.front(), " ... ", names.back(), ")"})
                 : detail::join(names, " ")) == expected);
    }
  }
}

TEST_CASE("host lists that other tools misread", "[group]") {
  CHECK(names_of(Hostlist("cn[3,5]")) == Strings{"cn3", "cn5"});
  CHECK(names_of(Hostlist("oak,elm,fir")) == Strings{"oak", "elm", "fir"});
  CHECK(names_of(Hostlist("c[008-010]")) == Strings{"c008", "c009", "c010"});
  CHECK(names_of(Hostlist("blade-[001-002]")) == Strings{"blade-001", "blade-002"});
  CHECK(names_of(Hostlist("n[005,4,11-12]")) == Strings{"n005", "n4", "n11", "n12"});
  CHECK(Hostlist("a[1-2]b[1-2]c[1-2]d[1-2]")[5] == "a1b2c1d2");  // As scontrol orders four brackets.
  CHECK_FAILS(Hostlist("node[1-3"), InputError, R"(position 9: expected "," or "]", found the end)");
  CHECK_FAILS(Hostlist("a,b;c"), InputError, "position 4");
}

TEST_CASE("a huge list is used without expanding it", "[group]") {
  const Hostlist list("r[0001-4096]n[1-4096]");
  CHECK(list.size() == limits::hosts);
  CHECK(list[limits::hosts - 1] == "r4096n4096");
  CHECK(list.find("r0003n7") == 2 * 4096 + 6);
  CHECK_FALSE(list.find("r3n7"));
  CHECK_FALSE(list.find("r0003n07"));
  CHECK(list.text() == "r[0001-4096]n[1-4096]");
  CHECK_FAILS(list[limits::hosts], ValueError, "no host 16777216");
  for (const char* text : {"r[1-4096]n[1-4096],x", "n[0-16777216]", "n[0-18446744073709551615]",
                           "a[1-9999]b[1-9999]c[1-9999]d[1-9999]e[1-9999]"}) {
    CHECK_FAILS(Hostlist(text), InputError, "limit of 16777216");
  }
  CHECK_FAILS(Hostlist(repeated("a", 256)), InputError, "limit of 255 bytes");
}

TEST_CASE("compressing, expanding, indexing and finding agree", "[group][property]") {
  Random random(4);
  for (int i = 0; i < 300; ++i) {
    std::string text;
    for (int items = random.between(1, 4); items > 0; --items) {
      text += random.pick({"n", "n", "n0", "gpu-", "9"});
      for (int brackets = random.between(0, 3); brackets > 0; --brackets) {
        const int first = random.between(0, 1) * 90 + random.between(0, 12);
        text += cat({"[", random.pick({"", "", "0"}), first, "-", first + random.between(0, 3),
                     random.pick({"", "", ",1", ",10-11"}), "]", random.pick({"", "", "x"})});
      }
      text += ',';
    }
    CAPTURE(text);
    const Hostlist list(text);
    const Strings names = names_of(list);
    CHECK(names_of(Hostlist(list.text())) == names);
    CHECK(Hostlist(Hostlist::of(names).text()) == list);
    const auto index = static_cast<std::size_t>(random.between(0, static_cast<int>(names.size()) - 1));
    CHECK(list[index] == names[index]);
    CHECK(list.find(names[index]) == std::find(names.begin(), names.end(), names[index]) - names.begin());
  }
}

TEST_CASE("counts are read in runs", "[group]") {
  const Counts counts("3(x2),1");
  CHECK(std::vector{counts[0], counts[1], counts[2], counts.total()} == std::vector{3, 3, 1, 7});
  CHECK(Counts("2,2(x2)") == Counts("2(x3)"));
  for (const char* text : {"", "0", "2(x0)", "2(3)", "2(x3", "2,", "-1", "a", "99999999999"}) {
    CHECK_FAILS(Counts(text), InputError, "expected counts such as");
  }
  CHECK_FAILS(Counts("2000000000(x2)"), InputError, "at most 2147483647");
}

TEST_CASE("a host is found across domains only if that is unambiguous", "[group]") {
  CHECK(Hosts(Hostlist("n[1-2].mgmt.example")).find("n2.os.example") == 1);
  const Hosts alike(Hostlist("w.[1-2].example"));
  CHECK(alike.size() == 2);
  CHECK(alike.find("w.2.example") == 1);
  CHECK_FAILS(alike.find("w"), NoAnswerError, "ambiguous: it fits w.1.example and w.2.example");
  CHECK_FALSE(Hosts(Hostlist("192.0.2.1")).find("192.0.2.9"));
}

TEST_CASE("every layout gives the places that dealing the ranks out does", "[group][property]") {
  Random random(5);
  for (int i = 0; i < 60; ++i) {
    Counts counts;
    for (int runs = random.between(1, i % 10 == 0 ? 200 : 5); runs > 0; --runs) {
      counts.add(random.between(1, 7), random.between(1, 3));
    }
    const int plane = std::array{1, 2, 3, INT_MAX}.at(static_cast<std::size_t>(i % 4));
    std::vector<detail::RankPlace> dealt;
    for (std::vector<int> taken(counts.size()); std::ssize(dealt) < counts.total();) {
      for (std::size_t host = 0; host < counts.size(); ++host) {
        for (int n = 0; n < plane && taken[host] < counts[host]; ++n) {
          dealt.push_back({static_cast<int>(host), taken[host]++});
        }
      }
    }
    const detail::Layout layout(counts, plane);
    std::vector<detail::RankPlace> placed;
    for (int rank = 0; rank < counts.total(); ++rank) placed.push_back(layout.place(rank));
    CHECK(placed == dealt);
  }
}

}  // namespace
}  // namespace test
