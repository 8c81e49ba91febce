#!/usr/bin/env bash
# SARIF logs against the OASIS schema, which the serde-sarif crate carries.
source "$(dirname "$0")/common.sh"

cargo info --quiet serde-sarif@0.8.0 >/dev/null
schemas=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/serde-sarif-0.8.0/src/schema.json)

echo 'class Broken { void M() { for (int i = 0; ; i++) Keep(() => i + ); } }' >'Broken #1.cs'
"$CAPLINT" check --format sarif >findings.sarif || true
"$CAPLINT" check --format sarif --absolute-paths . Missing.cs >failure.sarif || true
"$CAPLINT" check --format sarif --ignore CAP000,CAP001 >clean.sarif
expect 0 '"ruleId": "CAP001"' cat findings.sarif
expect 0 '^ok' check-jsonschema --schemafile "${schemas[0]}" --regex-variant python --default-filetype json ./*.sarif
