// about: each exemption of docs/exemptions.md, beside code that just misses it
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class FactAttribute : Attribute { }

static class Assert
{
    public static void Equal(int expected, int actual) { if (expected != actual) throw new Exception(); }
}

interface IPump { void Drain(); }

class Exemptions
{
    readonly List<Action> _actions = new List<Action>();
    Action _callback;

    public event Action Changed;

    public void Raise() { _actions.ForEach(action => action()); _callback(); Changed(); }

    void SharedState(string[] names)
    {
        var clicks = 0;
        foreach (var name in names) { clicks++; _actions.Add(() => clicks--); }
    }

    void StateThatOnlyTheLoopWrites(string[] names)
    {
        var row = 0;
        foreach (var name in names) { row = name.Length; _actions.Add(() => Console.WriteLine(row)); } // expect CAP001 row
    }

    void WatchedState()
    {
        var stop = false;
        Task.Run(() => { while (!stop) Thread.Sleep(1); });
        stop = true;
    }

    void StateThatIsReadOnce(string title)
    {
        Task.Run(() => Console.WriteLine(title)); // expect CAP002 title
        title = title.Trim();
    }

    void LateInitialisation()
    {
        Task work = null;
        work = new Task(() => Console.WriteLine(work.Id));
        work.Start();
    }

    void CalledByName(string title)
    {
        Action show = () => Console.WriteLine(title);
        title = title.Trim();
        show();
    }

    void Callback(string title)
    {
        Changed += () => Console.WriteLine(title);
        title = title.Trim();
    }

    void CallbackForEachValue(string title)
    {
        _actions.Add(() => Console.WriteLine(title)); // expect CAP002 title
        title = title.Trim();
        _actions.Add(() => Console.WriteLine(title));
    }

    // It is lowered to likely, which is still shown.
    void FinalValue(int[] sizes)
    {
        var sum = 0;
        foreach (var size in sizes) { sum += size; _actions.Add(() => Console.WriteLine(sum)); } // expect CAP001 sum
    }

    void HarmlessUse()
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.Dispose());
    }

    void ExpectedUse()
    {
        using var stream = new MemoryStream();
        Task.Run(() => { try { stream.ReadByte(); } catch (ObjectDisposedException) { } });
    }

    void AnotherExceptionIsExpected()
    {
        using var stream = new MemoryStream();
        Task.Run(() => { try { stream.ReadByte(); } catch (IOException) { } }); // expect CAP003 stream
    }

    void FailurePath()
    {
        var stream = new MemoryStream();
        try { Task.Run(() => stream.ReadByte()); Console.WriteLine(); } catch { stream.Dispose(); }
    }

    void EveryPath()
    {
        var stream = new MemoryStream();
        try { Task.Run(() => stream.ReadByte()); Console.WriteLine(); } finally { stream.Dispose(); } // expect CAP003 stream
    }

    void SpentCallback()
    {
        using var stream = new MemoryStream();
        _callback = () => stream.ReadByte();
        _callback();
    }

    void CallbackThatHasNotRun()
    {
        using var stream = new MemoryStream();
        _callback = () => stream.ReadByte(); // expect CAP003 stream
    }

    void GivenTime()
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.ReadByte());
        Thread.Sleep(500);
    }

    void GivenTimeButLooping()
    {
        using var stream = new MemoryStream();
        Task.Run(() => { while (true) stream.ReadByte(); }); // expect CAP003 stream
        Thread.Sleep(500);
    }

    void StoppedFirst()
    {
        using var listener = new System.Net.HttpListener();
        Task.Run(() => { while (true) listener.GetContext(); });
        listener.Stop();
    }

    [Fact]
    public void OpaqueCall(IPump pump)
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.ReadByte());
        pump.Drain();
    }

    [Fact]
    public void NoCallInTest()
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.ReadByte()); // expect CAP003 stream
    }

    void Asserted(int[] sizes)
    {
        var calls = 0;
        var query = sizes.Select(size => calls++);
        Assert.Equal(0, calls);
        query.ToList();
    }

    void Printed(int[] sizes)
    {
        var calls = 0;
        var query = sizes.Select(size => calls++); // expect CAP006 calls
        Console.WriteLine(calls);
        query.ToList();
    }

    bool AnyWinner(int[] sizes)
    {
        var empty = false;
        Parallel.ForEach(sizes, size => { if (size == 0) empty = true; });
        return empty;
    }

    int GreatestMustWin(int[] sizes)
    {
        var most = 0;
        Parallel.ForEach(sizes, size => { if (size > most) most = size; }); // expect CAP004 most
        return most;
    }

    void OwnSlot(List<int> squares) => Parallel.For(0, squares.Count, i => squares[i] = i * i);

    void SlotInDictionary(Dictionary<int, int> squares) => Parallel.For(0, 9, i => squares[i] = i * i); // expect CAP004 squares

    // The last two are suggestions.
    void OnlyReported(int[] sizes, IProgress<int> progress)
    {
        var done = 0;
        Parallel.ForEach(sizes, size => progress.Report(++done)); // expect CAP004 done
    }

    static void Main()
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.ReadByte()); // expect CAP003 stream
    }
}

class AnyWinners
{
    string MatchPastAGuard(string[] names)
    {
        string match = null;
        System.Threading.Tasks.Parallel.ForEach(names, name => { if (name.Length < 3) return; match = name; });
        return match;
    }

    string MissPastAGuard(string[] names)
    {
        string match = null;
        System.Threading.Tasks.Parallel.ForEach(names, name => { if (name == null) return; match = Find(name); }); // expect CAP004 match
        return match;
    }

    void FillsInADefault(string[] names, string folder)
    {
        System.Threading.Tasks.Parallel.ForEach(names, name => { if (folder == "") folder = Find(name); Find(folder); });
    }

    void SharesOneSlot(int[] numbers, System.Collections.Generic.List<int> sums)
    {
        System.Threading.Tasks.Parallel.ForEach(numbers, number => { sums[0] += number; }); // expect CAP004 sums
    }

    static string Find(string name) => name.Length > 3 ? name : null;
}
