#include "common/scenario/yaml_tree.h"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "common/scenario/limits.h"
#include "common/text/errors.h"
#include "common/text/words.h"

namespace skewlab {
namespace {

using Kind = YamlNode::Kind;

std::string place_in(const YamlOrigin& origin, std::size_t line) {
  return origin.has_lines ? fmt::format("{}:{}", origin.name, line) : origin.name;
}

// Builds the tree from libyaml's events, so that the limits apply before anything grows.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, YamlOrigin origin)
      : text_(text), unread_(text), origin_(std::make_shared<const YamlOrigin>(std::move(origin))) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input(&parser_, feed, this);
  }
  TreeBuilder(const TreeBuilder&) = delete;
  TreeBuilder& operator=(const TreeBuilder&) = delete;
  ~TreeBuilder() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  YamlNode document() {
    YamlNode root;
    root.origin = origin_;
    advance();
    while (advance() == YAML_DOCUMENT_START_EVENT) {
      advance();
      YamlNode content = node(0);
      if (content.kind != Kind::null) {
        if (root.kind != Kind::null) {
          refuse(content.line, "expected one document, but a second one starts here");
        }
        root = std::move(content);
      }
      advance();
    }
    return root;
  }

 private:
  struct Weight {
    std::size_t values = 0;
    std::size_t bytes = 0;
  };
  struct Anchored {
    YamlNode node;
    Weight weight;
  };

  // libyaml compares each %TAG directive with all before it, and gives no event until the last.
  [[nodiscard]] bool has_too_many_directives() const {
    return parser_.tag_directives.top - parser_.tag_directives.start > std::ptrdiff_t{limits::keys};
  }

  static int feed(void* builder, unsigned char* buffer, std::size_t room, std::size_t* filled) {
    TreeBuilder& self = *static_cast<TreeBuilder*>(builder);
    *filled = self.unread_.copy(reinterpret_cast<char*>(buffer), room);
    self.unread_.remove_prefix(*filled);
    return self.has_too_many_directives() ? 0 : 1;
  }

  [[noreturn]] void refuse(std::size_t line, std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", place_in(*origin_, line), problem));
  }

  // What editing or pasting leaves behind, where libyaml's own words would not point to it.
  [[nodiscard]] std::string likely_cause(std::size_t line) const {
    if (const std::size_t space = text_.find("\u00a0"); space != std::string_view::npos) {
      const std::size_t at = line_at(space);
      if (at == line || at + 1 == line) {
        return fmt::format("; line {} has a no-break space in place of a plain one", at);
      }
    }
    const int next = parser_.buffer.pointer < parser_.buffer.last ? *parser_.buffer.pointer : 0;
    return next == '\t'  ? "; indent with spaces, not tabs"
           : next == '`' ? "; remove Markdown's ``` lines"
           : next == '%' ? "; a comment starts with #"
                         : "";
  }

  [[nodiscard]] std::size_t line_at(std::size_t offset) const {
    return 1 + std::ranges::count(text_.substr(0, offset), '\n');
  }

