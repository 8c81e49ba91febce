// about: CAP002 to CAP006, each finding beside a near miss
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

class Modified
{
    IEnumerable<int> NarrowedTwice(IEnumerable<int> items, int limit)
    {
        items = items.Where(n => n > limit); // expect CAP002 limit
        limit *= 2;
        return items.Where(n => n < limit);
    }

    IEnumerable<int> SelfReference(IEnumerable<int> items)
    {
        items = items.Where(n => n > items.Min()); // expect CAP002 items
        return items;
    }

    void RunAgainOnPurpose(int[] items)
    {
        var limit = 1;
        var above = items.Where(n => n > limit);
        Console.Write(above.Count());
        limit = 2;
        Console.Write(above.Count());
    }

    void ProgressIsFollowed(int[] items)
    {
        var done = 0;
        using var timer = new Timer(_ => Console.Write(done), null, 0, 100);
        foreach (var item in items) done++;
    }

    void LateInitialisation(Action<Action> subscribe)
    {
        IDisposable subscription = null;
        var task = Task.Run(() => subscription?.Dispose());
        subscription = new MemoryStream();
    }

    void MenuItemsShareCounter(List<Action> menu)
    {
        var id = 0;
        menu.Add(() => Console.Write(id)); // expect CAP002 id
        id++;
        menu.Add(() => Console.Write(id));
    }

    void ContinuationReadsLate(Task first, string name)
    {
        first.ContinueWith(_ => Console.Write(name)); // expect CAP002 name
        name = name.ToUpperInvariant();
        Console.Write(name);
    }

    void WrittenBeforeTheClosure(string name)
    {
        name ??= "none";
        Task.Run(() => Console.Write(name));
    }

    void ThreadStartedAfterTheWrite(int port)
    {
        var thread = new Thread(() => Console.Write(port));
        port++;
        thread.Start();
    }
}

class Disposed
{
    void FireAndForget()
    {
        using var source = new CancellationTokenSource();
        _ = Task.Run(async () => { while (true) await Task.Delay(1, source.Token); }); // expect CAP003 source
    }

    async Task CancelledAndAwaited()
    {
        using var source = new CancellationTokenSource();
        var loop = Task.Run(async () => { while (true) await Task.Delay(1, source.Token); });
        source.Cancel();
        await loop;
    }

    void JoinedWithTimeout()
    {
        using var stream = new MemoryStream();
        var thread = new Thread(() => stream.WriteByte(1));
        thread.Start();
        if (!thread.Join(100)) throw new TimeoutException();
    }

    void CalledAfterDispose()
    {
        var stream = new MemoryStream();
        Action write = () => stream.WriteByte(1); // expect CAP003 stream
        stream.Dispose();
        write();
    }

    async Task DisposedEachRound(string[] paths)
    {
        var tasks = new List<Task>();
        foreach (var path in paths)
        {
            using var reader = new StreamReader(path);
            tasks.Add(Task.Run(() => reader.ReadToEnd())); // expect CAP003 reader
        }

        await Task.WhenAll(tasks);
    }

    async Task AllAwaitedInside(string[] paths)
    {
        using var gate = new SemaphoreSlim(2);
        var tasks = new List<Task>();
        foreach (var path in paths) tasks.Add(Task.Run(() => gate.Wait()));
        await Task.WhenAll(tasks.ToArray());
    }

    void HandlerOnItsOwnEvent()
    {
        using var watcher = new FileSystemWatcher();
        watcher.Changed += (_, _) => Console.Write(watcher.Path);
    }

    void PublisherDisposedAMomentLater()
    {
        using var watcher = new FileSystemWatcher();
        using var log = new StringWriter();
        watcher.Changed += (_, e) => log.Write(e.Name);
    }

    void LocalFunctionUnsubscribed()
    {
        using var source = new CancellationTokenSource();
        Console.CancelKeyPress += Cancel;
        try { Thread.Sleep(1); }
        finally { Console.CancelKeyPress -= Cancel; }
        void Cancel(object sender, EventArgs e) => source.Cancel();
    }

    void MockDiesWithTheTest()
    {
        using var stream = new MemoryStream();
        var mock = new Moq.Mock<IDisposable>();
        mock.Setup(m => m.Dispose()).Callback(() => stream.WriteByte(1));
        mock.Object.Dispose();
    }

    Action OnlyDisposesIt()
    {
        using var stream = new MemoryStream();
        return () => stream.Dispose();
    }
}

class Racy
{
    void Guarded(int[] items)
    {
        var (total, gate, seen, found) = (0, new object(), new ConcurrentBag<int>(), false);
        var results = new int[items.Length];
        var count = 0;
        Parallel.For(0, items.Length, i =>
        {
            lock (gate) total += items[i];
            Interlocked.Increment(ref count);
            seen.Add(i);
            results[i] = i;
            if (items[i] < 0) found = true;
            var own = new List<int>();
            own.Add(i);
        });
    }

    void Maximum(int[] items)
    {
        var most = 0;
        Parallel.ForEach(items, item => { if (item > most) most = item; }); // expect CAP004 most
    }

    void LockOfItsOwnVariableOnly(int[] items)
    {
        var (gate, count) = (new object(), 0);
        List<int> list = [];
        Parallel.ForEach(items, item =>
        {
            lock (gate) list.Add(item);
            count++; // expect CAP004 count
        });
    }

