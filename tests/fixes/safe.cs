// about: bugs whose intent is certain, so that a plain --fix repairs them all
// intended: 0-3 1-2 0 1 2 3 5 6 at0ash at2fir 1 10 11 UP DOWN 7 8 tree blank tree 6 0 6 False True False
using System;
using System.Collections.Generic;
using System.IO;

var later = new List<Func<object>>();
string[] names = ["ash", "", "fir"];
var isVerbose = args.Length == 0;

for (int low = 0, high = 3; low < high; low++, high--) later.Add(() => $"{low}-{high}");

int outside;
for (outside = 0; outside < 2; outside++) later.Add(() => outside.ToString());

for (var day = new DateTime(2000, 1, 1); day.Day < 3; day = day.AddDays(1)) later.Add(() => day.AddDays(1).Day);

for (var node = new LinkedList<int>([5, 6]).First; node != null; node = node.Next) later.Add(() => node.Value);

for (var at = 0; at < names.Length; at++)
{
    var name = names[at];
    if (name.Length == 0) continue;
    if (isVerbose) later.Add(() => $"{nameof(at)}{at}{name}");
}

for (var seat = 0; seat < 2; seat++)
{
    Seats.All[seat].Clear();
    Seats.All[seat].Add(() => seat);
}

later.Add(() => Seats.All[0][0]() + Seats.All[1][0]());

// The inner lambda has a `shadowed` of its own.
for (var shadowed = 0; shadowed < 2; shadowed++) later.Add(() => shadowed + Array.ConvertAll([10], shadowed => shadowed)[0]);

var reader = new StringReader("up\ndown");
string line = null;
while ((line = reader.ReadLine()) != null) later.Add(() => line.ToUpper());

var number = 0;
foreach (var text in new[] { "7", "x", "8" })
{
    if (int.TryParse(text, out number)) later.Add(() => number);
}

string kind;
foreach (var name in names)
{
    if (name == "") kind = "blank";
    else kind = "tree";
    later.Add(() => kind);
}

Span span;
foreach (var name in names)
{
    span = new Span(name.Length);
    later.Add(() => span.Twice());
}

Level Level;
foreach (var name in names)
{
    Level = name == "" ? Level.Low : Level.High;
    later.Add(() => Level == Level.Low);
}

later.ForEach(read => Console.WriteLine(read()));

static class Seats
{
    public static readonly List<Func<int>>[] All = [[], []];
}

enum Level { Low, High }

record struct Span(int Length)
{
    public int Twice() => Length + Length;
}