  [[noreturn]] void refuse_syntax() const {
    const char* problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (has_too_many_directives()) {
      refuse(parser_.mark.line + 1, fmt::format("past the limit of {} directives", limits::keys));
    }
    if (parser_.error == YAML_READER_ERROR) {
      refuse(line_at(parser_.problem_offset), fmt::format("expected text in UTF-8 ({})", problem));
    }
    const std::size_t line = parser_.problem_mark.line + 1;
    if (parser_.context == nullptr) {
      refuse(line, fmt::format("not valid YAML: {}{}", problem, likely_cause(line)));
    }
    const std::string_view context = parser_.context;
    const std::size_t opened = parser_.context_mark.line + 1;
    if (context.ends_with("quoted scalar") &&
        std::string_view(problem).starts_with("found unexpected")) {
      refuse(opened, "not valid YAML: the quote that opens here is never closed");
    }
    refuse(line, fmt::format("not valid YAML: {} {}{}{}", problem, context,
                             opened < line ? fmt::format(" that starts on line {}", opened) : "",
                             likely_cause(line)));
  }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      refuse_syntax();
    }
    return event_.type;
  }

  void add_weight(Weight more, int line) {
    weight_.values += more.values;
    weight_.bytes += more.bytes;
    if (weight_.values > limits::values || weight_.bytes > limits::file_bytes) {
      refuse(line, fmt::format("past the limit of {} values or {} MiB, with aliases expanded",
                               limits::values, limits::file_bytes >> 20));
    }
  }

  static std::string text_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
  }

  // The anchor of the event that starts a node. A tag such as !include would change the node's
  // meaning, so only YAML's own are let through.
  template <typename Start>
  [[nodiscard]] std::string anchor_of(const Start& start, int line) const {
    if (start.tag != nullptr) {
      constexpr std::string_view own = "tag:yaml.org,2002:";
      constexpr std::array plain{"str",  "int", "float", "bool",
                                 "null", "seq", "map",   "python/tuple"};
      const std::string tag = text_of(start.tag);
      if (!tag.starts_with(own) || std::ranges::count(plain, tag.substr(own.size())) == 0) {
        refuse(line, "expected plain numbers, text, lists and maps, but found the tag " +
                         in_quotes(tag.starts_with(own) ? "!!" + tag.substr(own.size()) : tag));
      }
    }
    return text_of(start.anchor);
  }

  YamlNode alias(int line) {
    const std::string name = text_of(event_.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      refuse(line, fmt::format("the alias {} is unknown, or is inside its own anchor",
                               in_quotes("*" + name)));
    }
    add_weight(found->second.weight, line);
    return found->second.node;
  }

  void read_scalar(YamlNode& scalar) {
    const auto& data = event_.data.scalar;
    scalar.text.assign(reinterpret_cast<const char*>(data.value), data.length);
    const bool null = data.style == YAML_PLAIN_SCALAR_STYLE &&
                      (scalar.text.empty() || scalar.text == "~" || same_word(scalar.text, "null"));
    scalar.kind = null ? Kind::null : Kind::scalar;
  }

  std::vector<YamlNode> list_items(int depth) {
    std::vector<YamlNode> items;
    while (advance() != YAML_SEQUENCE_END_EVENT) {
      items.push_back(node(depth + 1));
    }
    return items;
  }

  std::vector<YamlNode> map_members(int depth) {
    std::vector<YamlNode> members;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const YamlNode key = node(depth + 1);
      if (key.children) {
        refuse(key.line, "expected a word as the key, but found a list or a map");
      }
      const auto earlier = std::ranges::find(members, key.text, &YamlNode::key);
      if (earlier != members.end()) {
        refuse(key.line, fmt::format("duplicate key {}, first given on line {}",
                                     in_quotes(key.text), earlier->line));
      }
      check_room(members, key.line);
      advance();
      YamlNode& member = members.emplace_back(node(depth + 1));
      member.key = key.text;
      member.line = key.line;
    }
    expand_merge(members);
    return members;
  }

  // `<<: *other` brings in the members of another map, or of several, that this one lacks.
  void expand_merge(std::vector<YamlNode>& members) const {
    const auto found = std::ranges::find(members, "<<", &YamlNode::key);
    if (found == members.end()) {
      return;
    }
    const YamlNode merged = *found;
    members.erase(found);
    for (const YamlNode& map : merged.kind == Kind::list ? merged.items() : std::span(&merged, 1)) {
      if (map.kind != Kind::map) {
        refuse(merged.line, "expected a map to merge after <<");
      }
      for (const YamlNode& member : map.items()) {
        if (std::ranges::count(members, member.key, &YamlNode::key) == 0) {
          check_room(members, merged.line);
          members.push_back(member);
        }
      }
    }
  }

  void check_room(const std::vector<YamlNode>& members, int line) const {
    if (members.size() == limits::keys) {
      refuse(line, fmt::format("past the limit of {} keys in one map", limits::keys));
    }
  }

  // The node that starts at the current event.
  YamlNode node(int depth) {
    YamlNode result;
    result.line = static_cast<int>(event_.start_mark.line) + 1;
    if (event_.type == YAML_ALIAS_EVENT) {
      return alias(result.line);
    }
    if (depth > limits::nesting) {
      refuse(result.line, fmt::format("nested past the limit of {} levels", limits::nesting));
    }
    result.origin = origin_;
    const Weight before = weight_;
    std::string anchor;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = anchor_of(event_.data.scalar, result.line);
      read_scalar(result);
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = anchor_of(event_.data.sequence_start, result.line);
      result.kind = Kind::list;
      result.children = std::make_shared<const std::vector<YamlNode>>(list_items(depth));
    } else {
      anchor = anchor_of(event_.data.mapping_start, result.line);
      result.kind = Kind::map;
      result.children = std::make_shared<const std::vector<YamlNode>>(map_members(depth));
    }
    add_weight({1, result.text.size()}, result.line);
    if (!anchor.empty()) {
      if (anchors_.size() == limits::anchors) {
        refuse(result.line, fmt::format("past the limit of {} anchors", limits::anchors));
      }
      anchors_[anchor] = {result, {weight_.values - before.values, weight_.bytes - before.bytes}};
    }
    return result;
  }

  std::string_view text_;
  std::string_view unread_;
  std::shared_ptr<const YamlOrigin> origin_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Anchored> anchors_;
  Weight weight_;
};

