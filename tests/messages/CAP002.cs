using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Overwrites
{
    int Deferred(int[] numbers)
    {
        int limit = 1;
        var large = numbers.Where(n => n > limit);
        limit = 5;
        return large.Count();
    }

    void Started()
    {
        string name = "first";
        var task = Task.Run(() => Console.WriteLine(name));
        name = "second";
        task.Wait();
    }

    void Kept(List<Action> actions)
    {
        string path = "a.txt";
        actions.Add(() => Console.WriteLine(path));
        path = "b.txt";
        actions.Add(() => Console.WriteLine(path));
    }
}
