// about: overloads of a compiled library that differ in whether the delegate gives a task
// library: binary
using System.Threading.Tasks;
using Birch;

class Program
{
    static void Main() { }

    static Task Save(int value) => Task.Delay(value);

    void Tasks(Runner runner, Job job, Task[] tasks)
    {
        for (int i = 0; i < 3; i++) runner.Run(async () => await Save(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Run(async () => { await Save(i); }); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Run(() => Save(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Run(() => tasks[i]); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Run(() => job.Start(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Each(each => each.Start(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Then(each => each.Start(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) runner.Then(async each => await each.Start(i)); // expect CAP001 i
        for (int i = 0; i < 3; i++) new Runner().Pass(runner).Run(() => Save(i)); // expect CAP001 i
    }

    void Actions(Runner runner, Job job)
    {
        for (int i = 0; i < 3; i++) runner.Run(() => { Save(i); });
        for (int i = 0; i < 3; i++) runner.Run(() => job.Log(i));
        for (int i = 0; i < 3; i++) runner.Run(() => job.Size(i));
        for (int i = 0; i < 3; i++) runner.Each(each => each.Log(i));
        for (int i = 0; i < 3; i++) runner.Then(each => each.Size(i));
    }
}
