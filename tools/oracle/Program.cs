global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Text.Json;
global using System.Threading.Tasks;
global using Microsoft.CodeAnalysis;
global using Microsoft.CodeAnalysis.CSharp;
global using Microsoft.CodeAnalysis.CSharp.Syntax;

var flags = args.Where(a => a.StartsWith("--", StringComparison.Ordinal)).ToHashSet();
var paths = args.Skip(1).Where(a => !a.StartsWith("--", StringComparison.Ordinal)).ToArray();
return args.FirstOrDefault() switch
{
    "run" when paths.Length > 0 => Cases.Run(paths, flags.Contains("--intended") ? "intended" : "prints"),
    "exec" when paths.Length > 0 => Execution.Run(paths),
    "parse" when paths.Length > 0 => Captures.PrintSyntaxErrors(paths),
    "captures" when paths.Length > 0 => Captures.Print(paths),
    "lower" when paths.Length > 0 => Lowering.Print(paths, flags.Contains("--debug")),
    "emit" when paths.Length > 1 => Lowering.Emit(paths[0], paths[1..], flags.Contains("--debug")),
    "sections" when paths is [var folder, var number] && int.TryParse(number, out var count) => Sections.Write(folder, count),
    _ => Usage(),
};

static int Usage()
{
    Console.Error.WriteLine("""
        usage: roslyn run [--intended] CASE...      compile and run each case; compare with its `prints:` (or `intended:`) line
               roslyn exec PATH...                  compile the files as one program, and run it
               roslyn parse PATH...                 the first syntax error of each file that has one
               roslyn captures PATH...              one JSON line per closure: where it is and what it captures
               roslyn lower [--debug] FILE...       one JSON line per closure class in each file's compiled assembly
               roslyn emit [--debug] OUT.dll PATH...  compile to an assembly with a portable PDB
               roslyn sections FOLDER COUNT         write random .editorconfig sections and files; list the files outside them
               roslyn root                          the folder that holds `dotnet`
        """);
    return 2;
}
