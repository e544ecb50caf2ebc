#pragma once

#include "jobmeta/core/language.hpp"

#include <yaml-cpp/yaml.h>
#include <nlohmann/json.hpp>

#include <string>

#include "jobmeta/group.hpp"
#include "jobmeta/json.hpp"
#include "jobmeta/yaml.hpp"

// A Group to and from a caller's own tree: `tree.get<Group>()` and `nlohmann::json(group)`;
// `node.as<Group>()` and `YAML::Node(group)`. A tree that is not a group throws jobmeta::InputError.
namespace jobmeta::inline v0_2 {

/// A nlohmann::json, a nlohmann::ordered_json or the like.
template <class Tree>
concept JsonTree = requires(const Tree& tree) {
  tree.is_structured();
};

namespace detail {

template <JsonTree Tree>
void add_json_tree(const Tree& tree, DocumentBuilder& out) {
  if (tree.is_null()) return out.null();
  if (tree.is_string()) return out.text(tree.template get_ref<const typename Tree::string_t&>());
  if (!tree.is_structured()) return out.literal(tree.dump());
  if (tree.is_object()) {
    out.begin_map();
  } else {
    out.begin_list();
  }
  for (auto item = tree.begin(); item != tree.end(); ++item) {
    if (tree.is_object()) out.key(item.key());
    add_json_tree(*item, out);
  }
  out.end();
}

}  // namespace detail

template <JsonTree Tree>
void from_json(const Tree& tree, Group& group) {
  DocumentBuilder builder("nlohmann::json");
  detail::add_json_tree(tree, builder);
  group = group_from_document(builder.finish());
}

template <JsonTree Tree>
void to_json(Tree& tree, const Group& group) {
  try {
    tree = Tree::parse(Json::write_compact(to_document(group)));
  } catch (const nlohmann::json::exception& failure) {
    throw ValueError("the group does not fit a JSON tree: " + detail::json_problem(failure));
  }
}

}  // namespace jobmeta::inline v0_2

/// \cond
// Through text, which keeps a node's aliases as aliases, within the limits on them.
template <>
struct YAML::convert<jobmeta::Group> {
  static Node encode(const jobmeta::Group& group) { return Load(jobmeta::dump_group<jobmeta::Yaml>(group)); }

  static bool decode(const Node& node, jobmeta::Group& group) {
    group = jobmeta::parse_group<jobmeta::Yaml>(Dump(node), "YAML::Node");
    return true;
  }
};
/// \endcond
