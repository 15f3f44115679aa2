// Lets the linter see the headers. It is no part of a generated program.

#include "models/compiled/runtime/Support.h"
