using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

class Jobs
{
    readonly List<Action> actions = new();
    event Action Changed;

    void Queue(int count)
    {
        for (int i = 0; i < count; i++) actions.Add(() => Console.WriteLine(i)); // a comment, größer
        for (int i = 0; i < count; i++)
        {
            actions.Add(() =>
            {
                Console.WriteLine($"job {i} of {count}");
            });
        }
        for (int i = 0; i < count; i++) actions.Add(() => Console.WriteLine("A line so long that the variable comes after the part of it that a baseline keeps: 0123456789 0123456789 0123456789 0123456789 0123456789 0123456789 0123456789 0123456789 " + i));
    }

    int Count(int[] numbers, int least)
    {
        var large = from number in numbers
                    where number > least
                    select number;
        least = 0;
        return large.Count();
    }

    Task Read(string path)
    {
        using var stream = File.OpenRead(path);
        return Task.Run(() => stream.ReadByte());
    }

    int Sum(int[] numbers)
    {
        int total = 0;
        Parallel.ForEach(numbers, number => total += number);
        return total;
    }

    void Leave() => Changed -= () => Console.WriteLine();
}
