// about: correct code that a copy would change; each mark is a part of the risk, or of the advice
// intended: 7 0 5 | 2 2 2 | 13 60 26 | 1/3 2/3 3/3 | 15 15 15 | 2:3 9:3 4:3 | 1/3 2/3 3/3 | 5 5 5 | 2 2 2 | 1 3 | 1 3 4 4 | 1 3 4 4 | 4 4 | 4 4 | 6 6 | 13 27 | 4 4 | 5 6 7 | 5 6 7 | 1 2 3 | False False False | 0 1 2 | 3 | 3 | 3 | 3 | 0 1 1 | 0 1 1 | 0 1 1 2 2 | 0 1 1 | True True True | True | 2 2 | 4 4 | 4 4 4 | 3 3 3 | 3 3 3 | 15 15 15 | 3 3 3 | False False True | done done done | 2! 9! 4! 4! 4! 4! | 15 15 15 | 16 16 16 | 15 15 15 | slot | slot | 1 | 2 |
using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

class Traps
{
    readonly List<Func<object>> later = [];
    readonly int[] sizes = [2, 9, 4];
    Func<int> progress;
    int seen;

    event Action Ticked;

    static void Show(object value) => Console.WriteLine(value);

    static void Main()
    {
        var traps = typeof(Traps).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly);
        foreach (var trap in traps)
        {
            var target = new Traps();
            trap.Invoke(target, null);
            target.later.ForEach(read => Show(read()));
            Show("|");
        }
    }

    public void Peak()
    {
        var peak = 0;
        foreach (var size in sizes)
        {
            peak = Math.Max(peak, size);
            later.Add(() => peak - size); // likely, unsafe: carry a value
        }
    }

    public void Smallest()
    {
        var least = 99;
        foreach (var size in sizes.Reverse())
        {
            if (size < least) least = size;
            later.Add(() => least); // likely, unsafe: carry a value
        }
    }

    public void Total()
    {
        var total = 0;
        foreach (var size in sizes)
        {
            total += size;
            later.Add(() => 100 * size / total); // likely, unsafe: carry a value
        }
    }

    public void Count()
    {
        var steps = 0;
        foreach (var size in sizes)
        {
            var step = ++steps;
            later.Add(() => $"{step}/{steps}"); // likely, unsafe: carry a value
        }
    }

    public void TotalInTheHeader()
    {
        for (int k = 0, sum = 0; k < 3; sum += sizes[k], k++)
        {
            later.Add(() => sum); // unsafe: no plain counter
        }
    }

    public void CountInTheHeader()
    {
        var queue = new Queue<int>(sizes);
        for (var count = 0; queue.TryDequeue(out var size); count++)
        {
            later.Add(() => $"{size}:{count}"); // unsafe: no plain counter
        }
    }

    public void CounterBesideItsCopy()
    {
        for (var k = 0; k < 3; k++)
        {
            var number = k + 1;
            later.Add(() => $"{number}/{k}"); // unsafe: of its own iteration
        }
    }

    public void CounterBesideATotal()
    {
        var sum = 0;
        for (var k = 0; k < 3; k++)
        {
            sum += sizes[k];
            later.Add(() => 1.0 / k * sum); // unsafe: another variable
        }
    }

    public void CounterReadAfterTheLoop()
    {
        int k;
        for (k = 0; k < 2; k++) later.Add(() => k); // unsafe: outside the loop
        Show(k);
    }

    public void CounterSteppedInTheBody()
    {
        for (var k = 0; k < 4; k++)
        {
            Ticked = null;
            Ticked += () => Show(k); // unsafe: no plain counter
            k++;
            Ticked();
        }
    }

    public void CounterSteppedByALocalFunction()
    {
        for (var k = 0; k < 4; k++)
        {
            void Skip() => k++;
            later.Add(() => k); // unsafe: no plain counter
            Skip();
            Show(later[^1]());
        }
    }

    public void CounterSteppedByAClosure()
    {
        for (var k = 0; k < 4; k++)
        {
            Action skip = () => k++;
            later.Add(() => k); // advice: another closure
            skip();
            Show(later[^1]());
        }
    }

    public void CounterWithAnAlias()
    {
        for (var k = 0; k < 4; k++)
        {
            ref var alias = ref k;
            later.Add(() => k); // advice: or a reference
            alias++;
        }
    }

    static ref int Same(ref int value) => ref value;

    public void CounterWithAReturnedAlias()
    {
        for (var k = 0; k < 4; k++)
        {
            later.Add(() => k); // unsafe: changed in place
            Same(ref k)++;
        }
    }

    public void CounterUnderAnExtension()
    {
        for (var k = 0; k < 4; k++)
        {
            later.Add(() => k); // unsafe: changed in place
            k.Double();
        }
    }

    public void ClosureUnderAnExtension()
    {
        for (var k = 0; k < 4; k++)
        {
            later.Add(() => k.Double()); // advice: the closure changes
            later[^1]();
        }
    }

    public void StructCounter()
    {
        for (var at = new Cursor(); at.Offset < 4; at.Offset++)
        {
            later.Add(() => at.Offset); // unsafe: changed in place
            at.Skip();
        }
    }

    public void StructChangedThroughAnotherMethod()
    {
        Cursor at;
        foreach (var size in sizes)
        {
            at = new Cursor { Offset = size };
            later.Add(() => at.Skip()); // advice: the closure changes
        }
    }

    public void StructChangedByAGetter()
    {
        Cursor at;
        foreach (var size in sizes)
        {
            at = new Cursor { Offset = size };
            later.Add(() => at.Next); // unsafe: changed in place
        }
    }

    public void StructInAStruct()
    {
        (Cursor At, int Line) place;
        foreach (var size in sizes)
        {
            place = (new Cursor(), size);
            later.Add(() => place.At.Skip()); // unsafe: changed in place
        }
    }

    public void LibraryStruct()
    {
        HashCode hash;
        foreach (var size in sizes)
        {
            hash = new HashCode();
            later.Add(() => hash.ToHashCode() == new HashCode().ToHashCode()); // unsafe: changed in place
            hash.Add(size);
        }
    }

    public void OneHandlerForTheLoop()
    {
        for (var k = 0; k < 3; k++)
        {
            if (k == 0) Ticked += () => Show(k); // unsafe: just one closure
            Ticked();
        }
    }

    public void HandlerBehindAFlag()
    {
        var isWired = false;
        for (var k = 0; k < 3; k++)
        {
            if (isWired) continue;
            isWired = true;
            later.Add(() => k); // unsafe: just one closure
        }
    }

    public void HandlerBehindANamedTest()
    {
        for (var k = 0; k < 3; k++)
        {
            var isFirst = k < 1;
            if (isFirst && sizes[k] > 0) later.Add(() => k); // unsafe: just one closure
        }
    }

    public void HandlerMadeOnDemand()
    {
        for (var k = 0; k < 3; k++) progress ??= () => k; // unsafe: just one closure
        Show(progress());
    }

    public void HandlerReplaced()
    {
        for (var k = 0; k < 3; k++) progress = () => k; // unsafe: just one closure
        Show(progress());
    }

    public void EveryHandlerShowsTheRound()
    {
        for (var round = 0; round < 2; round++)
        {
            Ticked += () => Show(round); // unsafe: a later iteration runs
            Ticked();
        }
    }

    void OnTicked() => Ticked?.Invoke();

    public void EventRaisedByAHelper()
    {
        for (var round = 0; round < 2; round++)
        {
            Action show = () => Show(round); // unsafe: a later iteration runs
            Ticked += show;
            OnTicked();
        }
    }

    public void FieldRunInEachRound()
    {
        for (var round = 0; round < 2; round++)
        {
            later.Add(() => round); // unsafe: a later iteration runs
            foreach (var read in later) Show(read());
        }
    }

    public void LocalRunInEachRound()
    {
        var views = new List<Action>();
        void Refresh() => views.ForEach(view => view());
        for (var round = 0; round < 2; round++)
        {
            views.Add(() => Show(round)); // unsafe: a later iteration runs
            Refresh();
        }
    }

    public void AsksWhetherTheLoopHasEnded()
    {
        for (var k = 0; k < sizes.Length; k++)
        {
            later.Add(() => k == sizes.Length); // unsafe: how far the loop
        }
    }

    public void WaitsForTheLoop()
    {
        var waiters = new List<Task>();
        for (var k = 0; k < 2; k++)
        {
            waiters.Add(Task.Run(() => { while (k <= 1) Thread.Sleep(1); })); // unsafe: how far the loop
        }

        Show(Task.WaitAll([.. waiters], 5000));
    }

    public void GotoLoop()
    {
        var tries = 0;
    again:
        later.Add(() => tries); // unsafe: later value
        if (++tries < 2) goto again;
    }

    public void RetryLoop()
    {
        var wait = 1;
        while (wait < 4)
        {
            later.Add(() => wait); // unsafe: carry a value
            wait *= 2;
        }
    }

    public void TemporaryThatIsSometimesSet()
    {
        var even = 0;
        foreach (var size in sizes)
        {
            if (size % 2 == 0) even = size;
            later.Add(() => even); // unsafe: carry a value
        }
    }

    public void TemporarySetInATry()
    {
        var number = 0;
        foreach (var text in new[] { "1", "x", "3" })
        {
            try { number = int.Parse(text); } catch (FormatException) { }
            later.Add(() => number); // unsafe: carry a value
        }
    }

    public void TemporarySetBehindAnOperator()
    {
        var number = 0;
        foreach (var text in new[] { "1", "", "3" })
        {
            _ = text != "" && int.TryParse(text, out number);
            later.Add(() => number); // unsafe: carry a value
        }
    }

    public void TemporaryThatCopiesATotal()
    {
        int shown;
        foreach (var size in sizes)
        {
            seen += size;
            shown = seen;
            later.Add(() => shown); // unsafe: carry a value
        }
    }

    public void TemporaryThatCountsAList()
    {
        int rows;
        foreach (var size in sizes)
        {
            rows = later.Count + 1;
            later.Add(() => rows); // unsafe: carry a value
        }
    }

    public void LatestBesideOwn()
    {
        int latest;
        foreach (var size in sizes)
        {
            latest = size;
            later.Add(() => size == latest); // unsafe: of its own iteration
        }
    }

    public void TemporaryResetAfterTheLoop()
    {
        string state;
        foreach (var size in sizes)
        {
            state = $"at{size}";
            later.Add(() => state); // unsafe: outside the loop
        }

        state = "done";
    }

    public void TemporaryFinishedAfterTheClosure()
    {
        string text;
        foreach (var size in sizes)
        {
            text = $"{size}";
            later.Add(() => text); // unsafe: written again
            text += "!";
            Show(later[^1]());
        }
    }

    public void TotalOfAnInnerLoop()
    {
        int sum;
        for (var row = 1; row < 2; row++)
        {
            sum = 0;
            foreach (var size in sizes)
            {
                sum += size;
                later.Add(() => sum); // likely, unsafe: written again
            }
        }
    }

    public void GrownArray()
    {
        var cells = new int[1];
        foreach (var size in sizes)
        {
            Array.Resize(ref cells, cells.Length + size);
            later.Add(() => cells.Length); // unsafe: carry a value
        }
    }

    public void ResetUnderASymbol()
    {
        var sum = 0;
        foreach (var size in sizes)
        {
#if EACH_BY_ITSELF
            sum = 0;
#endif
            sum += size;
            later.Add(() => sum); // unsafe: `#if`
        }
    }

    static Func<object> Name(Expression<Func<int>> read) => () => ((MemberExpression)read.Body).Member.Name;

    public void NameInAnExpressionTree()
    {
        for (var slot = 0; slot < 1; slot++) later.Add(Name(() => slot)); // unsafe: see the name
    }

    static string Quote(int value, [CallerArgumentExpression("value")] string text = "") => text;

    public void NameAsText()
    {
        for (var slot = 0; slot < 1; slot++) later.Add(() => Quote(slot)); // unsafe: see the name
    }

    public void QueryBeforeItsDivisor()
    {
        var mean = 0.0;
        var above = sizes.Where(size => size > mean); // likely, advice: gets after it is made
        mean = sizes.Average();
        Show(above.Count());
    }

    public void QueryThatFollowsItsBound()
    {
        var bound = 1;
        var above = sizes.Where(size => size > bound); // unsafe: later value
        bound += 2;
        Show(above.Count());
    }
}

struct Cursor
{
    public int Offset;

    public int Next => Move(1);

    public int Skip() => Move(1);

    int Move(int distance) => Offset += distance;
}

static class Extensions
{
    public static int Double(this ref int value) => value = 2 * value + 1;
}
