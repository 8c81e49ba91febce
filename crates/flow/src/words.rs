//! The words of the table for what a method does with delegates.

use serde::Deserialize;

/// What a library method does with the delegates, queries and tasks that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Behaviour {
    /// Neither runs nor keeps them.
    Ignores,
    /// Turns them into text. That runs nothing, but an object's `ToString` may.
    Prints,
    /// Runs them before it returns.
    Runs,
    /// Runs them before the task that it returns completes.
    Awaits,
    /// Runs them on the thread pool, and returns their task.
    Starts,
    /// As `Starts`, but does not wait for a task that they return.
    StartsWrapped,
    /// Queues them to run once, later.
    Queues,
    /// Keeps them, until its result is disposed.
    Keeps,
    /// Its result runs them whenever it is used.
    Holds,
    /// Its result runs them once, when its value is first read.
    Delays,
    /// Returns a finished task whose result is its argument.
    Completes,
    /// Its result runs them once it is started.
    Prepares,
    /// Starts what `Prepares` made.
    Begins,
    /// Returns the same thing in another form.
    Passes,
    /// Returns the task inside a task.
    Unwraps,
    /// Blocks until the tasks or threads have finished.
    Waits,
    /// Returns a task that completes with the given ones.
    Combines,
    /// Returns a task whose result is the first of the given ones to complete.
    Chooses,
    /// Returns a deferred query with the same elements.
    Filters,
    /// Returns a sequence with its argument as one more element.
    Appends,
    /// Returns a deferred query of the delegate's results.
    Maps,
    /// Returns a deferred query of the elements of the delegate's results.
    Flattens,
    /// Runs a query, and returns a collection of its elements.
    Collects,
    /// Returns one element.
    Picks,
    /// Removes one element and returns it.
    Takes,
    /// Adds its argument to the collection.
    Stores,
    /// Adds its argument to the queue.
    Enqueues,
    /// Adds its argument's elements to the collection.
    StoresAll,
    /// Runs the delegate, and adds its result to the collection.
    Caches,
    /// Empties the collection.
    Clears,
    /// Lets go of what was kept.
    Releases,
    /// Runs the delegate on several threads before it returns.
    Parallel,
    /// Runs the delegate on several threads before its task completes.
    ParallelAwaits,
    /// Returns a deferred query that runs the delegate on several threads.
    ParallelDefers,
    /// Runs its delegates beside each other before it returns.
    Together,
    /// Keeps them for work that ends by itself, and whose end can be awaited: a tween, a Dataflow block.
    Plays,
    /// Keeps its delegate, and makes the end of its receiver's work part of the end of its first argument's.
    Links,
    /// Describes a call of a mock. It works out the arguments at once, and keeps the lambdas among them.
    Stubs,
    /// Stands for an argument in a call of a mock, which keeps it unless the call is being verified.
    Matches,
}

impl Behaviour {
    /// The plainest behaviour that runs a delegate at the same time as this one.
    pub fn timing(self) -> Self {
        use Behaviour::*;
        match self {
            Picks | Takes | Collects | Caches | Waits | Parallel | Together | Stubs => Runs,
            Filters | Maps | Flattens | ParallelDefers | Delays | Prepares | Passes => Holds,
            Stores | StoresAll | Enqueues | Plays | Links => Keeps,
            ParallelAwaits => Awaits,
            StartsWrapped | Queues => Starts,
            other => other,
        }
    }
}
