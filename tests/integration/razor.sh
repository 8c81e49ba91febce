#!/usr/bin/env bash
# The Razor samples build with the real SDK, before and after their repair.
source "$(dirname "$0")/common.sh"
export DOTNET_CLI_HOME=$scratch DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
rm Menu.cs
cp -r "$root/tests/variations/razor/." .
for case in "$root"/tests/cases/razor/*.razor; do
  name=$(basename "$case")
  cp "$case" "Pages/Case_${name//-/_}"
done

expect 0 'Build succeeded' dotnet build --disable-build-servers
expect 1 'Repaired [0-9]+ findings' "$CAPLINT" check --fix --unsafe-fixes
expect 0 'Build succeeded' dotnet build --disable-build-servers
# Only the finding whose own tag changes the variable is left.
expect 1 'Checked [0-9]+ files: 1 finding\.' "$CAPLINT" check --select CAP001,CAP002
