//! Guesses what an unknown callee does, from its name and from how the call is used.

use crate::EffectKind::*;
use crate::behaviour::{RECEIVER, only, passed, runs};
use crate::*;

/// What a call tells about a callee that has no summary.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    pub name: &'a str,
    pub is_constructor: bool,
    /// The result is assigned, returned or passed on.
    pub result_is_used: bool,
    /// The result is given to `_`, as that of work which goes on by itself is.
    pub is_discarded: bool,
    /// The argument is a lambda that sets members of its parameter, as `AddText(t => t.Bold = true)` does.
    pub configures: bool,
    /// The argument is named as a callback is: `onDone:`, `callback:`.
    pub is_callback: bool,
}

/// The first words of methods that keep what they are given.
const KEEPING: [&str; 13] = [
    "Add",
    "Subscribe",
    "Register",
    "Listen",
    "Hook",
    "Attach",
    "Bind",
    "Connect",
    "Observe",
    "Watch",
    "On",
    "Set",
    "Insert",
];

/// The first words of methods that run it once, later.
const QUEUING: [&str; 13] = [
    "Schedule",
    "Enqueue",
    "Queue",
    "Post",
    "Defer",
    "Delay",
    "Begin",
    "Start",
    "Spawn",
    "Push",
    "Submit",
    "Delayed",
    "ContinueWith",
];

impl<'a> Evidence<'a> {
    /// A call of which only the method's name is known.
    pub fn of_name(name: &'a str) -> Self {
        Self {
            name,
            is_constructor: false,
            is_discarded: false,
            configures: false,
            is_callback: false,
            result_is_used: true,
        }
    }

