//! What each word of the table means for each shape of holder.

use smallvec::smallvec;

use crate::EffectKind::*;
use crate::*;

pub(crate) fn only(effect: impl Into<Effect>) -> Effects {
    smallvec![effect.into()]
}

pub(crate) fn passed(shape: Shape) -> Effects {
    only(Result(shape))
}

pub(crate) fn runs(shape: Shape) -> Effects {
    match shape.core {
        _ if shape.is_receipt() || shape.core == Core::Thread => Effects::new(),
        Core::Guarded => only(Runs(Manner::Guarded)),
        _ => only(Runs(Manner::Plain)),
    }
}

/// A value that comes into being now. If it is a task, the closure starts with it.
fn made(shape: Shape) -> Effects {
    let hold = if shape.is_running() { Hold::Suspended } else { Hold::Passed };
    only(Result(shape).because(hold))
}

fn invoked(shape: Shape) -> Effects {
    if shape.outer() == Some(Layer::Factory) { made(shape.inner()) } else { runs(shape) }
}

pub(crate) fn waited(shape: Shape) -> Effects {
    match (shape.outer(), shape.core) {
        (Some(Layer::Awaited), _) => passed(shape.inner()),
        (Some(Layer::Factory), _) => Effects::new(),
        (_, Core::Task | Core::Thread | Core::Signal) => only(Finishes),
        _ => runs(shape),
    }
}

pub(crate) fn enumerated(shape: Shape) -> Effects {
    match shape.outer() {
        Some(Layer::Item) => passed(shape.inner()),
        Some(Layer::Produced) => made(shape.inner()),
        // A coroutine's `yield return task` and `await foreach` over a channel wait in their way.
        _ => runs(shape),
    }
}

/// Reading a property of this name, or with no name an element.
pub(crate) fn loaded(shape: Shape, name: Option<&str>) -> Effects {
    let Some(name) = name else { return enumerated(shape) };
    let facts = Table::bundled().facts_by_name(name);
    let is_part = name == Field::PART;
    let is_work = matches!(shape.core, Core::Task | Core::Thread | Core::Signal);
    match shape.outer() {
        Some(Layer::Field(field)) if field.matches(name) => passed(shape.inner()),
        Some(Layer::Item) if facts.has(Fact::Views) => passed(shape),
        Some(Layer::Item | Layer::Produced) if facts.has(Fact::Selects) => enumerated(shape),
        None | Some(Layer::Awaited) if facts.has(Fact::Resolves) => waited(shape),
        // The front end reads this on the branch where a test has shown the task or thread to be over.
        None if is_work && facts.has(Fact::Ended) => {
            only(Effect::from(Finishes).at_most(Confidence::Likely))
        }
        None if shape.core == Core::Lazy && facts.has(Fact::Forces) => {
            smallvec![Runs(Manner::Plain).into(), Empties.into()]
        }
        // `var (key, value) = entry;`, or a mock's object, which runs the callbacks of the mock.
        None if is_part || facts.has(Fact::Exposes) => passed(shape),
        Some(Layer::Item) if is_part => with(passed(shape), Result(shape.inner())),
        None if shape.core == Core::Object => runs(shape),
        None if shape.core == Core::Lazy => Effects::new(),
        // A conversion or an operator of the project's has made an object of the delegate.
        _ if shape.is_callable() && !facts.has(Fact::Describes) && !name.starts_with('_') => {
            passed(shape)
        }
        // An entry of a dictionary is not told apart from its value, nor a task from its wrapper.
        _ if facts.has(Fact::Wraps) => passed(shape),
        _ => Effects::new(),
    }
}

fn map_results(effects: Effects, change: impl Fn(Shape) -> EffectKind, hold: Hold) -> Effects {
    let map = |effect: Effect| match effect.kind {
        Result(shape) if hold == Hold::Passed => Effect { kind: change(shape), why: effect.why },
        Result(shape) => Effect { kind: change(shape), why: Why { hold, ..effect.why } },
        _ => effect,
    };
    effects.into_iter().map(map).collect()
}

