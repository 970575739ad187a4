#pragma once

#include <span>

#include "search/tree.hpp"

namespace graintouch::search {

/// The plan of one block's nodes. Its children count from the block's first leaf and first node.
/// Children wait in a row until a run of them is gathered under a new node.
class Outline {
public:
  struct Group {
    std::array<Child, node_width> children;
    std::uint32_t size = 0;
  };

  void clear() {
    waiting_.clear();
    nodes_.clear();
  }

  void add_leaf(std::size_t leaf) { waiting_.push_back(static_cast<Child>(leaf)); }
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }

  /// Replaces a run of at most `node_width` waiting children with one.
  void gather(std::size_t first, std::size_t last) {
    waiting_[first] = parent_of(first, last);
    const auto at = [&](std::size_t index) { return waiting_.begin() + std::ptrdiff_t(index); };
    waiting_.erase(at(first + 1), at(last));
  }

  /// Gathers the children from `first` on under equally full nodes, until one node can hold them.
  void reduce(std::size_t first) {
    while (waiting_.size() - first > node_width) {
      const std::size_t count = waiting_.size() - first;
      const std::size_t groups = (count + node_width - 1) / node_width;
      for (std::size_t group = 0; group < groups; ++group) {
        waiting_[first + group] =
            parent_of(first + group * count / groups, first + (group + 1) * count / groups);
      }
      waiting_.resize(first + groups);
    }
  }

  /// Each comes after its children.
  [[nodiscard]] std::span<const Group> nodes() const { return nodes_; }
  /// Valid once only one child waits.
  [[nodiscard]] Child root() const { return waiting_.front(); }

private:
  Child parent_of(std::size_t first, std::size_t last) {
    if (last - first == 1) {
      return waiting_[first];
    }
    Group& group = nodes_.emplace_back();
    group.size = static_cast<std::uint32_t>(last - first);
    std::copy_n(&waiting_[first], group.size, group.children.begin());
    return static_cast<Child>(nodes_.size() - 1) | node_flag;
  }

  std::vector<Child> waiting_;
  std::vector<Group> nodes_;
};

} // namespace graintouch::search
