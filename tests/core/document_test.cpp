
#include "support/front_ends.hpp"
#include "support/test.hpp"

namespace test {
namespace {

using namespace jobmeta;

// Compact and unquoted, to compare structure and text at once.
std::string outline(Document::Node node) {
  if (node.is_null()) return "~";
  if (node.is_scalar()) return std::string(node.text());
  const bool is_map = node.kind() == Document::Kind::map;
  std::string items;
  for (const Document::Node child : node) {
    detail::append_item(items, " ", cat({child.key(), is_map ? "=" : "", outline(child)}));
  }
  return cat({is_map ? "{" : "[", items, is_map ? "}" : "]"});
}

template <class Format>
std::string outline_of(const std::string& text) {
  const Document document = Format::parse(text, "f");
  return outline(document.root());
}

TEMPLATE_LIST_TEST_CASE("a document keeps order and the text of scalars", "[core]", FrontEnds) {
  CHECK(outline_of<TestType>(
            R"({"z": 3.10, "a": ["007", 1e3, -4, true, null], "b": {}, "big": 123456789012345678901234})") ==
        "{z=3.10 a=[007 1e3 -4 true ~] b={} big=123456789012345678901234}");
  CHECK(outline_of<TestType>(R"({"k\u00e9y": "a\"b\\c\n", "": "é" })") == "{kéy=a\"b\\c\n =é}");
  CHECK(outline_of<TestType>("\xEF\xBB\xBF{\"a\":\r\n 1}\r\n\r\n") == "{a=1}");
}

TEMPLATE_LIST_TEST_CASE("duplicate keys and deep nesting are refused", "[core]", FrontEnds) {
  CHECK_FAILS(outline_of<TestType>(R"({"a": [0, {"b": 1, "b": 2}]})"), InputError, "a[1].b: duplicate key");
  std::string wide = "{";
  for (int i = 0; i < 100; ++i) wide += cat({"\"k", i, "\": 0, "});
  CHECK_FAILS(outline_of<TestType>(wide + "\"k60\": 0}"), InputError, "k60: duplicate key");
  CHECK_FAILS(outline_of<TestType>(wide + "\"k3\": 0}"), InputError, "k3: duplicate key");
  CHECK(outline_of<TestType>(repeated("[", 64) + repeated("]", 64)).size() == 128);
  CHECK_FAILS(outline_of<TestType>(repeated("[", 65) + repeated("]", 65)), InputError, "limit of 64 levels");
  CHECK_FAILS(outline_of<TestType>(repeated("[", 1000000) + repeated("]", 1000000)), InputError,
              "limit of 64 levels");
}

TEMPLATE_LIST_TEST_CASE("malformed JSON is an InputError", "[core]", JsonFrontEnds) {
  for (const char* text : {"", "{", R"({"a": 1,})", R"({"a": 1} x)", R"({"a": 1} {})", R"({"a": tru})",
                           R"({"a": 01})", R"({"a": nul})", R"({"a": 1.})", R"({"a": "\x"})", R"({"a" 1})",
                           "[1 2]", "{\"a\": \"\xff\"}", "{'a': 1}", "[1]]"}) {
    CAPTURE(text);
    CHECK_FAILS(outline_of<TestType>(text), InputError, "not valid JSON");
  }
  CHECK_FAILS(outline_of<TestType>(std::string("{}\0x", 4)), InputError, "NUL bytes");
}

TEST_CASE("YAML anchors and merge keys are resolved", "[core]") {
  CHECK(outline_of<Yaml>("a: &x {p: 1, q: [2]}\nb: *x\n") == "{a={p=1 q=[2]} b={p=1 q=[2]}}");
  CHECK(outline_of<Yaml>("a: &x {p: 1, q: 2}\nb: {q: 9, <<: *x}\nc: {<<: *x, q: 9}") ==
        "{a={p=1 q=2} b={q=9 p=1} c={q=9 p=1}}");
  CHECK(outline_of<Yaml>("- &x {p: 1}\n- &y {p: 2, q: 2, <<: {r: 3}}\n- {<<: [*x, *y]}") ==
        "[{p=1} {p=2 q=2 r=3} {p=1 q=2 r=3}]");
  CHECK(outline_of<Yaml>("&k a: &v b\n*v : *k\n'<<': 1") == "{a=b b=a <<=1}");
  CHECK(outline_of<Yaml>("---\n# note\na: 24:00:00\nb:\n...\n---\n") == "{a=24:00:00 b=~}");
}

TEST_CASE("YAML that is malformed or runs away is refused with its line", "[core]") {
  CHECK_FAILS(outline_of<Yaml>("a: 1\nb: [1\nc: 2\n"), InputError, "f:3: not valid YAML");
  CHECK_FAILS(outline_of<Yaml>("a: 1\na: 2\n"), InputError, "f:2: a: duplicate key");
  CHECK_FAILS(outline_of<Yaml>("a: 1\n---\nb: 2\n"), InputError, "f:3: expected one YAML document");
  CHECK_FAILS(outline_of<Yaml>("&a [*a]"), InputError, "contains it");
  CHECK_FAILS(outline_of<Yaml>("a: {<<: 3}"), InputError, "merge key");
  CHECK_FAILS(outline_of<Yaml>("[1]: 2"), InputError, "expected a key");
  CHECK_FAILS(outline_of<Yaml>(","), InputError, "not valid YAML");
  std::string bomb = "k0: &k0 [x, x]\n";
  for (int i = 1; i < 50; ++i) bomb += cat({"k", i, ": &k", i, " [*k", i - 1, ", *k", i - 1, "]\n"});
  CHECK_FAILS(outline_of<Yaml>(bomb), InputError, "aliases expand past the limit of 16 MiB");
}

TEST_CASE("a YAML tag is read rightly or refused with its line", "[core]") {
  const auto as_json = [](const char* text) { return Json::write_compact(Yaml::parse(text, "f")); };
  CHECK(as_json("!!str 7") == "\"7\"\n");
  CHECK(as_json("!!str null") == "\"null\"\n");
  CHECK(as_json("! '7'") == "\"7\"\n");
  CHECK(as_json("!!int \"7\"") == "7\n");
  CHECK(as_json("!!bool 'true'") == "true\n");
  CHECK(as_json("!!null 'null'") == "null\n");
  CHECK(as_json("a: !!null") == "{\"a\":null}\n");
  CHECK(as_json("!!python/tuple [1]") == "[1]\n");
  CHECK(as_json("!!str <<: 1") == "{\"<<\":1}\n");
  CHECK_FAILS(as_json("a: 1\naccount: !ENV ACCOUNT"), InputError, "f:2: the tag \"!ENV\"");
  CHECK_FAILS(as_json("a: !important"), InputError, "in quotes if it starts with !");
  CHECK_FAILS(as_json("a: ! grep -q x file"), InputError, "f:1: text that starts with ! needs quotes");
  CHECK_FAILS(as_json("a: !!binary aGk="), InputError, "the tag \"!!binary\"");
  CHECK_FAILS(as_json("a: !!null x"), InputError, "contradicts its tag");
  CHECK_FAILS(as_json("a: !join [x, y]"), InputError, "the tag \"!join\"");
  CHECK_FAILS(as_json("a: !!str {x: y}"), InputError, "the tag \"!!str\"");
  CHECK_FAILS(as_json("!key a: 1"), InputError, "the tag \"!key\"");
}

TEST_CASE("only UTF-8 comes out of a YAML file", "[core]") {
  CHECK(outline_of<Yaml>(R"("k\_": "é\_\N\L\xa0")") == "{k\u00a0=é\u00a0\xC2\x85\u2028\u00a0}");
  CHECK(outline_of<Yaml>("# caf\xe9\na: b") == "{a=b}");
  CHECK_FAILS(outline_of<Yaml>("a: b\nc: caf\xe9"), InputError, "f:2: \"caf\\xe9\" is not UTF-8");
  CHECK_FAILS(outline_of<Yaml>("a: \"1\xa0\""), InputError, "is not UTF-8");
  CHECK_FAILS(outline_of<Yaml>("\xed\xa0\x80: surrogate"), InputError, "is not UTF-8");
  CHECK_FAILS(outline_of<Yaml>("a: \xc0\xaf"), InputError, "is not UTF-8");
  CHECK_FAILS(outline_of<Yaml>(std::string("a: \xff\nb: c\n") + '\0'), InputError, "is not UTF-8");
}

TEST_CASE("a line break that only YAML 1.1 knows is refused", "[core]") {
  CHECK_FAILS(outline_of<Yaml>("a: 1\nb: 'x\u2028  y'"), InputError, "f:2: YAML's versions read");
  CHECK(outline_of<Yaml>("b: \"x\\L  y\"") == "{b=x\u2028  y}");
}

TEST_CASE("a YAML null tells how it was written", "[core]") {
  const auto spelling = [](const std::string& text) -> std::string {
    const Document document = Yaml::parse(text, "f");
    const Document::Node value = *document.root().begin();
    REQUIRE(value.is_null());
    if (value.is_commented_out()) return "comment";
    return value.is_blank() ? "blank" : "null";
  };
  for (const char* text : {"a: null", "a: ~ # why", "a:\n  NULL\nb: 1", "{a: null}", "a: &x ~", "- ~",
                           "\xEF\xBB\xBF"
                           "a: ~\r\n"}) {
    CAPTURE(text);
    CHECK(spelling(text) == "null");
  }
  for (const char* text : {"a:", "a:\nnull: 1", "a: # see #12", "a: ## why", "a: #\r\n", "a:\nnullable: 1",
                           "a:\n# b: 1\n", "{a: , b: 1} # why", "-\n- ~"}) {
    CAPTURE(text);
    CHECK(spelling(text) == "blank");
  }
  for (const char* text : {"a: #1234", "é:\t#why\r\nb: 1", "{a: #1234\n}"}) {
    CAPTURE(text);
    CHECK(spelling(text) == "comment");
  }
  const auto utf16 = [](std::string_view ascii) {
    std::string wide = "\xFF\xFE";
    for (const char c : ascii) wide += {c, '\0'};
    return wide;
  };
  CHECK(spelling(utf16("a: #1234\nb: 1\n")) == "comment");
  CHECK(spelling(utf16("a: #1234")) == "comment");
  CHECK(spelling(utf16("a: # why\nb: '#SBATCH'")) == "blank");
  CHECK(spelling(utf16("a: null\n")) == "null");
}

TEST_CASE("values keep their type and digits from one format to the other", "[core]") {
  const Document document =
      Yaml::parse("a: 3.10\nb: '3'\nc: yes\nd: 'yes'\ne: 123456789012345678901234", "f");
  CHECK(Yaml::write(document) == "a: 3.10\nb: \"3\"\nc: yes\nd: \"yes\"\ne: 123456789012345678901234\n");
  CHECK(Json::write_compact(document) ==
        R"({"a":3.10,"b":"3","c":"yes","d":"yes","e":123456789012345678901234})"
        "\n");
  CHECK(Json::write(Yaml::parse("a: [1, {}]", "f")) == "{\n  \"a\": [\n    1,\n    {}\n  ]\n}\n");
}

TEST_CASE("what would not be read back the same is not written", "[core]") {
  const auto with = [](std::string_view key, std::string_view text) {
    DocumentBuilder builder;
    builder.begin_map();
    builder.key(key).text(text);
    builder.end();
    return builder.finish();
  };
  const auto accept = [](const Document& /*again*/) {};
  CHECK_FAILS(Yaml::write(with("a", "caf\xe9")), ValueError, "a: \"caf\\xe9\" cannot be written");
  CHECK_FAILS(Json::write(with("caf\xe9", "")), ValueError, "is not UTF-8");
  CHECK_FAILS(detail::faithful_text<Yaml>(with("a", "\xEF\xBF\xBE"), 99, accept), ValueError,
              "a: cannot be written");
  CHECK_NOTHROW(detail::faithful_text<Yaml>(with(repeated("k", 2000), "v"), 9999, accept));
  CHECK(detail::faithful_text<Json>(with("a", "b"), 10, accept) == "{\"a\":\"b\"}\n");
  CHECK_FAILS(detail::faithful_text<Json>(with("a", "b"), 9, accept), ValueError, "would take 10 bytes");
  const auto refuse = [](const Document& again) { again.root().fail("bad"); };
  CHECK_FAILS(detail::faithful_text<Json>(with("a", "b"), 99, refuse), ValueError,
              "would not load again: bad");
}

TEMPLATE_LIST_TEST_CASE("a syntax error has its file and line as fields", "[core]", FrontEnds) {
  const auto error = error_of<InputError>([] { outline_of<TestType>("{\"a\": 1,\n\n \"b\": ]}"); });
  REQUIRE(error);
  CHECK(error->file() == "f");
  CHECK(error->line() == 3U);
}

TEST_CASE("documents and builders stay usable after a move", "[core]") {
  Document first = Json::parse(R"({"a": "b"})", "f");
  const Document::Node node = first.root().at("a");
  const Document second = std::move(first);  // NOLINT(performance-move-const-arg)
  CHECK(node.text() == "b");
  CHECK(outline(first.root()) == "{a=b}");  // NOLINT(bugprone-use-after-move)
  const Document empty;
  CHECK(empty.root().is_null());

  DocumentBuilder builder;
  builder.text("one");
  const Document one = builder.finish();
  builder.text("two");
  const Document two = builder.finish();
  CHECK(one.root().text() == "one");
  CHECK(two.root().text() == "two");
}

TEST_CASE("a builder refuses calls in an impossible order", "[core]") {
  CHECK_FAILS(DocumentBuilder().end(), ValueError, "no open list or map");
  CHECK_FAILS(DocumentBuilder().alias(3), ValueError, "no value has position 3");
  CHECK_FAILS(DocumentBuilder().text(static_cast<const char*>(nullptr)), ValueError, "null pointer");
  DocumentBuilder builder;
  builder.begin_list();
  CHECK_FAILS(builder.finish(), ValueError, "still open");
  builder.end();
  CHECK_FAILS(builder.null(), ValueError, "only one root");
}

TEST_CASE("any text survives being written and read", "[core][property]") {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    DocumentBuilder builder;
    builder.begin_map();
    builder.key(random.awkward_text()).text(random.awkward_text());
    builder.end();
    const Document document = builder.finish();
    CHECK(outline_of<Json>(Json::write(document)) == outline(document.root()));
    CHECK(outline_of<Yaml>(Yaml::write(document)) == outline(document.root()));
  }
}

}  // namespace
}  // namespace test
