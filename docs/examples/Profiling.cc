#include <cstdio>
#include <string>
#include <vector>

#include "memory/Memory.h"

struct Knight {
  Memory::ObjectPtr<Knight> rival;
  MEMORY_REFLECT(Knight, rival);
};

struct Guild {
  std::vector<Memory::ObjectPtr<Knight>> members;
  MEMORY_REFLECT(Guild, members);
};

void Record(const std::string& path) {
  Memory::TraceEventWriter writer(path);
  Memory::GetCollector().Configure({.listener = &writer});
  Memory::Collect();
  Memory::GetCollector().Configure({});
}

int main() {
  const Memory::RootPtr<Guild> guild = Memory::MakePtr<Guild>();
  guild->members.push_back(Memory::MakePtr<Knight>(Memory::MakePtr<Knight>()));

  const Memory::WeakPtr<Knight> slain = guild->members[0]->rival;
  const std::string why = Memory::FindPathTo(slain).Describe();
  std::puts(why.c_str());  // Prints: RootPtr -> Guild.members -> Knight.rival -> Knight

  Record("/dev/null");
}
