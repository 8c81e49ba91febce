using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Loops
{
    readonly List<Action> kept = new();
    event Action Changed;

    void Keep(Action action) => kept.Add(action);

    void RunAfterTheLoop()
    {
        var actions = new List<Action>();
        for (int i = 0; i < 3; i++)
        {
            actions.Add(() => Console.WriteLine(i));
        }
        actions.ForEach(action => action());
    }

    void KeptByAHelper(string[] names)
    {
        for (int i = 0; i < names.Length; i++)
            Keep(() => Console.WriteLine(names[i]));
    }

    void Subscribed()
    {
        string line;
        while ((line = Console.ReadLine()) != null)
        {
            Changed += () => Console.WriteLine(line);
        }
    }

    void Started(int count)
    {
        for (int i = count; i > 0; i--)
        {
            Task.Run(() => Console.WriteLine(i));
        }
    }

    IEnumerable<int> Deferred(IEnumerable<int> numbers)
    {
        for (int divisor = 2; divisor < 5; divisor++)
        {
            numbers = numbers.Where(n => n % divisor != 0);
        }
        return numbers;
    }

    void BuiltUp(int[] prices)
    {
        int total = 0;
        foreach (var price in prices)
        {
            total += price;
            Keep(() => Console.WriteLine(price + total));
        }
    }

    void WrittenByTheClosure()
    {
        for (int i = 0; i < 3; i++)
        {
            Keep(() => Console.WriteLine(i++));
        }
    }

    void UnknownCallees(Vendor.Bus bus)
    {
        for (int i = 0; i < 3; i++)
        {
            bus.Subscribe(() => Console.WriteLine(i));
        }
        for (int j = 0; j < 3; j++)
        {
            bus.Consider(() => Console.WriteLine(j));
        }
    }
}
