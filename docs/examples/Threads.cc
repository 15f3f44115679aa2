#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "memory/Memory.h"

struct Coin {
  Memory::ObjectPtr<Coin> next;
  MEMORY_REFLECT(Coin, next);
};

void Mine(Memory::RootPtr<Coin>& purse) {
  Memory::ThreadScope joined("miner");
  for (int found = 0; found < 100; ++found) {
    purse = Memory::MakePtr<Coin>(purse);
    Memory::Safepoint();
  }
}

int main() {
  std::vector<Memory::RootPtr<Coin>> purses(2);
  std::vector<std::thread> miners;
  miners.reserve(purses.size());
  for (auto& purse : purses) miners.emplace_back(Mine, std::ref(purse));
  Memory::Step(std::chrono::milliseconds(1));
  {
    Memory::BlockingScope waiting;
    for (std::thread& miner : miners) miner.join();
  }

  int coins = 0;
  for (const auto& purse : purses) {
    for (Memory::ObjectPtr<Coin> coin = purse; coin; coin = coin->next) ++coins;
  }
  std::printf("%d\n", coins);  // Prints: 200
}
