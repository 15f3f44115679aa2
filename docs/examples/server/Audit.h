#pragma once

#include "docs/examples/server/World.h"

// Each of these prints the first broken invariant and ends the program with status 1.

// Compares the objects with each other and with the ledger.
void Audit(const World& world);

// Collects exactly, so the caller may use no local pointer afterwards. Despawned entities and
// disbanded guilds must then be gone.
void AuditSurvivors(const World& world);

// The same once the world has ended, when nothing at all may be left.
void AuditEmptyHeap();
