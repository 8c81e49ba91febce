// about: closed and union types, the arguments of a collection, and labelled jumps
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

closed record class Command
{
    public void Queue(List<Action> steps)
    {
        for (int step = 0; step < 4; step++) steps.Add(() => Console.Write(step)); // expect CAP001 step
    }
}

union Reply(string, Exception)
{
    public void Retry(List<Action> steps)
    {
        for (int n = 0; n < 4; n++) steps.Add(() => Console.Write(n)); // expect CAP001 n
    }
}

class Collections
{
    void InAnElement(List<List<Action>> all)
    {
        for (int i = 0; i < 4; i++) all.Add([with(capacity: 1), () => Console.Write(i)]); // expect CAP001 i
    }

    void OnlyInTheArguments(List<List<Action>> all)
    {
        for (int i = 0; i < 4; i++) all.Add([with(capacity: i), () => Console.Write("done")]);
    }
}

class Jumps
{
    void BreakLeavesBothLoops(List<Action> steps, int[] cells)
    {
        rows: for (int row = 0; row < 4; row++)
            foreach (var cell in cells)
                if (cell == row) { steps.Add(() => Console.Write(row)); break rows; }
    }

    void BreakLeavesTheInnerLoop(List<Action> steps, int[] cells)
    {
        for (int row = 0; row < 4; row++)
        {
            columns: foreach (var cell in cells)
                if (cell == row) { steps.Add(() => Console.Write(row)); break columns; } // expect CAP001 row
        }
    }

    void BreakLeavesALoopAroundASwitch(List<Action> steps)
    {
        rows: for (int row = 0; row < 4; row++)
            switch (row) { case 2: steps.Add(() => Console.Write(row)); break rows; }
    }

    void BreakLeavesASwitchAroundALoop(List<Action> steps)
    {
        for (int row = 0; row < 4; row++)
        {
            choice: switch (row)
            {
                default:
                    while (true) { steps.Add(() => Console.Write(row)); break choice; } // expect CAP001 row
            }
        }
    }

    void ContinueSkipsTheInnerStep(List<Action> steps)
    {
        rows: for (int row = 0; row < 4; row++)
            for (int column = 0; column < 4; column++)
                if (row == column) { steps.Add(() => Console.Write(row + column)); continue rows; } // expect CAP001 row
    }

    void ContinueSkipsTheWait(int[] cells)
    {
        rows: for (int row = 0; row < 4; row++)
        {
            var task = Task.Run(() => Console.Write(row)); // expect CAP001 row
            foreach (var cell in cells)
                if (cell < 0) continue rows;
            task.Wait();
        }
    }

    void ContinueRunsTheFinally(int[] cells)
    {
        rows: for (int row = 0; row < 4; row++)
        {
            var task = Task.Run(() => Console.Write(row));
            try { foreach (var cell in cells) if (cell < 0) continue rows; }
            finally { task.Wait(); }
        }
    }

    void LabelOfAnEarlierLoop(List<Action> steps)
    {
        { rows: while (steps.Count > 9) break rows; }
        lock (steps)
        {
            rows: for (int row = 0; row < 4; row++)
                while (true) { steps.Add(() => Console.Write(row)); continue rows; } // expect CAP001 row
        }
    }
}
