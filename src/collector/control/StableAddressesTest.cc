// Programs that are right with shared_ptr, under default settings and on the real stack, beside
// objects that do move. Compiled at -O2.

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include "memory/testing/HeapTest.h"

namespace Memory::Testing {
namespace {

class StableAddressesTest : public testing::Test {
 protected:
  // Makes 200 objects among many that die, so that their pools are sparse.
  template <class Make>
  static auto MakeSparsely(const Make& make) {
    std::vector<decltype(RootPtr(make(0)))> kept;
    for (int made = 0; made < 200 * 20; ++made) {
      const auto object = make(made / 20);
      if (made % 20 == 0) kept.emplace_back(object);
    }
    return kept;
  }

  // Runs `frame` between steps until there have been several cycles of both kinds, and moves.
  void Play(const std::function<void()>& frame) {
    const auto movable = MakeSparsely([](int /*id*/) { return MakeArray<Leaf>(50); });
    for (int round = 1; GetStats().young_collections < 3; ++round) {
      frame();
      for (int count = 0; count < 100; ++count) (void)MakeArray<char>(4000);
      round % 25 == 2 ? Collect() : Step(std::chrono::microseconds(200));
      ASSERT_LT(round, 1000);
    }
    EXPECT_GT(GetStats().moved_objects, 100);
    ExpectSoundHeap();
  }

  ScopedHeap heap_;
};

struct Sensor {
  std::function<void()> Sampler() {
    return [this] { readings = MakePtr<Link>(++taken, readings); };
  }
  int taken = 0;
  ObjectPtr<Link> readings;
  MEMORY_REFLECT(Sensor, taken, readings);
};

TEST_F(StableAddressesTest, ACallbackStoresThroughThis) {
  const auto sensors = MakeSparsely([](int /*id*/) { return MakePtr<Sensor>(); });
  std::vector<std::function<void()>> samplers;
  samplers.reserve(sensors.size());
  for (const RootPtr<Sensor>& sensor : sensors) samplers.push_back(sensor->Sampler());
  int frames = 0;
  Play([&] {
    for (const auto& sample : samplers) sample();
    ++frames;
  });
  for (const RootPtr<Sensor>& sensor : sensors) {
    int expected = frames;
    for (ObjectPtr link = sensor->readings; link; link = link->next) {
      ASSERT_EQ(link->value, expected--);
    }
    ASSERT_EQ(expected, 0);
  }
}

struct Packet {
  explicit Packet(int id) : payload(64, static_cast<char>(id)) {
    std::memset(header, id, sizeof(header));
    std::ranges::fill(trailer, static_cast<char>(id));
  }
  char header[16];
  Vector<char> payload;
  ObjectPtr<char[]> trailer = MakeArray<char>(16);
  MEMORY_REFLECT(Packet, header, payload, trailer);
};

TEST_F(StableAddressesTest, ALibraryKeepsTheAddressesOfBuffers) {
  const auto packets = MakeSparsely([](int id) { return MakePtr<Packet>(id); });
  std::vector<const char*> queued;
  for (const RootPtr<Packet>& packet : packets) {
    queued.insert(queued.end(), {packet->header, packet->payload.data(), packet->trailer.Get()});
  }
  Play([] { (void)MakePtr<Packet>(255); });
  for (std::size_t index = 0; index < queued.size(); ++index) {
    ASSERT_EQ(queued[index][15], static_cast<char>(index / 3)) << index;
  }
}

struct Playlist {
  std::list<std::string> songs{"one", "two"};
  std::list<std::string>::iterator playing = songs.end();
  std::vector<ObjectPtr<Leaf>> ratings = std::vector<ObjectPtr<Leaf>>(3);
  MEMORY_REFLECT(Playlist, songs, playing, ratings);
};

TEST_F(StableAddressesTest, IteratorsAndReferencesIntoMembersStayGood) {
  const auto lists = MakeSparsely([](int /*id*/) { return MakePtr<Playlist>(); });
  ObjectPtr<Leaf>& rating = lists[100]->ratings[1];
  int frames = 0;
  Play([&] {
    EXPECT_EQ(rating ? rating->value : 0, frames);
    rating = MakePtr<Leaf>(++frames);
  });
  for (const RootPtr<Playlist>& list : lists) ASSERT_EQ(list->playing, list->songs.end());
}

}  // namespace
}  // namespace Memory::Testing
