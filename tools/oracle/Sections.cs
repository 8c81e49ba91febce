/// <summary>Random <c>.editorconfig</c> sections, and the files that the compiler applies them to.</summary>
static class Sections
{
    const string Bug = "class A { System.Action all; void M() { for (int i = 0; i < 3; i++) all += () => System.Console.Write(i); } }";

    static readonly string[] Names = ["a", "b", "A", "ab", "1", "2", "12", "-", "/", "/", "é", "😀", " ", "]", "{", ",", "#", "!", "^", ".", "+"];

    /// <summary>Pieces of a section's name, each with texts that it matches or nearly matches.</summary>
    static readonly (string Written, string[] Texts)[] Pieces =
    [
        ("*", ["", "a", "ab", "a/b"]), ("**", ["", "a", "a/b"]), ("/**/", ["/", "/a/", "/a/b/"]), ("**/", ["", "a/"]),
        ("*/", ["", "a/", "a/b/"]), ("/", ["/"]), ("?", ["a", "/", "é", "😀", ""]), ("??", ["ab", "😀"]),
        ("a", ["a", "a", "A"]), ("b", ["b"]), ("é", ["é"]), (".", [".", "a"]), ("+", ["+"]), (" ", [" "]), ("]", ["]"]),
        ("{a}", ["a", "{a}"]), ("{}", ["", "{}"]), ("{a,b}", ["a", "b", "ab"]), ("{a, b}", ["b", " b"]), ("{,a}", ["", "a"]),
        ("{a/b,*}", ["a/b", "b"]), ("{a,{b,1}}", ["a", "1"]), ("{", ["{", ""]), ("}", ["}", ""]), (",", [",", ""]),
        ("{1..12}", ["1", "12", "13", "01", "0"]), ("{3..-2}", ["-1", "2", "4"]), ("{a,{1..2}}", ["a", "1"]),
        ("{1..a}", ["1", "1..a"]), ("{1..99999999999}", ["2"]), ("{-..2}", ["-..2", "1"]),
        ("[ab]", ["a", "1"]), ("[!a]", ["a", "b", "/"]), ("[a-c]", ["b", "-"]), ("[^a]", ["^", "b"]), ("[a/]", ["a", "/"]),
        ("[a-]", ["-", "a"]), ("[-a]", ["-", "b"]), ("[]a]", ["]", "a"]), (@"[\]a]", ["]", "a"]), (@"[\d]", ["1", "d"]),
        ("[*,]", [",", "a"]), ("[", ["[", ""]), (@"\,", [","]), (@"\{", ["{"]), (@"\#", ["#"]), ("#", ["#"]), (@"\a", ["a"]),
    ];

    static readonly string[] Endings = [".cs", ".cs", ".cs", "*", "**", "*.cs", ".{cs}", ".{cs,vb}", ".CS"];

    /// <summary>
    /// Fills a folder with configs that turn CAP001 off for a section, and with files that have that bug. Prints the
    /// files for which the rule stays on.
    /// </summary>
    public static int Write(string folder, int count)
    {
        var (files, silenced) = (0, 0);
        for (var seed = 0; seed < count; seed++)
        {
            var random = new Random(seed);
            T Any<T>(T[] choices) => choices[random.Next(choices.Length)];
            var pieces = Enumerable.Range(0, random.Next(1, 5)).Select(_ => Any(Pieces)).ToArray();
            var text = $"root = true\n[{string.Concat(pieces.Select(p => p.Written))}{Any(Endings)}]\ndotnet_diagnostic.CAP001.severity = none\n";
            var home = Path.GetFullPath(Path.Join(folder, $"{seed}"));
            if (Compile(text, Path.Join(home, ".editorconfig")) is not { } configs) continue;

            Save(Path.Join(home, ".editorconfig"), text);
            var names = Enumerable.Range(0, 8).Select(_ =>
                Any(["", "", "", "a/", "b/a/"]) + string.Concat(pieces.Select(p => random.Next(8) == 0 ? Any(Names) : Any(p.Texts))) + ".cs");
            foreach (var name in names.Select(n => n.TrimStart('/')).Where(IsListed).Distinct())
            {
                var path = Path.Join(home, name);
                Save(path, Bug);
                files++;
                if (configs.GetOptionsForSourcePath(path).TreeOptions is { IsEmpty: false }) silenced++;
                else Console.WriteLine($"{seed}/{name}");
            }
        }
        Console.Error.WriteLine($"{files} files, {silenced} of them in a section");
        return 0;
    }

    /// <summary>Some names, such as <c>[b-a]</c>, crash the compiler.</summary>
    static AnalyzerConfigSet? Compile(string text, string path)
    {
        try
        {
            return AnalyzerConfigSet.Create(new[] { AnalyzerConfig.Parse(text, path) });
        }
        catch (ArgumentException)
        {
            return null;
        }
    }

    static bool IsListed(string name) => name.Split('/').All(part => part.Length > 0 && part[0] != '.');

    static void Save(string path, string text)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        File.WriteAllText(path, text);
    }
}
