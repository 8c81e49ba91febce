// about: where a copy would change something else; each mark is a part of the advice
#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;

class Refusals(List<Func<int>> later)
{
    struct Point
    {
        public int X, Y;

        public int Step() => X++;
    }

    bool Keep(Func<int> read)
    {
        later.Add(read);
        return later.Count < 5;
    }

    void ClosureWrites()
    {
        for (var i = 0; i < 2; i++) later.Add(() => i++); // advice: the closure changes `i`
    }

    void ClosureChangesAStruct()
    {
        var point = new Point { Y = 0 };
        foreach (var x in new[] { 1, 2 })
        {
            point.X = x;
            later.Add(() => point.Step()); // advice: the closure changes `point`
        }
    }

    void PartlyAssigned()
    {
        Point point;
        foreach (var x in new[] { 1, 2 })
        {
            point.X = x;
            later.Add(() => point.X); // advice: only partly assigned
        }
    }

    void InTheHeader()
    {
        for (var i = 0; Keep(() => i); i++) { } // advice: from the loop's header
    }

    void WrittenInTheStatement(Queue<string> lines)
    {
        int number;
        while (lines.Count > 0)
        {
            _ = int.TryParse(lines.Dequeue(), out number) && Keep(() => number); // advice: split it
        }
    }

    void LocalFunctionOutsideTheLoop()
    {
        int i;
        int Read() => i; // advice: make `i` a parameter
        for (i = 0; i < 2; i++) later.Add(Read);
    }

    void LocalFunctionAboveTheWrite()
    {
        int size;
        foreach (var n in new[] { 5, 6 })
        {
            int Read() => size; // advice: make `size` a parameter
            size = n;
            later.Add(Read);
        }
    }

    void CalledByNameAfterTheWrite()
    {
        var total = 0;
        while (total < 2)
        {
            Func<int> read = () => total; // advice: called by name
            total++;
            Console.WriteLine(read());
            later.Add(read);
        }
    }

    void MeansTheNewValue(List<Timer> timers)
    {
        Timer? timer = null;
        for (var i = 0; i < 2; i++)
        {
            timer = new Timer(_ => timer!.Dispose()); // advice: gets after it is made
            timers.Add(timer);
        }
    }

    void FirstValueComesLater(string[] names)
    {
        var title = "";
        foreach (var name in names)
        {
            later.Add(() => title.Length); // advice: gets after it is made
            title = name.Trim();
        }
    }

    void HandedOverAfterTheWrite(int[] sizes)
    {
        var width = -1;
        foreach (var size in sizes)
        {
            Func<int> read = () => width; // advice: gets after it is made
            width = 2 * size;
            later.Add(read);
        }
    }

    void FieldIsFilledLater(int[] sizes)
    {
        Point point;
        foreach (var size in sizes)
        {
            point = new Point();
            point.X = size;
            later.Add(() => point.Y); // advice: gets after it is made
            point.Y = size;
        }
    }

    void NamedLikeALibraryType(int[] sizes)
    {
        TimeSpan TimeSpan;
        foreach (var size in sizes)
        {
            TimeSpan = new(size);
            later.Add(() => TimeSpan.CompareTo(TimeSpan.Zero)); // advice: also names a type
        }
    }

    void TestedInTheStatement(Queue<string?> lines)
    {
        string? line;
        while (lines.TryDequeue(out line))
        {
            _ = line != null && Keep(() => line.Length); // advice: both test and capture
        }
    }

    void WrittenInAnotherBranch()
    {
        for (var i = 0; i < 2; i++)
        {
            later.Add(() =>
            {
#if SKIP
                return i++; // advice: the closure changes `i`
#else
                return i; // advice: every branch
#endif
            });
        }
    }
}
