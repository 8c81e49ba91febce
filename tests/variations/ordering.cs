// about: a wait covers a use only if the signal comes after the use
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Latch
{
    readonly ManualResetEventSlim _opened = new ManualResetEventSlim();

    public void Open() => _opened.Set();

    public void Pass() => _opened.Wait();
}

class Ordering
{
    readonly AutoResetEvent _turn = new AutoResetEvent(false);

    void EventAfterUse()
    {
        var signal = new ManualResetEventSlim();
        using var stream = new MemoryStream();
        Task.Run(() => { while (stream.ReadByte() >= 0) { } signal.Set(); });
        signal.Wait();
    }

    void EventBeforeUse()
    {
        var signal = new ManualResetEventSlim();
        using var stream = new MemoryStream();
        Task.Run(() => { signal.Set(); while (stream.ReadByte() >= 0) { } }); // expect CAP003 stream
        signal.Wait();
    }

    void EventInFinally()
    {
        var signal = new ManualResetEventSlim();
        using var stream = new MemoryStream();
        Task.Run(() => { try { stream.WriteByte(1); } finally { signal.Set(); } });
        signal.Wait();
    }

    void EventThroughAlias()
    {
        var signal = new ManualResetEventSlim();
        var same = signal;
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { Console.WriteLine(i); signal.Set(); });
            same.Wait();
            same.Reset();
        }
    }

    async Task CompletionAfterUse()
    {
        for (int i = 0; i < 3; i++)
        {
            var source = new TaskCompletionSource<bool>();
            ThreadPool.QueueUserWorkItem(_ => { Console.WriteLine(i); source.SetResult(true); });
            await source.Task;
        }
    }

    async Task CompletionBeforeUse()
    {
        for (int i = 0; i < 3; i++)
        {
            var source = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            ThreadPool.QueueUserWorkItem(_ => { source.SetResult(true); Console.WriteLine(i); }); // expect CAP001 i
            await source.Task;
        }
    }

    void SemaphoreAfterUse()
    {
        var slots = new SemaphoreSlim(0);
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { Console.WriteLine(i); slots.Release(); });
            slots.Wait();
        }
    }

    void SemaphoreBeforeUse()
    {
        var slots = new SemaphoreSlim(0);
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { slots.Release(); Console.WriteLine(i); }); // expect CAP001 i
            slots.Wait();
        }
    }

    void CountdownAfterUse(byte[] bytes)
    {
        var left = new CountdownEvent(bytes.Length);
        using var stream = Stream.Synchronized(new MemoryStream());
        foreach (var value in bytes)
            Task.Run(() => { for (int n = 0; n < 9; n++) stream.WriteByte(value); left.Signal(); });
        left.Wait();
    }

    void CountdownBeforeUse(byte[] bytes)
    {
        var left = new CountdownEvent(bytes.Length);
        using var stream = Stream.Synchronized(new MemoryStream());
        foreach (var value in bytes)
            Task.Run(() => { left.Signal(); for (int n = 0; n < 9; n++) stream.WriteByte(value); }); // expect CAP003 stream
        left.Wait();
    }

    void CountdownAfterTheLoop()
    {
        var left = new CountdownEvent(3);
        for (int i = 0; i < 3; i++)
            Task.Run(() => { Console.WriteLine(i); left.Signal(); }); // expect CAP001 i
        left.Wait();
    }

    void FieldAfterUse()
    {
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { Console.WriteLine(i); _turn.Set(); });
            _turn.WaitOne();
        }
    }

    void FieldBeforeUse()
    {
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { _turn.Set(); Console.WriteLine(i); }); // expect CAP001 i
            _turn.WaitOne();
        }
    }

    void GiveTurn() => _turn.Set();

    void TakeTurn() => _turn.WaitOne();

    void HelpersAfterUse()
    {
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { Console.WriteLine(i); GiveTurn(); });
            TakeTurn();
        }
    }

    void HelpersBeforeUse()
    {
        for (int i = 0; i < 3; i++)
        {
            Task.Run(() => { GiveTurn(); Console.WriteLine(i); }); // expect CAP001 i
            TakeTurn();
        }
    }

    void LatchAfterUse()
    {
        for (int i = 0; i < 3; i++)
        {
            var latch = new Latch();
            Task.Run(() => { Console.WriteLine(i); latch.Open(); });
            latch.Pass();
        }
    }

    void LatchBeforeUse()
    {
        for (int i = 0; i < 3; i++)
        {
            var latch = new Latch();
            Task.Run(() => { latch.Open(); Console.WriteLine(i); }); // expect CAP001 i
            latch.Pass();
        }
    }

    static void Finish(Task task) => task.Wait();

    static void Describe(Task task) => Console.WriteLine(task.Id);

    void HelperWaitsForTask()
    {
        using var stream = new MemoryStream();
        Finish(Task.Run(() => stream.WriteByte(1)));
    }

    void HelperOnlyLooksAtTask()
    {
        using var stream = new MemoryStream();
        Describe(Task.Run(() => stream.WriteByte(1))); // expect CAP003 stream
    }
}

class EarlySignals
{
    void WaitsOnlyForTheStart(System.IO.Stream source)
    {
        var begun = new System.Threading.ManualResetEventSlim();
        using var copy = new System.IO.MemoryStream();
        System.Threading.Tasks.Task.Run(() => { begun.Set(); source.CopyTo(copy); }); // expect CAP003 copy
        begun.Wait();
    }

    void StartsColdTasksFromAnotherClosure()
    {
        var cold = new System.Threading.Tasks.Task[3];
        for (int slot = 0; slot < 3; slot++)
            cold[slot] = new System.Threading.Tasks.Task(() => System.Console.Write(slot)); // expect CAP001 slot
        System.Action first = () => { cold[0].Start(); cold[0].Wait(); };
        first();
    }
}
