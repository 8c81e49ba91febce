// about: closures race unless they hold a lock in common
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Locks
{
    readonly object _first = new object();
    readonly object _second = new object();

    int OneLock(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { lock (_first) sum += size; });
        return sum;
    }

    int AfterTheLock(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { lock (_first) Console.WriteLine(size); sum += size; }); // expect CAP004 sum
        return sum;
    }

    int OneOfTwoInCommon()
    {
        var sum = 0;
        Parallel.Invoke(
            () => { lock (_first) lock (_second) sum += 1; },
            () => { lock (_second) sum += 2; });
        return sum;
    }

    void Take() => Monitor.Enter(_first);

    void Drop() => Monitor.Exit(_first);

    int BetweenHelpers(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { Take(); try { sum += size; } finally { Drop(); } });
        return sum;
    }

    int AfterHelpers(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { Take(); Drop(); sum += size; }); // expect CAP004 sum
        return sum;
    }

    void Guarded(Action action) { lock (_first) action(); }

    void Unguarded(Action action) { lock (_first) Console.WriteLine(); action(); }

    int HelperRunsItUnderLock(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => Guarded(() => sum += size));
        return sum;
    }

    int HelperRunsItAfterLock(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => Unguarded(() => sum += size)); // expect CAP004 sum
        return sum;
    }

    List<int> SemaphoreOfOne(int[] sizes)
    {
        var seen = new List<int>();
        var gate = new SemaphoreSlim(1, 1);
        Parallel.ForEach(sizes, size => { gate.Wait(); try { seen.Add(size); } finally { gate.Release(); } });
        return seen;
    }

    List<int> SemaphoreOfFour(int[] sizes)
    {
        var seen = new List<int>();
        var gate = new SemaphoreSlim(4);
        Parallel.ForEach(sizes, size => { gate.Wait(); try { seen.Add(size); } finally { gate.Release(); } }); // expect CAP004 seen
        return seen;
    }

    int WriteLock(int[] sizes, ReaderWriterLockSlim gate)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { gate.EnterWriteLock(); sum += size; gate.ExitWriteLock(); });
        return sum;
    }

    int ReadLock(int[] sizes, ReaderWriterLockSlim gate)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { gate.EnterReadLock(); sum += size; gate.ExitReadLock(); }); // expect CAP004 sum
        return sum;
    }

    static IDisposable AcquireScratch() => new MemoryStream();

    int UsingThatIsNoLock(int[] sizes)
    {
        var sum = 0;
        Parallel.ForEach(sizes, size => { using (AcquireScratch()) sum += size; }); // expect CAP004 sum
        return sum;
    }
}
