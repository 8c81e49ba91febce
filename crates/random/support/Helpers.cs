/// <summary>The ways in which the generated programs wrap a closure.</summary>
static class Helpers
{
    public static void Nothing() { }

    public static T Same<T>(T value) => value;

    public static Action Wrap(Action inner) => () => inner();

    public static Action Drop(Func<int> inner) => delegate { inner(); };

    public static Action Twice(this Action inner)
    {
        void Both()
        {
            inner();
            inner();
        }

        return Both;
    }

    public static Func<int> Now(Func<int> inner)
    {
        var value = inner();
        return () => value;
    }

    public static IEnumerable<int> Keep(this IEnumerable<int> source, Func<int, bool> test)
    {
        foreach (var item in source)
        {
            if (test(item)) yield return item;
        }
    }

    public static IEnumerable<int> Eager(this IEnumerable<int> source, Func<int, bool> test) =>
        source.Where(test).ToList();

    public static IEnumerable<int> Repeat(Func<int> make) => Probe.Numbers.Select(_ => make());

    public static async Task Later(Action inner)
    {
        await Probe.Pause();
        inner();
    }

    public static async Task First(Action inner)
    {
        inner();
        await Probe.Pause();
    }

    public static async Task After(Task inner) => await inner;

    public static Action All(params Action[] parts) => () =>
    {
        foreach (var part in parts) part();
    };

    public static Action Nested(Action inner, int depth) => depth == 0 ? inner : Nested(() => inner(), depth - 1);

    public static IEnumerable<int> Relay(IEnumerable<int> source)
    {
        using var items = source.GetEnumerator();
        while (items.MoveNext()) yield return items.Current;
    }

    public static Func<Task> Postponed(Action inner) => () => Later(inner);

    public static Func<Task> Retrying(Func<Task> inner) => async () => await Guard(inner);

    public static async Task Guard(Func<Task> inner)
    {
        try
        {
            await inner();
        }
        catch (IOException)
        {
            await inner();
        }
    }
}

interface IJob
{
    void Run();
}

sealed class Job(Action work) : IJob
{
    public void Run() => work();
}

sealed class Step : IJob
{
    public Action? Work { get; set; }

    public Step With(Action work)
    {
        Work += work;
        return this;
    }

    public void Run() => Work?.Invoke();
}

sealed record Entry(string Name, Action Work) : IJob
{
    public void Run() => Work();
}

abstract class Based(Action work) : IJob
{
    public virtual void Run() => work();
}

sealed class Derived(Action work) : Based(work);

struct Parcel : IJob
{
    public Action Work;

    public readonly void Run() => Work();
}

sealed class Sequence : IJob, System.Collections.IEnumerable
{
    readonly List<IJob> jobs = [];

    public void Add(IJob job) => jobs.Add(job);

    public void Run() => jobs.ForEach(job => job.Run());

    public System.Collections.IEnumerator GetEnumerator() => jobs.GetEnumerator();
}

sealed class Shelf<T>
{
    readonly List<T> items = [];

    public IEnumerable<T> Items => items;

    public void Handle(T item) => Put(item);

    public void Reset() => items.Clear();

    void Put(T item) => items.Add(item);
}

sealed class Cell<T>
{
    public T? Content { get; set; }
}

sealed class Button
{
    public event Action? Clicked;

    public void Click() => Clicked?.Invoke();
}

struct Position
{
    public int X;
}

/// <summary>A struct that changes itself two calls deep.</summary>
struct Odometer
{
    public int Miles;

    public int Drive() => Add(3);

    int Add(int miles) => Miles += miles;
}

class Signal
{
    public event Action? Sent;

    public void Connect(Action handler) => Sent += handler;

    public void Send() => Sent?.Invoke();
}

static class Counters
{
    public static int Bump(this ref int value) => ++value;
}
