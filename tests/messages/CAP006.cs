using System;
using System.Linq;

class Queries
{
    void ReadTooEarly(int[] numbers)
    {
        int seen = 0;
        var doubled = numbers.Select(n => { seen++; return n * 2; });
        Console.WriteLine(seen);
        Console.WriteLine(doubled.Sum());
    }

    void NeverRun(int[] numbers)
    {
        int total = 0;
        numbers.Select(n => total += n);
    }

    void RunTwice(string[] names)
    {
        int next = 0;
        var ids = names.Select(name => next++);
        Console.WriteLine(ids.Min());
        Console.WriteLine(ids.Max());
    }
}
