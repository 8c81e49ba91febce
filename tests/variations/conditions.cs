// about: no path takes both sides of one test, or a branch that a constant argument rules out
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Conditions
{
    readonly List<Action> _later = new List<Action>();

    void StartedAndAwaitedUnderOneFlag(bool detach)
    {
        for (int i = 0; i < 3; i++)
        {
            Task work = null;
            if (detach) work = Task.Run(() => Console.WriteLine(i));
            if (detach) work.Wait();
        }
    }

    void AwaitedUnderAnotherFlag(bool detach, bool patient)
    {
        for (int i = 0; i < 3; i++)
        {
            Task work = Task.CompletedTask;
            if (detach) work = Task.Run(() => Console.WriteLine(i)); // expect CAP001 i
            if (patient) work.Wait();
        }
    }

    string OppositeTests(bool detach, string title)
    {
        if (detach) Task.Run(() => Console.WriteLine(title));
        if (!detach) title = title.Trim();
        return title;
    }

    string EqualTests(bool detach, string title)
    {
        if (detach) Task.Run(() => Console.WriteLine(title)); // expect CAP002 title
        if (detach) title = title.Trim();
        return title;
    }

    string FlagChangesBetweenTests(bool detach, string title)
    {
        if (detach) Task.Run(() => Console.WriteLine(title)); // expect CAP002 title
        detach = title.Length > 3;
        if (!detach) title = title.Trim();
        return title;
    }

    void OppositeNullTests(string target)
    {
        var stream = new MemoryStream();
        if (target != null) Task.Run(() => stream.WriteByte(1));
        if (target == null) stream.Dispose();
    }

    void EqualNullTests(string target)
    {
        var stream = new MemoryStream();
        if (target != null) Task.Run(() => stream.WriteByte(1)); // expect CAP003 stream
        if (target != null) stream.Dispose();
    }

    void Perform(Action action, bool postpone)
    {
        if (postpone) _later.Add(action);
        else action();
    }

    public void Flush() => _later.ForEach(action => action());

    void ConstantArguments(bool unknown)
    {
        for (int i = 0; i < 3; i++)
        {
            Perform(() => Console.WriteLine(i), false);
            Perform(postpone: false, action: () => Console.WriteLine(i));
            Perform(() => Console.WriteLine(i), true); // expect CAP001 i
            Perform(() => Console.WriteLine(i), unknown); // expect CAP001 i
        }
    }
}
