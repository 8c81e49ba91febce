using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

class Races
{
    int Sum(int[] numbers)
    {
        int total = 0;
        Parallel.ForEach(numbers, n => total += n);
        return total;
    }

    List<int> Collect(int[] numbers)
    {
        var squares = new List<int>();
        numbers.AsParallel().ForAll(n => squares.Add(n * n));
        return squares;
    }

    void Scratch(string[] names)
    {
        string upper;
        Parallel.For(0, names.Length, i =>
        {
            upper = names[i].ToUpper();
            Console.WriteLine(upper);
        });
    }

    int StartedInALoop()
    {
        int count = 0;
        var tasks = new List<Task>();
        for (int i = 0; i < 4; i++)
            tasks.Add(Task.Run(() => count++));
        Task.WaitAll(tasks.ToArray());
        return count;
    }

    int Siblings()
    {
        int count = 0;
        Parallel.Invoke(() => count++, () => count--);
        return count;
    }
}
