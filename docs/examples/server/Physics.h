#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

// Plays the part of someone else's library: it knows nothing of the collector, and keeps the raw
// addresses that it is given.
namespace Physics {

struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

struct Body {
  Point position;
  Point velocity;
  void* user_data = nullptr;
  std::size_t index = 0;  // In Space::Bodies().
};

// A square of cells. Two bodies touch when they are in the same one.
class Space {
 public:
  explicit Space(int side) : side_(side), cells_(static_cast<std::size_t>(side) * side) {}

  int Side() const { return side_; }
  const std::vector<Body*>& Bodies() const { return bodies_; }

  void Add(Body* body) {
    body->index = bodies_.size();
    bodies_.push_back(body);
  }

  void Remove(const Body* body) {
    bodies_.back()->index = body->index;
    bodies_[body->index] = bodies_.back();
    bodies_.pop_back();
  }

  void Advance(void (*on_contact)(void* user_data, void* other_user_data)) {
    std::fill(cells_.begin(), cells_.end(), nullptr);
    for (Body* body : bodies_) {
      Point& at = body->position;
      at.x = std::clamp(at.x + body->velocity.x, 0, side_ - 1);
      at.y = std::clamp(at.y + body->velocity.y, 0, side_ - 1);
      Body*& occupant = cells_[(at.y * side_) + at.x];
      if (occupant != nullptr) on_contact(body->user_data, occupant->user_data);
      occupant = body;
    }
  }

 private:
  int side_;
  std::vector<Body*> cells_;
  std::vector<Body*> bodies_;
};

}  // namespace Physics
