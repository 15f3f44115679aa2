# Build macros and scripts.
