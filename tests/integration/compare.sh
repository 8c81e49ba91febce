#!/usr/bin/env bash
# tools/compare, on builds that differ by their options.
source "$(dirname "$0")/common.sh"

mkdir -p repositories/{menu,events}
mv Menu.cs repositories/menu
echo 'class Events { void M() { Changed -= () => { }; for (int i = 0; ; i++) bus.Consider(() => i); } }' \
  >repositories/events/Events.cs
# build NAME OPTIONS
build() {
  printf '#!/bin/sh\nexec "%s" "$@" %s\n' "$CAPLINT" "$2" >"$1"
  chmod +x "$1"
}
build fewer '--ignore CAP005'
build stricter --warnings-as-errors
build broken --no-such-option
compare=$root/tools/compare

expect 0 '^2 findings before, 2 after: 0 gained, 0 lost, 0 changed$' "$compare" "$CAPLINT" "$CAPLINT" repositories
expect 0 '^3 findings before, 3 after' "$compare" "$CAPLINT" "$CAPLINT" repositories --pedantic
expect 1 '^CAP005: 0 gained, 1 lost, 0 changed$' "$compare" "$CAPLINT" ./fewer repositories
expect 1 '^  \+ events/Events.cs:1:38: unsubscribing' "$compare" ./fewer "$CAPLINT" repositories
expect 1 '^  ~ menu/Menu.cs:13:49: .*severity was warning, is error' "$compare" "$CAPLINT" ./stricter repositories
expect 2 'the new build gave no report' "$compare" "$CAPLINT" ./broken repositories
