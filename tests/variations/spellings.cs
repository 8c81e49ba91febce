// about: unusual spellings of a write or a disposal, and text that only looks like code
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;

class Disposals
{
    Task Forgiven(TextWriter log)
    {
        using (log!) return Task.Run(() => log.Flush()); // expect CAP003 log
    }

    Task Cast(TextWriter log)
    {
        using ((IDisposable)log) return Task.Run(() => log.Flush()); // expect CAP003 log
    }

    Task Tested(TextWriter log)
    {
        using (log as IDisposable) return Task.Run(() => log.Flush()); // expect CAP003 log
    }

    void Conditional(TextWriter log)
    {
        Task.Run(() => log.Flush()); // expect CAP003 log
        log!?.Dispose();
    }

    void SecondOfTwo(Func<Func<string>, TextWriter> open)
    {
        using TextWriter first = open(() => { return "a"; }), second = open(null);
        Task.Run(() => second.Flush()); // expect CAP003 second
    }

    Task AnotherObject(TextWriter log, object other)
    {
        using (other as IDisposable) return Task.Run(() => log.Flush());
    }
}

class Writes
{
    static void Show(object value) => Console.WriteLine(value);

    void DeconstructedAfterALabel(int mode, int low, int high)
    {
        Task.Run(() => Show(low)); // expect CAP002 low
        switch (mode) { case 0: (low, high) = (high, low); break; }
    }

    void DeconstructedAfterACondition(int low, int high)
    {
        Task.Run(() => Show(low)); // expect CAP002 low
        if (low > high) (low, high) = (high, low);
    }

    void InABranchOrAComparison(int size, int width, int height)
    {
        Task.Run(() => Show(width)); // expect CAP002 width
        Task.Run(() => Show(height)); // expect CAP002 height
        Show(size > 0 ? width = 8 : 0);
        Show(size > (height = 8));
    }

    void InParentheses(int page, int row, int column)
    {
        Task.Run(() => Show(page)); // expect CAP002 page
        Task.Run(() => Show(row)); // expect CAP002 row
        Task.Run(() => Show(column)); // expect CAP002 column
        lock (this) (page) = 4;
        ++(row);
        checked(column)--;
    }

    void Forgiven(string title)
    {
        Task.Run(() => Show(title)); // expect CAP002 title
        title! = "next";
    }

    void ByReference(int port, int retries)
    {
        Task.Run(() => Show(port)); // expect CAP002 port
        Task.Run(() => Show(retries)); // expect CAP002 retries
        int.TryParse("80", out (port));
        int.TryParse("3", result: out retries);
    }

    void Shifted(int mask)
    {
        Task.Run(() => Show(mask)); // expect CAP002 mask
        do mask >>>= 2; while (false);
    }

    void NamedLikeAKeyword(int from, int group)
    {
        Task.Run(() => Show(from + group)); // expect CAP002 from, CAP002 group
        from = group = 0;
    }

    void AfterANamesake(List<Action> actions)
    {
        void Print(int page) { Show(page); }
        int page = 0;
        for (; page < 3; page++) actions.Add(() => Print(page)); // expect CAP001 page
    }

    void OnlyRead(int page)
    {
        Task.Run(() => Show(page));
        Show((page) == 4);
    }
}

class Races
{
    void Receivers(string[] names, List<string> seen, List<string> kept)
    {
        Parallel.ForEach(names, name => (seen).Add(name)); // expect CAP004 seen
        Parallel.ForEach(names, name => kept!.Add(name)); // expect CAP004 kept
    }

    void Parts(string[] names, Dictionary<string, int> counts, Dictionary<string, int> ranks)
    {
        var totals = (Names: 0, Letters: 0);
        Parallel.ForEach(names, name => ++totals.Names); // expect CAP004 totals
        Parallel.ForEach(names, name => ++counts[name]); // expect CAP004 counts
        Parallel.ForEach(names, name => (ranks[name], ranks[""]) = (1, 0)); // expect CAP004 ranks
    }
}

class Attributes
{
    [FeatureGate(Features.ABTest)]
    void NamesATest(int page)
    {
        Task.Run(() => Console.WriteLine(page)); // expect CAP002 page
        Settle();
        page = 2;
    }

    // [Fact]
    [Obsolete("[Test]") /* Theory */]
    void QuotesATest(int page)
    {
        Task.Run(() => Console.WriteLine(page)); // expect CAP002 page
        Settle();
        page = 2;
    }

    [Obsolete, Xunit.FactAttribute(Skip = "slow")]
    void IsATest(int page)
    {
        Task.Run(() => Console.WriteLine(page));
        Settle();
        page = 2;
    }
}

class Comments
{
    void Commented(List<Action> actions, TextWriter log, int page)
    {
        Task.Run(() => log.Write(page));
        // page++; log.Dispose();
        /* page = 2; using (log) { } */
        Console.WriteLine("page++; log.Dispose();");
        for (int i = 0; i < 3; i++) actions.Add(() => Console.WriteLine(/* i */ "{i}"));
    }
}
