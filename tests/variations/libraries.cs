// What the bundled table says of libraries whose source and assemblies are absent.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Threading.Tasks;
using System.Threading.Tasks.Dataflow;
using DG.Tweening;
using Hangfire;
using LanguageExt;

class Jobs
{
    void ArgumentsAreWorkedOutAtOnce(IRecurringJobManager manager)
    {
        for (int day = 0; day < 7; day++)
        {
            var id = BackgroundJob.Schedule(() => Remind(day), TimeSpan.FromDays(day));
            BackgroundJob.ContinueJobWith(id, () => Archive(day));
            manager.AddOrUpdate("day" + day, () => Remind(day), "0 0 * * *");
        }
    }

    void AQueueIsStillAQueue(Queue<Action> queue)
    {
        for (int day = 0; day < 7; day++)
            queue.Enqueue(() => Remind(day)); // expect CAP001 day
    }

    void AnImportTellsTheLibrary()
    {
        for (int id = 0; id < 7; id++)
            Store.Find(id).Bind(row => Load(row, id)).IfSome(row => Show(row, id));
    }
}

class Blocks
{
    async Task ThePipelineIsAwaitedAtItsEnd()
    {
        for (int pass = 0; pass < 3; pass++)
        {
            var parse = new TransformBlock<string, int>(line => line.Length + pass);
            var print = new ActionBlock<int>(size => Console.WriteLine(size));
            parse.LinkTo(print, new DataflowLinkOptions { PropagateCompletion = true });
            await parse.SendAsync("line");
            parse.Complete();
            await print.Completion;
        }
    }

    async Task SendingIsNoWait()
    {
        for (int pass = 0; pass < 3; pass++)
        {
            var print = new ActionBlock<int>(size => Console.WriteLine(size + pass)); // expect CAP001 pass
            await print.SendAsync(1);
            print.Complete();
        }
    }

    async Task<int> Workers()
    {
        int alone = 0, shared = 0;
        var options = new ExecutionDataflowBlockOptions { MaxDegreeOfParallelism = 8 };
        var one = new ActionBlock<int>(size => { alone += size; });
        var many = new ActionBlock<int>(size => { shared += size; }, options); // expect CAP004 shared
        Feed(one, many);
        await Task.WhenAll(one.Completion, many.Completion);
        return alone + shared;
    }
}

class Tweens
{
    async Task EachIsAwaited(Light[] lamps)
    {
        for (int n = 0; n < lamps.Length; n++)
        {
            var steps = DOTween.Sequence();
            steps.AppendCallback(() => Dim(lamps[n]));
            await steps.AsyncWaitForCompletion();
            await lamps[n].DOIntensity(1, 2).OnStart(() => Dim(lamps[n])).SetEase(Ease.Linear).AsyncWaitForCompletion();
        }
    }

    void NoneIsAwaited(Light[] lamps)
    {
        for (int n = 0; n < lamps.Length; n++)
            lamps[n].DOIntensity(1, 2).OnStart(() => Dim(lamps[n])).SetEase(Ease.Linear); // expect CAP001 n
    }
}

class Mocks
{
    void Moq(Mock<IPrices> prices)
    {
        for (int id = 0; id < 3; id++)
        {
            prices.Setup(p => p.Of(id)).Returns(1);
            prices.Setup(p => p.Of(It.Is<int>(n => n > id))).Returns(2); // expect CAP001 id
            prices.Verify(p => p.Of(It.Is<int>(n => n > id)));
            var fresh = new Mock<IPrices>();
            fresh.Setup(p => p.Of(It.Is<int>(n => n > id))).Returns(3);
            Check(fresh.Object);
        }
    }

    void NSubstitute(IPrices prices)
    {
        for (int id = 0; id < 3; id++)
        {
            prices.Of(Arg.Is<int>(n => n > id)).Returns(2); // expect CAP001 id
            prices.Received(1).Of(Arg.Is<int>(n => n > id));
        }
    }
}

class Web
{
    void OnlyThePredicateIsKept(IApplicationBuilder app, int[] ports)
    {
        for (int n = 0; n < ports.Length; n++)
        {
            app.MapWhen(context => true, branch => branch.UsePathBase("/" + ports[n]));
            app.MapWhen(context => context.Connection.LocalPort == ports[n], branch => { }); // expect CAP001 n
        }
    }

    void OptionsAreConfiguredLater(WebApplicationBuilder builder, string[] paths)
    {
        for (int n = 0; n < paths.Length; n++)
            builder.Services.AddAuthentication().AddCookie(paths[n], cookie => cookie.LoginPath = paths[n]); // expect CAP001 n
    }
}

class Values
{
    void AFactoryOrTheValue(ConcurrentDictionary<int, Action<string>> handlers, ConcurrentDictionary<int, int> sizes)
    {
        for (int key = 0; key < 3; key++)
        {
            sizes.GetOrAdd(key, _ => key * 2);
            handlers.GetOrAdd(key, _ => MakeHandler(key));
            handlers.GetOrAdd(key, text => { Console.WriteLine(text + key); }); // expect CAP001 key
        }
    }

    Expression<Func<int, bool>> ATreeOfParts(ParameterExpression x)
    {
        Expression body = Expression.Constant(true);
        for (int bound = 0; bound < 3; bound++)
        {
            Expression<Func<int, bool>> part = n => n != bound; // expect CAP001 bound
            body = Expression.AndAlso(body, Expression.Invoke(part, x));
        }
        return Expression.Lambda<Func<int, bool>>(body, x);
    }
}

class Alarm
{
    System.Action ring;
    public Alarm(int hour, System.Action ring) : this(new[] { hour }.AsEnumerable().GetEnumerator(), ring) { }
    public Alarm(System.Collections.Generic.IEnumerable<int> hours, System.Action ring) : this(hours.GetEnumerator(), ring) { }
    public Alarm(System.Collections.Generic.IEnumerator<int> hours, System.Action ring) { this.ring = ring; }

    static System.Collections.Generic.List<Alarm> all = new();

    static void ThroughChainedConstructors()
    {
        for (int hour = 0; hour < 3; hour++)
            all.Add(new Alarm(hour, () => System.Console.Write(hour))); // expect CAP001 hour
    }

    static void InAMenuThatIsDroppedDown(UnityEngine.Rect place)
    {
        var menu = new UnityEditor.GenericMenu();
        for (int item = 0; item < 3; item++)
            menu.AddItem(null, false, () => System.Console.Write(item)); // expect CAP001 item
        menu.DropDown(place);
    }
}
