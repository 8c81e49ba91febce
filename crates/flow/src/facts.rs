//! The words of the table for what a method does to objects, and for what a type is.

use serde::Deserialize;

/// What a method or a property does, apart from what it does with delegates. Its *object* is its
/// receiver, or for a static method its first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    /// Takes its object as a lock, until that is unlocked or the result is disposed.
    Locks,
    Unlocks,
    /// Wakes whoever blocks on its object.
    Signals,
    /// Waits until its object is signalled.
    Blocks,
    /// Lets time pass.
    Sleeps,
    /// Waits until the function that it is given is true.
    Polls,
    /// Runs its delegates one at a time, as a dispatcher does.
    Serialises,
    /// Ends its object's life.
    Disposes,
    /// Can still be used once its object is disposed.
    Survives,
    /// Changes its object, which is a race if the type is [`Trait::Unsynchronised`].
    Mutates,
    /// Changes its `ref` argument atomically.
    Atomic,
    /// Only reads its `ref` argument.
    Reads,
    /// Only shows its arguments to a person: a log, a console, a progress bar.
    Reports,
    /// Runs a query as far as its next element.
    Advances,
    /// Removes the handler that equals the delegate that it is given.
    Unsubscribes,
    /// Takes its lambdas as expression trees.
    Quotes,
    /// Has an overload that passes a value on to its delegate.
    PassesState,
    /// Checks the calls that a mock has had.
    Verifies,
    /// An option that says how many workers there are.
    Widens,
    /// The scheduler of the thread pool.
    Pools,
    /// A property that gives the elements of its collection.
    Views,
    /// A property that gives one of them.
    Selects,
    /// A property that waits for its task, and gives the result.
    Resolves,
    /// A property that is true once its task has ended.
    Ended,
    /// A property that runs the factory of a lazy value.
    Forces,
    /// A property that stands for the whole of its object, as a mock's `Object` does.
    Exposes,
    /// A property that gives what its object is a wrapper for.
    Wraps,
    /// A property that tells of a delegate or a tree, and cannot run it.
    Describes,
}

/// What a type is. The table lists these under the key `is`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// An attribute that marks a test.
    Test,
    /// It must not be changed by two threads at once.
    Unsynchronised,
    /// It raises its events whether or not anything refers to it, as a timer does.
    SelfRaising,
    /// A lock that lets in as many threads as the first argument of its constructor says.
    Semaphore,
    /// The exception of a use after disposal.
    DisposedError,
}

/// A set of [`Fact`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts(pub(crate) u32);

impl Facts {
    pub fn has(self, fact: Fact) -> bool {
        self.0 & Self::from(fact).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn and(self, other: impl Into<Facts>) -> Self {
        Self(self.0 | other.into().0)
    }

    pub fn intersects(self, other: Facts) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Fact> for Facts {
    fn from(fact: Fact) -> Self {
        Self(1 << fact as u32)
    }
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        facts.into_iter().fold(Self::default(), Self::and)
    }
}
