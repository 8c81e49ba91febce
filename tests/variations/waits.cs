// about: the ways in which real code waits for background work before it disposes what the work uses
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Waits
{
    static void Use(object value) { }

    async Task AwaitedUnderCatch()
    {
        using var stream = new MemoryStream();
        var reader = Task.Run(() => { while (stream.ReadByte() >= 0) { } });
        try { await reader; } catch (IOException) { }
    }

    async Task SomethingElseAwaited()
    {
        using var stream = new MemoryStream();
        var reader = Task.Run(() => { while (stream.ReadByte() >= 0) { } }); // expect CAP003 stream
        try { await Task.Yield(); } catch (IOException) { }
    }

    void Polled()
    {
        using var stream = new MemoryStream();
        var reader = Task.Run(() => stream.ReadByte());
        SpinWait.SpinUntil(() => reader.IsCompleted);
    }

    static void OnThreads(Action work)
    {
        var threads = Enumerable.Range(0, 2).Select(_ => { var thread = new Thread(() => work()); thread.Start(); return thread; }).ToArray();
        foreach (var thread in threads) if (!thread.Join(100)) throw new TimeoutException();
    }

    void Joined()
    {
        using var stream = new MemoryStream();
        OnThreads(() => stream.ReadByte());
    }

    void Cancelled()
    {
        using var source = new CancellationTokenSource();
        new Thread(() => { Thread.Sleep(10); source.Cancel(); }).Start();
        Task.Delay(-1, source.Token).Wait();
    }

    void CancelledForNobody()
    {
        using var source = new CancellationTokenSource();
        new Thread(() => { Thread.Sleep(10); source.Cancel(); }).Start(); // expect CAP003 source
    }

    void Consumed()
    {
        using var queue = new BlockingCollection<int>();
        Task.Run(() => { for (var n = 0; n < 9; n++) queue.Add(n); queue.CompleteAdding(); });
        foreach (var n in queue.GetConsumingEnumerable()) Use(n);
    }

    void Chosen(string[] names, List<Func<string, bool>> tests)
    {
        string longest = null, previous = null;
        foreach (var name in names)
        {
            if (name.Length > 9) longest = name;
            tests.Add(other => other == longest);
            tests.Add(other => other == previous); // expect CAP001 previous
            previous = name;
        }
    }

    [Fact]
    void Interrupted(Command command)
    {
        using var stream = new MemoryStream();
        Task.Run(() => stream.WriteByte(1));
        Task.Run(() => { while (true) stream.WriteByte(1); });
        var answer = "first";
        Task.Run(() => command.Answer(answer));
        command.Execute();
        answer = "second";
    }

    [Fact]
    void Results(int[] inputs)
    {
        var last = 0;
        Parallel.ForEach(inputs, input => last = input); // expect CAP004 last
        using var stream = new MemoryStream();
        Task.Run(() => stream.WriteByte(1)); // expect CAP003 stream
    }

    [Fact]
    void Doubled(int[] inputs)
    {
        var sum = 0;
        Parallel.ForEach(inputs, input => sum = sum + input); // expect CAP004 sum
    }

    [Fact]
    void Scaled(int[] inputs)
    {
        var step = 1;
        Use(() =>
        {
            var scaled = inputs.Select(input => input * step); // expect CAP002 step
            step = 2;
            Use(scaled.ToList());
        });
    }

    [Fact]
    Task Returned()
    {
        using var stream = new MemoryStream();
        return Task.Run(() => stream.ReadByte()); // expect CAP003 stream
    }

    [Fact]
    void EndsEarly(int[] inputs)
    {
        IEnumerable<int> bytes;
        using (var stream = new MemoryStream()) { bytes = inputs.Select(_ => stream.ReadByte()); } // expect CAP003 stream
        Use(bytes.ToList());
    }

    static async Task Checked(Task task) { Requires.NotNull(task); await task; }

    async Task ThroughAHelper()
    {
        for (var i = 0; i < 3; i++) await Checked(Task.Run(() => Use(i)));
    }

    void OneAtATime(TaskScheduler serial)
    {
        int count = 0, lost = 0;
        for (var i = 0; i < 3; i++) new Task(() => count++).Start(serial);
        for (var i = 0; i < 3; i++) new Task(() => lost++).Start(); // expect CAP004 lost
    }

    static void Main()
    {
        using (var stream = new MemoryStream())
        {
            Console.CancelKeyPress += (_, _) => stream.Flush(); // expect CAP003 stream
            Use(stream);
        }
        return;
    }
}