fn with(mut effects: Effects, more: impl Into<Effect>) -> Effects {
    effects.push(more.into());
    effects
}

/// The property that is awaited for the end of what [`Behaviour::Plays`].
const COMPLETION: &str = "Completion";

pub(crate) const RECEIVER: Place = Place::Role(Role::Receiver);

impl Behaviour {
    /// What the method does with a holder of this shape.
    ///
    /// `callback` tells what a delegate given to the same call does with an element, as
    /// `t => t.Join()` does in `threads.ForEach(t => t.Join())`.
    pub fn effects(
        self,
        role: Role,
        shape: Shape,
        callback: &dyn Fn(Shape) -> Option<Effects>,
    ) -> Effects {
        let mut effects = self.own_effects(role, shape, callback);
        // `checks.First(check => check())` and `checks.Where(check => check())`
        let run = match self {
            Self::Picks | Self::Collects => Runs(Manner::Plain),
            Self::Filters | Self::Flattens => Result(Core::Query.into()),
            _ => return effects,
        };
        if matches!(shape.outer(), Some(Layer::Item | Layer::Produced)) && role == Role::Receiver {
            let asked = callback(shape.inner()).into_iter().flatten();
            let runs = asked.filter(|effect| matches!(effect.kind, Runs(_)));
            effects.extend(runs.map(|effect| Effect { kind: run, ..effect }));
        }
        effects
    }

