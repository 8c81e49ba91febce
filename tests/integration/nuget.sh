#!/usr/bin/env bash
# Both NuGet packages, installed from a folder feed with the .NET SDK.
source "$(dirname "$0")/common.sh"
export NUGET_PACKAGES=$scratch/packages DOTNET_CLI_HOME=$scratch DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1

rid=$(dotnet --info | sed -n 's/^ *RID: *//p')
"$root/packaging/nuget/pack" "$scratch/feed" "$rid=$CAPLINT"
cat >nuget.config <<XML
<configuration><packageSources><clear /><add key="local" value="$scratch/feed" /></packageSources></configuration>
XML

expect 0 "successfully installed" dotnet tool install caplint --source "$scratch/feed" --tool-path "$scratch/tools"
expect 1 CAP001 "$scratch/tools/caplint" check
expect 0 "successfully installed" dotnet tool install caplint
expect 1 CAP001 dotnet caplint check

cat >App.csproj <<XML
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup><PackageReference Include="caplint.Build" Version="*" PrivateAssets="all" /></ItemGroup>
</Project>
XML
build=(dotnet build --disable-build-servers)
strict=("${build[@]}" -p:TreatWarningsAsErrors=true)
expect 0 'Prøject/Menu.cs\(13,49\): warning CAP001' "${build[@]}"
expect 0 ' 1 Warning' "${build[@]}"
expect 1 'Menu.cs\(13,49\): error CAP001' "${strict[@]}"
expect 1 'error CAP001' "${build[@]}" -p:WarningsAsErrors=CAP001
expect 0 'warning CAP001' "${strict[@]}" -p:WarningsNotAsErrors=CAP001
expect 0 ' 0 Warning' "${strict[@]}" -p:NoWarn=CAP001
expect 0 ' 0 Warning' "${strict[@]}" -p:RunCaplint=false

# The build's own values count, not those that the project files give for a Debug build.
cat >Directory.Build.props <<'XML'
<Project>
  <PropertyGroup Condition="'$(Configuration)' != 'Release'"><NoWarn>CS0168, CAP001</NoWarn></PropertyGroup>
  <ItemGroup><GlobalAnalyzerConfigFiles Include="$(Team)" /></ItemGroup>
</Project>
XML
expect 0 ' 0 Warning' "${build[@]}"
expect 0 'warning CAP001' "${build[@]}" -c Release
printf 'is_global = true\ndotnet_diagnostic.CAP001.severity = error\n' >team.config
expect 1 'error CAP001' "${build[@]}" -c Release -p:Team=team.config
rm Directory.Build.props
printf '[*.cs]\ndotnet_diagnostic.CAP001.severity = error\n' >.editorconfig
expect 0 ' 0 Warning' "${build[@]}" -p:NoWarn=CAP001
rm .editorconfig

# The second byte of the Shift-JIS character 96 7B is a brace.
printf 'class J { System.Action all; void M() { for (int \x96\x7b = 0; ; \x96\x7b++) all += () => M(\x96\x7b); } void M(int n) { } }' >J.cs
expect 0 'J.cs.*warning CAP001.*本' "${build[@]}" -p:CodePage=932
rm J.cs

# The frameworks are those of the SDK that runs the build, whatever the environment says.
cat >"$scratch/show-root" <<'SH'
#!/bin/sh
test -d "$DOTNET_ROOT/shared" && echo "warning ROOT1: found"
SH
chmod +x "$scratch/show-root"
expect 0 'warning ROOT1' env -u DOTNET_ROOT "${build[@]}" -p:CaplintPath="$scratch/show-root"

"$CAPLINT" check --write-baseline known.json
expect 0 ' 0 Warning' "${strict[@]}" -p:CaplintArguments="--baseline known.json"

# A suggestion is no warning, and so no error.
echo 'class P { void M(System.IProgress<int> p) { var n = 0; System.Threading.Tasks.Parallel.For(0, 9, _ => { n++; p.Report(n); }); } }' >P.cs
expect 0 'info CAP004' "${strict[@]}" -p:NoWarn=CAP001 -tl:off -v:n
grep -q ' 0 Warning' <<<"$output"
rm P.cs

mkdir Site
sed 's/NET.Sdk/NET.Sdk.Razor/; s/>Exe</>Library</; s,<ItemGroup>,&<FrameworkReference Include="Microsoft.AspNetCore.App" />,' App.csproj >Site/Site.csproj
echo '@for (var i = 0; i < 3; i++) { <CascadingValue Value="1">@i</CascadingValue> }' >Site/List.razor
expect 0 'List.razor\(1,59\): warning CAP001' "${build[@]}" Site
rm -r Site

# Only the assembly can tell that `Consider` keeps its closure, and only the build knows where the assembly is.
mkdir "$scratch/Vendor"
echo '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>' \
  >"$scratch/Vendor/Vendor.csproj"
echo 'public static class Hub { public static System.Action All; public static void Consider(System.Action a) { All += a; } }' \
  >"$scratch/Vendor/Hub.cs"
"${build[@]}" "$scratch/Vendor" --source "$scratch/feed" --output "$scratch/lib"
echo 'class Caller { void M() { for (int i = 0; i < 3; i++) Hub.Consider(() => System.Console.Write(i)); } }' >Caller.cs
cat >App.csproj <<XML
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup>
    <PackageReference Include="caplint.Build" Version="*" PrivateAssets="all" />
    <Reference Include="\$(Libraries)/Vendor.dll" />
  </ItemGroup>
</Project>
XML
expect 0 'Caller.cs.*warning CAP001' "${build[@]}" -p:Libraries="$scratch/lib"
expect 0 '0 findings' "$CAPLINT" check Caller.cs
echo "references = ['../lib']" >caplint.toml
expect 1 'Vendor.dll' "$CAPLINT" check Caller.cs

echo 'exlude = []' >caplint.toml
expect 1 'unknown key' "${build[@]}" -p:Libraries="$scratch/lib"