[[noreturn]] void refuse_override(const YamlNode& value, std::string_view problem) {
  throw InputError(fmt::format("{}: {}", value.place(), problem));
}

// `node` stands at the part of `key` that ends before `start`.
YamlNode replace_below(YamlNode node, std::string_view key, std::size_t start,
                       const YamlNode& value) {
  const std::size_t dot = key.find('.', start);
  const std::string_view parent = start > 0 ? key.substr(0, start - 1) : "the scenario";
  const std::string_view part = key.substr(start, dot - start);
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), index);
  const bool numbered = error == std::errc{} && end == part.data() + part.size();
  // `true` stands for a map of defaults, so replacing it loses nothing.
  if (node.kind == Kind::null || (node.kind == Kind::scalar && same_word(node.text, "true"))) {
    node.kind = numbered ? Kind::list : Kind::map;
    node.origin = start > 0 ? value.origin : node.origin;
  }
  if (node.kind == Kind::scalar) {
    refuse_override(value, fmt::format("{} is the single value {}, so it has no part {}", parent,
                                       in_quotes(node.text), in_quotes(part)));
  }
  std::vector<YamlNode> items(node.items().begin(), node.items().end());
  const bool removing = node.kind == Kind::list && value.kind == Kind::null;
  if (node.kind == Kind::map) {
    index = std::ranges::find(items, part, &YamlNode::key) - items.begin();
  } else if (!numbered || index > items.size() || (removing && index == items.size())) {
    refuse_override(value, fmt::format("{} is a list of {}; expected an index from 0, but found {}",
                                       parent, items.size(), in_quotes(part)));
  }
  items.resize(std::max(items.size(), index + 1));
  if (dot == std::string_view::npos && removing) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
  } else {
    YamlNode& item = items[index];
    item = dot == std::string_view::npos ? value : replace_below(item, key, dot + 1, value);
    item.key = part;
  }
  node.children = std::make_shared<const std::vector<YamlNode>>(std::move(items));
  return node;
}

}  // namespace

std::string YamlNode::place() const { return place_in(*origin, line); }

YamlNode parse_yaml(std::string_view text, YamlOrigin origin) {
  return TreeBuilder(text, std::move(origin)).document();
}

YamlNode with_value(const YamlNode& root, std::string_view dotted_key, const YamlNode& value) {
  if (dotted_key.empty() || std::ranges::count(dotted_key, '.') >= limits::nesting) {
    refuse_override(value, "expected a key such as clocks.controller.offset");
  }
  return replace_below(root, dotted_key, 0, value);
}

}  // namespace skewlab
