#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "jobmeta/core/detail/file.hpp"
#include "jobmeta/core/document_builder.hpp"

namespace jobmeta::inline v0_2 {
namespace detail {

/// nlohmann/json's message without its "[json.exception...]" tag.
inline std::string json_problem(const std::exception& failure) {
  constexpr std::size_t longest = 240;  // It quotes the whole of a bad token.
  std::string_view message = failure.what();
  take_until(message, ' ');
  return std::string(message.substr(0, longest));
}

/// Passes nlohmann/json's SAX events to a DocumentBuilder.
struct JsonEvents {
  DocumentBuilder& out;

  bool null() {
    out.null();
    return true;
  }
  bool boolean(bool value) {
    out.literal(value ? "true" : "false");
    return true;
  }
  bool number_integer(std::int64_t value) {
    out.literal(value);
    return true;
  }
  bool number_unsigned(std::uint64_t value) {
    out.literal(value);
    return true;
  }
  bool number_float(double /*value*/, std::string text) {
    for (char& c : text) {
      if (!is_digit(c) && !contains("+-eE", c)) c = '.';  // The parser puts in the locale's decimal point.
    }
    out.literal(text);
    return true;
  }
  bool string(const std::string& text) {
    out.text(text);
    return true;
  }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) const {
    out.fail("expected JSON, found binary data");
  }
  bool start_object(std::size_t /*size*/) {
    out.begin_map();
    return true;
  }
  bool key(const std::string& name) {
    out.key(name);
    return true;
  }
  bool end_object() {
    out.end();
    return true;
  }
  bool start_array(std::size_t /*size*/) {
    out.begin_list();
    return true;
  }
  bool end_array() {
    out.end();
    return true;
  }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const std::exception& failure) const {
    out.fail(cat({"not valid JSON: ", json_problem(failure)}));
  }
};

template <class Tree>
Tree to_json_tree(Document::Node node) {
  using Kind = Document::Kind;
  if (node.is_null()) return nullptr;
  if (node.kind() == Kind::text) return std::string(node.text());
  if (node.kind() == Kind::literal) return Tree::parse(node.text());
  Tree tree = node.kind() == Kind::list ? Tree::array() : Tree::object();
  for (const Document::Node child : node) {
    if (node.kind() == Kind::list) {
      tree.push_back(to_json_tree<Tree>(child));
    } else if constexpr (requires { typename Tree::object_t::Container; }) {
      // The keys are distinct, so an ordered_json need not search for each, which takes quadratic time.
      tree.template get_ref<typename Tree::object_t&>().emplace_back(child.key(), to_json_tree<Tree>(child));
    } else {
      tree[std::string(child.key())] = to_json_tree<Tree>(child);
    }
  }
  return tree;
}

}  // namespace detail

/// The JSON front end, on nlohmann/json.
struct Json {
  /// Throws InputError, which starts with `origin`.
  static Document parse(const std::string& text, std::string origin) {
    const std::string_view body = detail::plain_text(text, origin);
    DocumentBuilder builder(std::move(origin), body.size());
    detail::JsonEvents events{builder};
    nlohmann::json::sax_parse(body.data(), body.data() + body.size(), &events);
    return builder.finish();
  }

  /// Indented JSON with a final newline. Throws ValueError for text that is not UTF-8.
  template <class Tree = nlohmann::ordered_json>  // A template, so that only its callers compile it.
  static std::string write(const Document& document) {
    try {
      return detail::to_json_tree<Tree>(document.root()).dump(2) + '\n';
    } catch (const nlohmann::json::exception& failure) {
      throw ValueError(detail::cat({"cannot be written as JSON: ", detail::json_problem(failure)}));
    }
  }
};

}  // namespace jobmeta::inline v0_2
