#include "collector/cycle/OpenLog.h"

namespace Memory::Internal {

void OpenLog::BeginEpoch(bool young) {
  if (!young) filling_->Clear();
  std::swap(filling_, earlier_);
  complete_ = true;
}

void OpenLog::FollowMarkers() {
  std::swap(filling_, earlier_);
  while (Accessor* object = TakeEarlier()) Add(object->Current());
}

}  // namespace Memory::Internal
