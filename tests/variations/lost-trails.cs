// about: a closure whose trail is lost is reported by default only if it was stored or started over a for counter
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

class Step { public Action Body; }

class Stage { public Step Step; }

class Plan { public Stage Stage; }

class Schedule { public Plan Plan; }

class LostTrails
{
    readonly List<Schedule> _schedules = new List<Schedule>();

    public void RunAll() => _schedules.ForEach(schedule => schedule.Plan.Stage.Step.Body());

    void CounterDeepInObjects()
    {
        for (int i = 0; i < 3; i++)
        {
            var step = new Step { Body = () => Console.WriteLine(i) }; // expect CAP001 i
            _schedules.Add(new Schedule { Plan = new Plan { Stage = new Stage { Step = step } } });
        }
    }

    void CopyDeepInObjects()
    {
        for (int i = 0; i < 3; i++)
        {
            var copy = i;
            var step = new Step { Body = () => Console.WriteLine(copy) };
            _schedules.Add(new Schedule { Plan = new Plan { Stage = new Stage { Step = step } } });
        }
    }

    void CounterInObjectThatIsDropped()
    {
        for (int i = 0; i < 3; i++)
        {
            var step = new Step { Body = () => Console.WriteLine(i) };
            step.Body();
        }
    }

    [System.Runtime.InteropServices.DllImport("shapes")]
    static extern void Visit(Action visitor);

    // Nothing shows that the callee keeps the closure, so these three are only possible.
    void CounterGivenToNativeCode()
    {
        for (int i = 0; i < 3; i++)
            Visit(() => Console.WriteLine(i));
    }

    string VariableGivenToNativeCode(string title)
    {
        Visit(() => Console.WriteLine(title));
        title = title.Trim();
        return title;
    }

    void ObjectGivenToNativeCode()
    {
        using var stream = new MemoryStream();
        Visit(() => stream.WriteByte(1));
    }

    void CounterInQueue(BlockingCollection<Action> jobs)
    {
        for (int i = 0; i < 3; i++)
            jobs.Add(() => Console.WriteLine(i)); // expect CAP001 i
    }

    async Task CounterInAwaitedChannel(System.Threading.Channels.ChannelWriter<Action> jobs)
    {
        for (int i = 0; i < 3; i++)
            await jobs.WriteAsync(() => Console.WriteLine(i)); // expect CAP001 i
    }
}
