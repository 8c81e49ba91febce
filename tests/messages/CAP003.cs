using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

class Disposals
{
    event Action Changed;

    void Started()
    {
        using (var writer = new StreamWriter("log.txt"))
        {
            Task.Run(() => writer.WriteLine("started"));
        }
    }

    IEnumerable<string> Deferred(int[] numbers)
    {
        using var reader = new StreamReader("names.txt");
        return numbers.Select(n => reader.ReadLine());
    }

    void Subscribed()
    {
        var writer = new StreamWriter("log.txt");
        Changed += () => writer.WriteLine("changed");
        writer.Dispose();
    }

    Func<int> Returned()
    {
        using var stream = File.OpenRead("data.bin");
        return () => stream.ReadByte();
    }

    void RunHere(List<Action> actions)
    {
        using (var stream = File.OpenRead("data.bin"))
        {
            actions.Add(() => stream.ReadByte());
        }
        actions[0]();
    }
}