    fn starts_with(&self, words: &[&str]) -> bool {
        words.iter().any(|word| {
            // Some libraries start their methods with a small letter: `setOnComplete`.
            self.name.split_at_checked(word.len()).is_some_and(|(first, rest)| {
                first.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_lowercase)
            })
        })
    }

    pub fn suggests_keeping(&self) -> bool {
        self.starts_with(&KEEPING) && !self.name.ends_with("Range")
    }

    /// What the result stands for, when a method with these effects returns the type named `result`.
    ///
    /// How a queue completes the task that it returned is beyond this analysis, but whoever awaits
    /// `dispatcher.InvokeAsync(work)` has waited for the work.
    pub fn receipt(&self, role: Role, result: &str, effects: &[Effect]) -> Option<Effect> {
        let is_kept = |effect: &Effect| {
            matches!(effect.kind, Stored(_, held) if !held.is_receipt()) || effect.kind == Starts
        };
        let waits = (result.ends_with("Task") || result.ends_with("AsyncResult"))
            && !self.suggests_keeping();
        (role != Role::Receiver && result != "void" && effects.iter().any(is_kept))
            .then(|| Result(if waits { Core::Signal } else { Core::Handle }.into()).into())
    }

    /// Whether it is the name of a method or a field whose task is there to end a wait.
    pub fn suggests_timeout(&self) -> bool {
        let name = self.name.to_lowercase();
        ["delay", "timeout", "cancel", "deadline"].iter().any(|word| name.contains(word))
    }

    pub fn suggests_scheduler(&self) -> bool {
        self.name.ends_with("cheduler")
    }

    /// Whether the name says that the method undoes a subscription.
    pub fn suggests_releasing(&self) -> bool {
        self.starts_with(&[
            "Unsubscribe",
            "Unregister",
            "Deregister",
            "Unhook",
            "Detach",
            "Disconnect",
            "Unbind",
            "Remove",
            "Off",
        ])
    }

    pub fn effects(&self, role: Role, shape: Shape) -> Effects {
        let guess = |behaviour: Behaviour, confidence| {
            let effects = behaviour.effects(role, shape, &|_| None).into_iter();
            effects.map(move |effect| effect.at_most(confidence))
        };
        let mut effects: Effects =
            runs(shape).into_iter().map(|run| run.at_most(Confidence::Likely)).collect();
        if shape.is_receipt() || shape.core == Core::Thread {
            // Whatever takes a task either waits for it or returns a task that does.
            return match () {
                _ if self.is_constructor || self.suggests_keeping() => {
                    only(Stored(RECEIVER, shape.wrap(Layer::Item)))
                }
                _ if self.starts_with(&["Wait"]) && !self.name.ends_with("Async") => {
                    only(MayFinish)
                }
                _ if self.result_is_used => {
                    passed(if shape.core == Core::Task { Core::Task.into() } else { shape })
                }
                _ if self.name.contains("Forget")
                    || self.name.starts_with("Ignore")
                    || self.starts_with(&["Observe", "Log", "Track"])
                    || shape.core == Core::Handle =>
                {
                    Effects::new()
                }
                _ if role == Role::Receiver && shape.outer().is_some() => Effects::new(),
                _ => only(MayFinish),
            };
        }
        if role == Role::Receiver {
            if self.starts_with(&["Start", "Show", "Begin"])
                && shape.is_object()
                && self.name != "ShowDialog"
            {
                effects.push(
                    Stored(Place::World, shape).because(Hold::Stored).at_most(Confidence::Likely),
                );
            }
            if shape.is_object() && !self.is_constructor {
                effects.push(Effect::lost(shape, Doubt::UnknownCallee));
            }
            effects.push(Effect::from(Result(shape)).at_most(Confidence::Likely));
            // A further operator keeps a query deferred; a last one gives a number or a list.
            effects.retain(|effect| !shape.is(Core::Query) || !matches!(effect.kind, Result(_)));
            return effects;
        }
        let is_data = shape.is(Core::Query) || shape.outer() == Some(Layer::Produced);
        let likely = match () {
            _ if is_data => None,
            _ if self.is_constructor => Some(Behaviour::Holds),
            _ if self.name.ends_with("Async") => Some(Behaviour::Awaits),
            _ if self.starts_with(&QUEUING)
                || self.name.ends_with("Later")
                || self.is_callback
                || self.is_discarded =>
            {
                Some(Behaviour::Queues)
            }
            _ if self.suggests_keeping() && !self.configures => Some(Behaviour::Keeps),
            _ if self.name == "Create" && self.result_is_used && !self.configures => {
                Some(Behaviour::Holds)
            }
            _ => None,
        };
        match likely {
            Some(behaviour) => effects.extend(guess(behaviour, Confidence::Likely)),
            None => effects.push(Effect::lost(shape, Doubt::UnknownCallee)),
        }
        effects
    }

    /// What the name says that an unknown method does to objects.
    pub fn facts(&self) -> Facts {
        let guesses = [
            (Fact::Blocks, self.starts_with(&["Wait"])),
            (Fact::Locks, self.starts_with(&["Acquire"])),
        ];
        guessed(guesses).and(self.facts_despite_code())
    }

    /// What the name says even of a method whose code is known, since no summary would show it.
    pub fn facts_despite_code(&self) -> Facts {
        let has = |words: &[&str]| words.iter().any(|word| self.name.contains(word));
        guessed([
            (Fact::Polls, has(&["Until", "Eventually", "WaitFor", "AwaitCondition"])),
            (Fact::Locks, has(&["Lock"]) || self.starts_with(&["Wait", "Enter", "TryEnter"])),
            (Fact::Unlocks, self.starts_with(&["Release", "Exit", "Unlock"])),
            (Fact::Reports, self.suggests_reporting()),
        ])
    }

    /// Whether a method or a property of this name shows its value to a person.
    pub fn suggests_reporting(&self) -> bool {
        self.name.to_ascii_lowercase().contains("progress")
            || self.name.contains("Status")
            || self.name.ends_with("Log")
            || self.starts_with(&["Log", "Report", "Print", "Trace", "Debug", "Info"])
    }

    pub fn suggests_stopping(&self) -> bool {
        self.starts_with(&[
            "Stop", "End", "Finish", "Complete", "Shutdown", "Join", "Drain", "Exit", "Quit",
        ])
    }

    pub fn suggests_asserting(&self) -> bool {
        self.name.contains("Assert") || self.starts_with(&["Should", "Expect"])
    }
}

fn guessed<const N: usize>(guesses: [(Fact, bool); N]) -> Facts {
    guesses.into_iter().filter(|guess| guess.1).map(|guess| guess.0).collect()
}