    void MonitorEntered(int[] items)
    {
        var text = new StringBuilder();
        Parallel.ForEach(items, item =>
        {
            Monitor.Enter(text);
            try { text.Append(item); }
            finally { Monitor.Exit(text); }
        });
    }

    Task SelectedTasks(int[] items)
    {
        var set = new HashSet<int>();
        return Task.WhenAll(items.Select(item => Task.Run(() => set.Add(item)))); // expect CAP004 set
    }

    void PlinqSelect(int[] items)
    {
        var count = 0;
        var list = (from item in items.AsParallel() select count++).ToList(); // expect CAP004 count
    }

    void SequentialAgain(int[] items)
    {
        var count = 0;
        var list = items.AsParallel().AsSequential().Select(item => count++).ToList();
    }

    void OneDelegateManyTasks()
    {
        var count = 0;
        Action work = () => count++; // expect CAP004 count
        var tasks = new Task[4];
        for (var i = 0; i < 4; i++) tasks[i] = Task.Run(work);
        Task.WaitAll(tasks);
    }

    void ThroughALocalFunction(int[] items)
    {
        var log = new List<int>();
        Parallel.ForEach(items, item => Note(item));
        void Note(int item) => log.Add(item); // expect CAP004 log
    }

    void OneVariablePerTask(int[] items)
    {
        foreach (var item in items)
        {
            var count = 0;
            Task.Run(() => count++);
        }
    }

    void LocalTotals(int[] items)
    {
        var total = 0;
        Parallel.ForEach(items, () => 0, (item, _, sum) => sum + item, sum => total += sum); // expect CAP004 total
    }
}

class Unsubscribed
{
    event Action Changed;

    void Remove(Action kept)
    {
        Changed -= delegate { }; // expect CAP005
        Changed -= (Action)(() => { }); // expect CAP005
        Changed -= kept;
        Changed -= Wrap(() => { });
    }

    Action Wrap(Action action) => action;
}

class Lazy
{
    void CountedAndThenListed(string[] lines)
    {
        var number = 0;
        var rows = lines.Select(line => $"{++number} {line}"); // expect CAP006 number
        Console.Write(rows.Count());
        Console.Write(string.Concat(rows));
    }

    void ResetBetweenRuns(string[] lines)
    {
        var number = 0;
        var rows = lines.Select(line => $"{++number} {line}");
        Console.Write(string.Concat(rows));
        number = 0;
        Console.Write(string.Concat(rows));
    }

    void ReadWhileRunning(string[] lines)
    {
        var number = 0;
        foreach (var row in lines.Select(line => ++number)) Console.Write(number);
    }

    (IEnumerable<int>, int) TotalReturnedWithTheQuery(int[] items)
    {
        var total = 0;
        var running = items.Select(item => total += item); // expect CAP006 total
        return (running, total);
    }

    IEnumerable<int> HandedToTheCaller(int[] items)
    {
        var total = 0;
        return items.Select(item => total += item);
    }
}

class Fixture
{
    Action onRetry;

    [Fact]
    void FieldOfATest()
    {
        using var source = new CancellationTokenSource();
        onRetry = () => source.Cancel(); // expect CAP003 source
    }

    Action OwnershipPassesToTheClosure(Func<Action, Action> wrap)
    {
        var stream = new MemoryStream();
        try { return wrap(onRetry = () => { using (stream) stream.WriteByte(1); }); }
        catch { stream.Dispose(); throw; }
    }

    void OnlyATimeoutComesTooLate(Vendor.Bus bus)
    {
        using var arrived = new SemaphoreSlim(0);
        bus.Message += () => arrived.Release();
        Wait();
        void Wait() => arrived.Wait(1000);
    }

    void FirstValueIsNoOverwrite(Queue<Action> queue, int[] items)
    {
        StringBuilder shared = null;
        foreach (var item in items)
        {
            if (shared == null) shared = new StringBuilder();
            queue.Enqueue(() => shared.Append(item));
        }
    }

    void FreshEvenWhenSkipped(Dictionary<int, int> map, List<Action> into)
    {
        for (var i = 0; i < 3; i++)
        {
            if (!(i > 0 && map.TryGetValue(i, out var value))) value = 0;
            into.Add(() => Console.Write(value));
        }
    }
}

class Background
{
    async Task UsedAtOnceAndGivenTime(Vendor.Bus bus)
    {
        using var reader = new StringReader("");
        _ = Task.Run(() => reader.ReadToEnd());
        _ = Task.Run(async () => { await bus.ReadyAsync(); reader.ReadToEnd(); }); // expect CAP003 reader
        await bus.DrainAsync();
    }

    static void Main()
    {
        using var source = new CancellationTokenSource();
        Task.Run(() => { while (true) source.Token.ThrowIfCancellationRequested(); }); // expect CAP003 source
    }

    void OwnerStopsItsWork()
    {
        using var log = new StringWriter();
        using var server = new Server(() => log.Write("a"));
    }

    void OneHandlerPerRound(int[] rounds)
    {
        foreach (var round in rounds)
        {
            var seen = new List<int>();
            Listen(() => seen.Add(round));
        }
    }

    void ClearedToCancel(ManualResetEvent signal)
    {
        Task.Run(() => signal?.Set());
        signal = null;
    }

    static Task Listen(Action handler) => Task.Run(async () => { await Task.Yield(); handler(); });

    class Server : IDisposable
    {
        public Server(Action handler) => Task.Run(() => { while (true) handler(); });
        public void Dispose() { }
    }
}