    fn own_effects(
        self,
        role: Role,
        shape: Shape,
        callback: &dyn Fn(Shape) -> Option<Effects>,
    ) -> Effects {
        let is_sequence = matches!(shape.outer(), Some(Layer::Item | Layer::Produced));
        let is_given = role != Role::Receiver && !shape.is_receipt();
        let query = || only(Result(Core::Query.into()).because(Hold::Deferred));
        let elements = || if shape.is_callable() { invoked(shape) } else { enumerated(shape) };
        let task = |hold| {
            let wrapped = self == Self::StartsWrapped && shape.outer() == Some(Layer::Factory);
            let result = match shape.outer() {
                Some(Layer::Factory) if wrapped || !shape.inner().is_receipt() => {
                    shape.inner().wrap(Layer::Awaited)
                }
                _ => Core::Task.into(),
            };
            let hold = if shape.is(Core::Guarded) { Hold::Queued } else { hold };
            let started = result.is_running().then(|| Starts.because(hold));
            started.into_iter().chain([Result(result).because(hold)]).collect::<Effects>()
        };
        match self {
            Self::Prints if shape.is_object() && shape.outer() != Some(Layer::Item) => runs(shape),
            Self::Ignores | Self::Prints => Effects::new(),
            Self::Passes => passed(shape),
            Self::Unwraps => {
                passed(if shape.outer() == Some(Layer::Awaited) { shape.inner() } else { shape })
            }
            Self::Runs if role == Role::Receiver && shape.is(Core::Object) => {
                with(runs(shape), Result(shape))
            }
            Self::Runs if role == Role::Receiver && shape.is(Core::Thread) => {
                with(only(Runs(Manner::Plain)), Finishes)
            }
            // Whether a mock keeps them depends on the code around the call.
            Self::Stubs | Self::Matches => Self::Runs.own_effects(role, shape, callback),
            Self::Plays if is_given => {
                let end = Shape::from(Core::Signal).wrap(Layer::Field(Field::named(COMPLETION)));
                let kept = Stored(Place::World, Core::Object.into()).because(Hold::Stored);
                smallvec![kept, Stored(RECEIVER, end).into(), Result(end).into()]
            }
            Self::Plays => passed(shape),
            Self::Links if is_given => Self::Plays.own_effects(role, shape, callback),
            Self::Links if role == Role::Receiver && shape.is_receipt() => {
                only(Stored(Place::Role(Role::Argument(0)), shape))
            }
            Self::Links => Effects::new(),
            Self::Runs | Self::Parallel | Self::Together => {
                let mut effects = match is_sequence.then(|| callback(shape.inner())).flatten() {
                    Some(effects) => {
                        effects.into_iter().filter(|e| !matches!(e.kind, Result(_))).collect()
                    }
                    // Whoever runs a delegate that returns a query, as `Assert.Throws` does, is done with it.
                    None if shape.is_callable() => invoked(shape),
                    None => runs(shape),
                };
                if self != Self::Runs && shape.core == Core::Delegate && is_given {
                    let races = if self == Self::Parallel { Races } else { RacesWithSiblings };
                    effects.push(races.because(Hold::Threaded));
                }
                effects
            }
            Self::Awaits | Self::ParallelAwaits if shape.is_receipt() => passed(shape),
            Self::ParallelAwaits if shape.is(Core::Delegate) => {
                with(task(Hold::Suspended), Races.because(Hold::Threaded))
            }
            Self::Awaits | Self::ParallelAwaits => {
                runs(shape).into_iter().chain(task(Hold::Suspended)).collect()
            }
            Self::Starts | Self::StartsWrapped if is_given => task(Hold::Threaded),
            Self::Queues if is_given || shape.is_callable() => task(Hold::Queued),
            Self::Starts | Self::StartsWrapped | Self::Queues if shape.is_receipt() => {
                passed(shape)
            }
            Self::Keeps if is_given || shape.is(Core::Query) => {
                let place = if is_given { RECEIVER } else { Place::World };
                with(
                    only(Stored(place, Core::Object.into()).because(Hold::Stored)),
                    Result(Core::Handle.into()),
                )
            }
            Self::Holds if is_given => only(Result(Core::Object.into()).because(Hold::Stored)),
            Self::Completes => passed(shape.wrap(Layer::Awaited)),
            // The value of `new Lazy<Action>(() => () => Use(i))` is the inner closure.
            Self::Delays
                if shape.outer() == Some(Layer::Factory) && shape.inner().is_callable() =>
            {
                only(
                    Result(shape.inner().wrap(Layer::Field(Field::named("Value"))))
                        .because(Hold::Stored),
                )
            }
            Self::Delays if is_given => only(Result(Core::Lazy.into()).because(Hold::Stored)),
            Self::Prepares if is_given => only(Result(Core::Thread.into()).because(Hold::Stored)),
            Self::Holds | Self::Keeps => passed(shape),
            Self::Begins if shape.is(Core::Thread) => only(Starts.because(Hold::Threaded)),
            // `client.Subscribe(handler); client.Start();`
            Self::Begins if role == Role::Receiver && shape.is(Core::Object) => {
                only(Stored(Place::World, shape).because(Hold::Stored).at_most(Confidence::Likely))
            }
            Self::Starts
            | Self::StartsWrapped
            | Self::Queues
            | Self::Delays
            | Self::Prepares
            | Self::Begins => Effects::new(),
            Self::Waits if shape.is_callable() => with(runs(shape), Finishes),
            Self::Waits => waited(shape),
            Self::Combines | Self::Chooses if shape.is(Core::Query) => runs(shape),
            // Whoever awaits the winner, or takes it off a list, is done with it.
            Self::Chooses if shape.is_receipt() => {
                passed(Shape::from(Core::Signal).wrap(Layer::Awaited))
            }
            Self::Combines | Self::Chooses => {
                let one = if is_sequence { shape.inner() } else { shape };
                match one.outer() {
                    Some(Layer::Awaited) => {
                        passed(one.inner().wrap(Layer::Item).wrap(Layer::Awaited))
                    }
                    _ if shape.outer() == Some(Layer::Produced) => made(one),
                    _ => passed(one),
                }
            }
            Self::ParallelDefers if shape.is(Core::Delegate) => {
                with(query(), Races.because(Hold::Threaded))
            }
            Self::Maps | Self::ParallelDefers if shape.outer() == Some(Layer::Factory) => with(
                only(Result(shape.inner().wrap(Layer::Produced)).because(Hold::Deferred)),
                Repeats,
            ),
            Self::Maps if is_sequence => match callback(shape.inner()) {
                Some(effects) => {
                    let deferred = |effect: Effect| match effect.kind {
                        Runs(_) => Result(Core::Query.into()).into(),
                        Result(inner) if inner.is_running() && !shape.is_running() => {
                            Result(inner.wrap(Layer::Produced)).into()
                        }
                        Result(inner) => Result(inner.wrap(Layer::Item)).into(),
                        _ => effect,
                    };
                    effects.into_iter().map(deferred).collect()
                }
                // A method that is given a delegate most likely runs it.
                None if shape.inner().is_callable() => with(
                    passed(shape),
                    Effect::from(Result(Core::Query.into())).at_most(Confidence::Likely),
                ),
                None => passed(shape),
            },
            Self::Flattens if is_sequence && shape.inner().is(Core::Query) => query(),
            Self::Flattens
                if matches!(shape.inner().outer(), Some(Layer::Item | Layer::Produced)) =>
            {
                only(Result(shape.inner().inner().wrap(Layer::Produced)).because(Hold::Deferred))
            }
            // In `Enumerable.Append(items, item)` the sequence is an argument too.
            Self::Appends if role != Role::Receiver && !is_sequence && !shape.is(Core::Query) => {
                only(Result(shape.wrap(Layer::Item)).because(Hold::Stored))
            }
            Self::Filters | Self::Appends | Self::Maps | Self::Flattens | Self::ParallelDefers => {
                match () {
                    _ if shape.is_callable() => query(),
                    _ if is_sequence || shape.is(Core::Query) => passed(shape),
                    _ if shape.is_receipt() => Effects::new(),
                    _ => only(Result(Core::Query.into())),
                }
            }
            Self::Collects => {
                map_results(elements(), |element| Result(element.wrap(Layer::Item)), Hold::Passed)
            }
            Self::Picks | Self::Takes if shape.is_callable() => runs(shape),
            Self::Picks | Self::Takes => {
                let mut effects = elements();
                if is_sequence {
                    // `TryGetValue(key, out var value)` and `TryDequeue(out var item)`.
                    let out = Place::Role(Role::Argument(u32::from(self == Self::Picks)));
                    effects.push(Assigned(out, shape.inner()).into());
                    effects.extend((self == Self::Takes).then(|| Empties.into()));
                }
                effects
            }
            // A collection that was given a comparer runs it.
            Self::Stores | Self::Enqueues | Self::StoresAll | Self::Caches
                if role == Role::Receiver =>
            {
                if shape.is(Core::Object) {
                    runs(shape)
                } else {
                    Effects::new()
                }
            }
            Self::StoresAll if shape.is(Core::Object) => {
                with(runs(shape), Stored(RECEIVER, shape).because(Hold::Stored))
            }
            Self::Enqueues => only(Stored(RECEIVER, shape.wrap(Layer::Item)).because(Hold::Queued)),
            Self::Caches if shape.is_callable() => {
                let stored = map_results(
                    elements(),
                    |element| Stored(RECEIVER, element.wrap(Layer::Item)),
                    Hold::Stored,
                );
                stored.into_iter().chain(elements()).collect()
            }
            Self::Stores | Self::Caches => {
                only(Stored(RECEIVER, shape.wrap(Layer::Item)).because(Hold::Stored))
            }
            Self::StoresAll => map_results(
                enumerated(shape),
                |element| Stored(RECEIVER, element.wrap(Layer::Item)),
                Hold::Stored,
            ),
            Self::Clears if role == Role::Receiver => only(Empties),
            Self::Releases
                if role == Role::Receiver && !shape.is_object() && !shape.is(Core::Handle) =>
            {
                Effects::new()
            }
            Self::Clears | Self::Releases => only(Releases),
        }
    }
}
